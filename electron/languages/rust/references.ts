import type { Collector, ValueType, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { referInAttribute } from './attributes.ts';
import type { Contexts } from './contexts.ts';
import { POINTER } from './names.ts';
import {
  isLowerCase,
  rootOfPath,
  rustArgTypes,
  rustFieldTypes,
  rustType,
  rustTypeArgs,
  rustTypeOfValue,
} from './types.ts';

export const INCLUDES = /\binclude!/;

export function bindPattern(
  tree: SyntaxTree,
  facts: Collector,
  pattern: Node,
  from: Node,
  until: Node,
  type?: ValueType,
): void {
  const names = tree.descendants(pattern, 'identifier', 'shorthand_field_identifier');
  for (const name of names)
    facts.bind(tree.text(name), from, until, tree.tokenCount(pattern) <= 2 ? type : undefined);
}

/** Types and parameters are not walked, but may hold a call, as in `[u8; size()]`, or an attribute. */
export function referInTypes(tree: SyntaxTree, facts: Collector, ...written: Node[]): void {
  for (const each of written.flatMap((node) => tree.descendants(node, 'call_expression', 'attribute'))) {
    if (tree.type(each) === 'attribute') referInAttribute(tree, facts, each);
    else facts.refer(each, { name: tree.text(tree.after(each + 1) - 1), via: 'text' });
  }
}

/** The names that may mean a function, and the variables that hide one. */
export function referenceVisitors(tree: SyntaxTree, facts: Collector, contexts: Contexts): Visitors {
  const fieldTypes = rustFieldTypes(tree);
  const includes = INCLUDES.test(tree.source);

  function typeOfName(name: string, node: Node, owner?: ValueType): ValueType | undefined {
    if (owner) return owner.root ? undefined : fieldTypes.get(`${owner.name}.${name}`);
    return name === 'self' || name === 'Self' ? contexts.selfType(node) : facts.local(name, node)?.type;
  }

  function referToMethod(
    node: Node,
    name: string,
    receiver: ValueType | undefined,
    use: ReturnType<typeof useOf>,
  ): void {
    const root = POINTER.test(receiver?.name ?? '') ? undefined : receiver?.root;
    facts.refer(node, { name, via: 'member', scope: receiver?.name, root, ...use });
    // The included file's private methods are this one's.
    if (includes) facts.refer(node, { name, via: 'text' });
  }

  /** What a name that may be called shows of the types that it is called with. */
  function useOf(callee: Node, receiver?: ValueType): { typeArgs?: string; argTypes?: string[] } {
    const isTurbofish = tree.type(tree.parent(callee)) === 'generic_function';
    const written = isTurbofish ? rustTypeArgs(tree, tree.next(tree.next(callee))) : undefined;
    const called = isTurbofish ? tree.parent(callee) : callee;
    const args = tree.role(called) === 'function' ? tree.next(called) : NONE;
    return {
      typeArgs: receiver?.args && written ? `${receiver.args};${written}` : (written ?? receiver?.args),
      argTypes: rustArgTypes(tree, args, (name, owner) =>
        owner ? undefined : facts.local(name, callee)?.type,
      ),
    };
  }

  /** `SmallVec::new()` takes its type arguments from the `let` that it stands in. */
  function declaredType(callee: Node): ValueType | undefined {
    const statement = tree.parent(tree.parent(callee));
    return tree.type(statement) === 'let_declaration'
      ? rustType(tree, tree.field(statement, 'type'))
      : undefined;
  }

  function referInTokens(node: Node, name: string): void {
    const [before, after] = [tree.type(node - 1), tree.type(node + 1)];
    const isCalled =
      (after === 'token_tree' && tree.type(node + 2) === '"("') ||
      (after === '"::"' && tree.type(node + 2) === '"<"');
    if (before === '"fn"' || after === '"!"' || (after === '"::"' && !isCalled)) return;
    const owner =
      tree.type(node - 2) === 'identifier' || tree.type(node - 2) === 'self' ? tree.text(node - 2) : '';
    if (before === '"."') {
      const receiver = tree.type(node - 3) === '"."' ? undefined : typeOfName(owner, node);
      if (isCalled) referToMethod(node, name, receiver, { typeArgs: receiver?.args });
    } else if (before === '"::"' && owner) {
      let first = node - 2;
      while (tree.type(first - 1) === '"::"' && /^(identifier|crate|self|super)$/.test(tree.type(first - 2)))
        first -= 2;
      const root = first < node - 2 || isLowerCase(owner) ? tree.text(first) : undefined;
      facts.refer(node, {
        name,
        via: 'path',
        scope: owner === 'Self' ? contexts.selfType(node)?.name : owner,
        root,
      });
    } else if (isCalled && before !== '"::"') facts.refer(node, { name, via: 'name' });
    else if (before === '"::"' || !facts.local(name, node)) facts.refer(node, { name, via: 'text' });
    // This may be a pattern, which gives the name to a value of another type.
    else if (after !== '"."' && facts.local(name, node)?.type) facts.bind(name, node, contexts.macroEnd);
  }

  const skip = (node: Node): Node => tree.after(node);

  return {
    let_declaration(node) {
      const pattern = tree.field(node, 'pattern');
      const value = tree.field(node, 'value');
      const type =
        rustType(tree, tree.field(node, 'type')) ??
        rustTypeOfValue(tree, value, (name, owner) => typeOfName(name, node, owner));
      bindPattern(tree, facts, pattern, tree.after(node), tree.after(tree.parent(node)), type);
      if (tree.field(node, 'alternative') !== NONE) facts.branch();
      referInTypes(tree, facts, tree.field(node, 'type'));
      return value === NONE ? tree.after(node) : value;
    },
    let_condition(node) {
      const condition = tree.type(tree.parent(node)) === 'let_chain' ? tree.parent(node) : node;
      bindPattern(
        tree,
        facts,
        tree.field(node, 'pattern'),
        tree.after(node),
        tree.after(tree.next(condition)),
      );
      return tree.field(node, 'value');
    },
    for_expression(node) {
      bindPattern(tree, facts, tree.field(node, 'pattern'), tree.field(node, 'body'), tree.after(node));
      return tree.field(node, 'value');
    },
    match_pattern(node) {
      bindPattern(tree, facts, tree.first(node), node, tree.after(tree.parent(node)));
      return tree.after(tree.first(node));
    },
    closure_parameters(node) {
      bindPattern(tree, facts, node, node, tree.after(tree.parent(node)));
      return tree.after(node);
    },
    lifetime: skip,
    label: skip,
    scoped_type_identifier: skip,

    identifier(node) {
      const name = tree.text(node);
      if (!isLowerCase(name)) return;
      if (tree.type(tree.parent(node)) === 'token_tree') referInTokens(node, name);
      else if (!facts.local(name, node)) facts.refer(node, { name, via: 'name', ...useOf(node) });
    },
    scoped_identifier(node) {
      const name = tree.text(tree.field(node, 'name'));
      const path = tree.field(node, 'path');
      if (!isLowerCase(name)) return tree.after(node);
      const written = rustType(tree, path);
      const scope = written?.name === 'Self' ? contexts.selfType(node) : written;
      const declared = declaredType(node);
      const receiver = !scope?.args && declared?.name === scope?.name ? declared : scope;
      const root = scope && isLowerCase(scope.name) ? rootOfPath(tree, node) : scope?.root;
      facts.refer(node, {
        name,
        via: scope ? 'path' : 'text',
        scope: scope?.name,
        root,
        ...useOf(node, receiver),
      });
      return tree.after(node);
    },
    field_identifier(node) {
      const callee = tree.parent(node);
      if (tree.role(callee) !== 'function') return;
      const receiver = rustTypeOfValue(tree, tree.first(callee), (name, owner) =>
        typeOfName(name, node, owner),
      );
      referToMethod(node, tree.text(node), receiver, useOf(callee, receiver));
    },
  };
}
