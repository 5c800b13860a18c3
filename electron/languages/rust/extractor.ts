import type { Exposure, Import } from '../../facts/source-facts.ts';
import type { Collector, Extractor, ValueType, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { isTestAttribute } from './cfg.ts';
import { rustArgTypes, rustGeneric, rustType, rustTypeArgs, rustTypeOfValue } from './types.ts';
import { MAX_PATH_SEGMENTS, STANDARD_CRATES, useLeaves } from './use.ts';

const PRELUDE_TYPES = [
  'Box',
  'Option',
  'Result',
  'String',
  'Vec',
  'str',
  'char',
  'bool',
  'f32',
  'f64',
].concat(['8', '16', '32', '64', '128', 'size'].flatMap((width) => [`i${width}`, `u${width}`]));
const MAY_BE_UNUSED = /\b(allow|expect)\([^)]*\b(dead_code|unused|warnings)\b/;
/** The attributes that give nobody a way to call the function. */
const INERT_ATTRIBUTE =
  /^(cfg|cfg_attr|inline|cold|doc|must_use|track_caller|deprecated|allow|expect|warn|deny|forbid|target_feature|rustfmt|(tracing::)?instrument)\b/;
/** A word on its own, the end of a path, or a call. Not the words of a sentence. */
const NAME_IN_ATTRIBUTE = /(?<=^"?|::)[a-z_]\w*(?="?$|::<)|\b[a-z_]\w*(?=\()/g;

/** What an item inherits from the modules, blocks and macros round it. */
interface Context {
  until: Node;
  modules: string[];
  isTest: boolean;
  isDecorated: boolean;
  /** The impl block or trait. */
  block: Node;
}

export const extractor: Extractor = {
  atoms: ['identifier', 'field_identifier', 'type_identifier', 'primitive_type'].concat([
    'string_literal',
    'raw_string_literal',
    'char_literal',
    'integer_literal',
    'boolean_literal',
  ]),
  branches: ['"if"', '"while"', '"loop"', 'for_expression', 'try_expression'],
  embedded: { type: 'token_tree', holdsCode },
  seesOtherFiles: () => true,
  visitors,
};

/** Macros such as `cfg_rt! { ... }` and the arms of `cfg_if!` wrap ordinary items. */
function holdsCode(tree: SyntaxTree, node: Node, text: string): 'no' | 'maybe' | 'certain' {
  const isArm = tree.type(tree.parent(node)) === 'token_tree';
  const invocation = isArm ? tree.parent(tree.parent(node)) : tree.parent(node);
  if (tree.type(invocation) !== 'macro_invocation') return 'no';
  const name = macroName(tree, invocation);
  if (isArm !== (name === 'cfg_if' || name === 'cfg_select')) return 'no';
  if (!/\b(fn|use|mod)\s/.test(text)) return 'no';
  if (name.startsWith('cfg_')) return 'certain';
  const parent = tree.parent(invocation);
  const place = tree.type(tree.type(parent) === 'expression_statement' ? tree.parent(parent) : parent);
  return place === 'source_file' || place === 'declaration_list' ? 'maybe' : 'no';
}

function macroName(tree: SyntaxTree, invocation: Node): string {
  // Also asked while the invocation is being copied, when it has no extent yet.
  const path = invocation + 1;
  return tree.text(tree.type(path) === 'scoped_identifier' ? tree.field(path, 'name') : path);
}

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const file: Context = { until: tree.size, modules: [], isTest: false, isDecorated: false, block: NONE };
  const contexts: Context[] = [];
  /** The tokens of the longest rule of each macro defined so far. */
  const macroSizes = new Map<string, number>();
  for (const name of [...PRELUDE_TYPES, ...STANDARD_CRATES]) facts.origins.set(name, null);

  function contextAt(node: Node): Context {
    while ((contexts.at(-1)?.until ?? Infinity) <= node) contexts.pop();
    return contexts.at(-1) ?? file;
  }

  function attributeText(item: Node): string {
    return tree.text(tree.child(item, 'attribute')).replace(/\s+/g, '');
  }

  function attributeItems(item: Node): Node[] {
    const items = [];
    const statement = tree.type(tree.parent(item)) === 'expression_statement' ? tree.parent(item) : item;
    for (
      let each = tree.previous(statement);
      tree.type(each) === 'attribute_item';
      each = tree.previous(each)
    )
      items.push(each);
    return items;
  }

  function applyAttributes(context: Context, attributes: string[]): void {
    context.isTest ||= attributes.some(isTestAttribute);
    context.isDecorated ||= attributes.some((attribute) => MAY_BE_UNUSED.test(attribute));
  }

  function enterItem(item: Node, changes: Partial<Context>): Context {
    const context = { ...contextAt(item), ...changes, until: tree.after(item) };
    const attributes = attributeItems(item).map(attributeText);
    applyAttributes(context, attributes);
    context.isDecorated ||= !attributes.every((attribute) => INERT_ATTRIBUTE.test(attribute));
    contexts.push(context);
    return context;
  }

  /** With its attributes, and with a macro such as `cfg_rt! { ... }` round it that holds nothing else. */
  function leaveOutImport(item: Node): void {
    facts.leaveOut(attributeItems(item).at(-1) ?? item, item);
    const list = tree.parent(item);
    const braces = tree.parent(list);
    if (tree.type(braces) !== 'token_tree' || tree.next(item) !== NONE) return;
    const isImport = (each: Node): boolean =>
      /^(use_declaration|mod_item|attribute_item)$/.test(tree.type(each)) &&
      tree.field(each, 'body') === NONE;
    const invocation = tree.parent(braces);
    if (tree.children(list).every(isImport))
      facts.leaveOut(tree.type(invocation) === 'macro_invocation' ? invocation : braces);
  }

  /** Whatever the attribute stands on is test code: a constant, a macro or a statement too. */
  function enterTestCode(attribute: Node): void {
    let item = attribute;
    while (tree.type(item) === 'attribute_item') item = tree.next(item);
    if (item === NONE) return;
    facts.markAsTest(attributeItems(item).at(-1) ?? attribute, item);
    contexts.push({ ...contextAt(attribute), isTest: true, until: tree.after(item) });
  }

  function ownerOf(block: Node): ValueType | undefined {
    return rustType(tree, tree.field(block, tree.type(block) === 'trait_item' ? 'name' : 'type'));
  }

  /** The impl block that `self` and `Self` mean here. */
  const selfType = (node: Node): ValueType | undefined => ownerOf(contextAt(node).block);

  function typeOfName(name: string, node: Node): ValueType | undefined {
    return name === 'self' || name === 'Self' ? selfType(node) : facts.local(name, node)?.type;
  }

  function bindPattern(pattern: Node, from: Node, until: Node, type?: ValueType): void {
    const names = tree.descendants(pattern, 'identifier', 'shorthand_field_identifier');
    for (const name of names)
      facts.bind(tree.text(name), from, until, tree.tokenCount(pattern) <= 2 ? type : undefined);
  }

  function addImport(node: Node, found: Omit<Import, 'line'>): void {
    const { modules, isTest } = contextAt(node);
    facts.imports.push({
      ...found,
      line: facts.line(node),
      ...(modules.length > 0 && { within: modules }),
      ...(isTest && { isTest }),
    });
  }

  /** What a name that may be called shows of the types that it is called with. */
  function useOf(callee: Node, receiver?: ValueType): { typeArgs?: string; argTypes?: string[] } {
    const isTurbofish = tree.type(tree.parent(callee)) === 'generic_function';
    const written = isTurbofish ? rustTypeArgs(tree, tree.next(tree.next(callee))) : undefined;
    const called = isTurbofish ? tree.parent(callee) : callee;
    const args = tree.role(called) === 'function' ? tree.next(called) : NONE;
    return {
      typeArgs: receiver?.args && written ? `${receiver.args};${written}` : (written ?? receiver?.args),
      argTypes: rustArgTypes(tree, args, (name) => facts.local(name, callee)?.type),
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
      if (isCalled)
        facts.refer(node, { name, via: 'member', scope: receiver?.name, typeArgs: receiver?.args });
    } else if (before === '"::"' && owner)
      facts.refer(node, { name, via: 'path', scope: owner === 'Self' ? selfType(node)?.name : owner });
    else if (isCalled && before !== '"::"') facts.refer(node, { name, via: 'name' });
    else if (!facts.local(name, node)) facts.refer(node, { name, via: 'text' });
  }

  function shortCircuit(node: Node): undefined {
    const parent = tree.type(tree.parent(node));
    if (parent === 'binary_expression' || parent === 'let_chain') facts.branch();
    else if (parent === 'token_tree' && endsOperand(tree, tree.previous(node))) facts.branch();
  }

  const skip = (node: Node): Node => tree.after(node);

  return {
    function_item(node) {
      const parent = tree.parent(node);
      const around = contextAt(node).block;
      const block = tree.type(parent) === 'block' ? NONE : around;
      const context = enterItem(node, { block });
      const named = tree.field(node, 'name');
      const name = tree.text(named);
      const trait =
        tree.type(block) === 'trait_item' ? ownerOf(block) : rustType(tree, tree.field(block, 'trait'));
      const parameters = tree
        .children(tree.field(node, 'parameters'))
        .filter((each) => tree.type(each) !== 'attribute_item');

      let exposure: Exposure = 'private';
      if (trait || (name === 'main' && block === NONE)) exposure = 'implicit';
      else if (tree.text(tree.child(node, 'visibility_modifier')) === 'pub') exposure = 'public';
      else if (context.isDecorated || name.startsWith('_')) exposure = 'decorated';

      // The compiler calls it wherever the macro is used.
      if (attributeItems(node).some((item) => attributeText(item).startsWith('proc_macro')))
        facts.refer(named, { name, via: 'name' });
      const symbol = facts.enter(node, named, {
        name,
        owner: block === NONE ? null : (ownerOf(block)?.name ?? '_'),
        params: parameters.length,
        isTest: context.isTest,
        kind: block === NONE ? 'function' : 'method',
        exposure,
      });
      if (trait) symbol.trait = trait.name;
      const generic = rustGeneric(tree, node, block, parameters);
      if (generic) symbol.generic = generic;
      const docs = [node, ...attributeItems(node)].map((each) => tree.textBefore(each)).reverse();
      if (hasDoctest(docs.join(''))) symbol.hasDoctest = true;

      for (const each of parameters)
        bindPattern(
          tree.field(each, 'pattern'),
          node,
          tree.after(node),
          rustType(tree, tree.field(each, 'type')),
        );
      return tree.field(node, 'body');
    },
    function_signature_item: skip,
    impl_item: (node) => void enterItem(node, { block: node }),
    trait_item: (node) => void enterItem(node, { block: node }),
    macro_invocation(node) {
      const isDecorated = contextAt(node).isDecorated || !/^(cfg_|feature$)/.test(macroName(tree, node));
      enterItem(node, { isDecorated });
      const symbol = facts.current;
      if (symbol) symbol.size += macroSizes.get(macroName(tree, node)) ?? 0;
      return tree.child(node, 'token_tree');
    },
    macro_definition(node) {
      const sizes = tree.children(node).map((rule) => tree.tokenCount(tree.field(rule, 'right')));
      macroSizes.set(
        tree.text(tree.field(node, 'name')),
        sizes.reduce((a, b) => Math.max(a, b), 0),
      );
      for (const each of tree.descendants(node, 'identifier').slice(1))
        if (isLowerCase(tree.text(each)) && tree.type(each + 1) !== '"!"')
          facts.refer(each, { name: tree.text(each), via: 'text' });
      return tree.after(node);
    },
    mod_item(node) {
      const name = tree.text(tree.field(node, 'name')).replace(/^r#/, '');
      const body = tree.field(node, 'body');
      const { modules } = contextAt(node);
      enterItem(node, {
        block: NONE,
        modules: body === NONE ? modules : [...modules, name].slice(0, MAX_PATH_SEGMENTS),
      });
      if (body !== NONE) return body;
      leaveOutImport(node);
      const [path] = attributeItems(node).flatMap(
        (item) => /\bpath="([^"]*)"/.exec(attributeText(item))?.[1] ?? [],
      );
      addImport(node, {
        specifier: name,
        kind: 'module',
        names: [],
        ...(path !== undefined && { file: path }),
      });
      return tree.after(node);
    },
    use_declaration(node) {
      enterItem(node, {});
      leaveOutImport(node);
      for (const { path, alias, isGlob } of useLeaves(tree, tree.field(node, 'argument'))) {
        addImport(node, {
          specifier: path.join('::'),
          kind: 'static',
          names: isGlob ? ['*'] : [],
          ...(alias !== undefined && { alias }),
        });
        if (isGlob) continue;
        const [name = '', module = 'crate'] = path.toReversed();
        const isStandard = STANDARD_CRATES.includes(path[0] ?? '');
        // Under `cfg`, one name may come from the member or from the standard library.
        if (!isStandard || !facts.origins.get(alias ?? name))
          facts.origins.set(alias ?? name, isStandard ? null : { name, module });
        if (alias && !isStandard && isLowerCase(name))
          facts.refer(node, { name, via: 'path', scope: module });
      }
      return tree.after(node);
    },
    inner_attribute_item(node) {
      applyAttributes(contextAt(node), [attributeText(node)]);
      if (isTestAttribute(attributeText(node))) facts.markAsTest(tree.parent(node));
      return tree.after(node);
    },
    // `#[serde(default = "port")]` and `#[arg(value_parser = parse)]` name functions.
    attribute_item(node) {
      if (!contextAt(node).isTest && isTestAttribute(attributeText(node))) enterTestCode(node);
      if (!/^(cfg|allow|derive|doc|deprecated|must_use)\b/.test(attributeText(node)))
        for (const each of tree.descendants(
          tree.field(tree.child(node, 'attribute'), 'arguments'),
          'identifier',
          'string_literal',
        )) {
          for (const [name] of tree.text(each).matchAll(NAME_IN_ATTRIBUTE))
            facts.refer(each, { name, via: 'text' });
        }
      return tree.after(node);
    },

    let_declaration(node) {
      const pattern = tree.field(node, 'pattern');
      const value = tree.field(node, 'value');
      const type =
        rustType(tree, tree.field(node, 'type')) ??
        rustTypeOfValue(tree, value, (name) => typeOfName(name, node));
      bindPattern(pattern, tree.after(node), tree.after(tree.parent(node)), type);
      if (tree.field(node, 'alternative') !== NONE) facts.branch();
      return value === NONE ? tree.after(node) : value;
    },
    let_condition(node) {
      const condition = tree.type(tree.parent(node)) === 'let_chain' ? tree.parent(node) : node;
      bindPattern(tree.field(node, 'pattern'), tree.after(node), tree.after(tree.next(condition)));
      return tree.field(node, 'value');
    },
    for_expression(node) {
      bindPattern(tree.field(node, 'pattern'), tree.field(node, 'body'), tree.after(node));
      return tree.field(node, 'value');
    },
    match_block: (node) =>
      void facts.branch(
        Math.max(0, tree.children(node).filter((arm) => tree.type(arm) === 'match_arm').length - 1),
      ),
    match_pattern(node) {
      bindPattern(tree.first(node), node, tree.after(tree.parent(node)));
      return tree.after(tree.first(node));
    },
    closure_parameters(node) {
      bindPattern(node, node, tree.after(tree.parent(node)));
      return tree.after(node);
    },
    lifetime: skip,
    label: skip,
    scoped_type_identifier: skip,
    extern_crate_declaration(node) {
      leaveOutImport(node);
      return tree.after(node);
    },

    identifier(node) {
      const name = tree.text(node);
      if (!isLowerCase(name)) return;
      if (tree.type(tree.parent(node)) === 'token_tree') referInTokens(node, name);
      else if (!facts.local(name, node)) facts.refer(node, { name, via: 'name', ...useOf(node) });
    },
    scoped_identifier(node) {
      const name = tree.text(tree.field(node, 'name'));
      const path = tree.field(node, 'path');
      if (
        !isLowerCase(name) ||
        STANDARD_CRATES.includes(tree.text(tree.descendants(path, 'identifier')[0] ?? NONE))
      )
        return tree.after(node);
      const written = rustType(tree, path);
      const scope = written?.name === 'Self' ? selfType(node) : written;
      const declared = declaredType(node);
      const receiver = !scope?.args && declared?.name === scope?.name ? declared : scope;
      facts.refer(node, { name, via: scope ? 'path' : 'text', scope: scope?.name, ...useOf(node, receiver) });
      return tree.after(node);
    },
    field_identifier(node) {
      const callee = tree.parent(node);
      if (tree.role(callee) !== 'function') return;
      const receiver = rustTypeOfValue(tree, tree.first(callee), (name) => typeOfName(name, node));
      facts.refer(node, {
        name: tree.text(node),
        via: 'member',
        scope: receiver?.name,
        ...useOf(callee, receiver),
      });
    },

    '"&&"': shortCircuit,
    '"||"': shortCircuit,
    // In a macro's arguments these are bare tokens.
    '"for"'(node) {
      if (tree.type(tree.parent(node)) === 'token_tree' && isLoopHead(tree, node)) facts.branch();
    },
    '"?"': shortCircuit,
  };
}

/** In a macro's arguments, `||` after an operand is an operator; elsewhere it opens a closure. */
function endsOperand(tree: SyntaxTree, node: Node): boolean {
  return (
    /^(identifier|self|token_tree|"\?"|\w+_literal)$/.test(tree.type(node)) && tree.text(node) !== 'move'
  );
}

/** Not `impl Trait for Type`. */
function isLoopHead(tree: SyntaxTree, keyword: Node): boolean {
  return tree.text(tree.next(tree.next(keyword))) === 'in';
}

/** Types, variants and constants start with a capital; functions do not. */
function isLowerCase(name: string): boolean {
  const first = name.charCodeAt(0);
  return first < 65 || first > 90;
}

function hasDoctest(comments: string): boolean {
  if (!comments.includes('```')) return false;
  const fences = [...comments.matchAll(/^\s*\/\/\/\s*```(.*)$/gm)];
  return fences.some(
    ([, tags = ''], index) => index % 2 === 0 && /^(rust|should_panic|edition\d+|[\s,])*$/.test(tags),
  );
}
