import { ANONYMOUS } from '../../facts/source-facts.ts';
import type { Collector, Extractor, Visitors } from '../base/collector.ts';
import { countConditions } from '../base/preprocessor.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { enterUncalled } from '../base/without-calls.ts';

export const extractor: Extractor = {
  atoms: ['identifier', 'predefined_type', 'character_literal'].concat([
    'string_literal',
    'verbatim_string_literal',
    'raw_string_literal',
  ]),
  branches: ['"if"', '"for"', '"foreach"', '"while"', '"catch"', 'conditional_expression'].concat([
    '"&&"',
    '"||"',
    '"??"',
    '"??="',
  ]),
  importLists: ['using_directive', 'extern_alias_directive', 'file_scoped_namespace_declaration'],
  seesOtherFiles: () => false,
  visitors,
};

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const hasBody = (node: Node): boolean =>
    tree.child(node, 'block') !== NONE || tree.child(node, 'arrow_expression_clause') !== NONE;

  /** The type round a member. A local function has none. */
  function ownerOf(member: Node): string | null {
    if (facts.current) return null;
    for (let node = tree.parent(member); node !== NONE; node = tree.parent(node)) {
      if (!/^(class|struct|record|interface)_declaration$/.test(tree.type(node))) continue;
      // A respelt extension block is no type.
      if (!tree.source.startsWith('extension', tree.start(node))) return tree.text(tree.field(node, 'name'));
    }
    return null;
  }

  function enter(node: Node, name: string, named: Node, declaration = node): undefined {
    const parameters = tree.field(declaration, 'parameters');
    const params =
      tree.type(parameters) === 'implicit_parameter'
        ? 1
        : tree
            .children(parameters)
            .filter((each) => tree.type(each) === 'parameter' || tree.role(each) === 'name').length;
    const symbol = enterUncalled(facts, node, named, { name, owner: ownerOf(node), params });
    countConditions(facts, symbol, tree.text(tree.field(node, 'body')));
  }

  /** Of an indexer it is `this`. */
  const nameOf = (node: Node): Node => Math.max(tree.field(node, 'name'), tree.child(node, '"this"'));

  const enterNamed =
    (prefix = '') =>
    (node: Node): undefined =>
      hasBody(node) ? enter(node, prefix + tree.text(nameOf(node)), nameOf(node)) : undefined;

  function enterOperator(node: Node): undefined {
    const word = tree.child(node, '"operator"');
    const what = tree.previous(tree.field(node, 'parameters'));
    if (hasBody(node)) enter(node, `operator ${tree.text(what)}`, word);
  }

  /** In a method, a lambda is part of it. */
  function enterLambda(node: Node): undefined {
    const holder = tree.parent(node);
    const name = tree.type(holder) === 'variable_declarator' ? tree.field(holder, 'name') : NONE;
    if (!facts.current) enter(node, tree.text(name) || ANONYMOUS, name);
  }

  return {
    method_declaration: enterNamed(),
    constructor_declaration: enterNamed(),
    destructor_declaration: enterNamed('~'),
    local_function_statement: enterNamed(),
    property_declaration: enterNamed(),
    indexer_declaration: enterNamed(),
    operator_declaration: enterOperator,
    conversion_operator_declaration: enterOperator,
    accessor_declaration(node) {
      const [word, property] = [tree.previous(tree.field(node, 'body')), tree.parent(tree.parent(node))];
      if (hasBody(node)) enter(node, `${tree.text(nameOf(property))}.${tree.text(word)}`, word, property);
    },
    lambda_expression: enterLambda,
    anonymous_method_expression: enterLambda,
    '"case"'(node) {
      if (tree.type(tree.parent(node)) !== 'goto_statement') facts.branch();
    },
    switch_expression_arm(node) {
      if (tree.type(tree.first(node)) !== 'discard' || tree.child(node, 'when_clause') !== NONE)
        facts.branch();
    },
  };
}
