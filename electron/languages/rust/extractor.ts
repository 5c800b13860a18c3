import type { Exposure, Import, Visibility } from '../../facts/source-facts.ts';
import type { Collector, Extractor, ValueType, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { isTestAttribute } from './cfg.ts';
import {
  rootOfPath,
  rustArgTypes,
  rustFieldTypes,
  rustGeneric,
  rustType,
  rustTypeArgs,
  rustTypeOfValue,
} from './types.ts';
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
/** The standard library's types that pass a call on to the type that they hold. */
const POINTER =
  /^(Box|Rc|Arc|Pin|Cow|ManuallyDrop|Ref|RefMut|PeekMut|AssertUnwindSafe|Lazy\w+|\w*Guard|Unique\w+)$/;
/** With these a file shares its private names with files that may stand anywhere. */
const PLACES_FILES = /\bpath\s*=\s*"[^"]*\.rs"|#\[path\b/;
const INCLUDES = /\binclude!/;
const DECLARES_MODULE = /\bmod\s+[\w#$]+\s*;|\bautomod\b/;
/** Not `doc(test(attr(allow(...))))`, which is about the examples. */
const MAY_BE_UNUSED = /^(?!doc\().*\b(allow|expect)\([^)]*\b(dead_code|unused|warnings)\b/s;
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
  /** What it stands in most closely. A macro's items may stand in blocks of their own, and are still the impl block's. */
  place: 'items' | 'macro among items' | 'body';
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
  const file: Context = {
    until: tree.size,
    modules: [],
    isTest: false,
    isDecorated: false,
    block: NONE,
    place: 'items',
  };
  const contexts: Context[] = [];
  /** The tokens of the longest rule of each macro defined so far. */
  const macroSizes = new Map<string, number>();
  for (const name of [...PRELUDE_TYPES, ...STANDARD_CRATES]) {
    facts.origins.set(name, null);
    if (!POINTER.test(name)) facts.roots.set(name, 'std');
  }
  const fieldTypes = rustFieldTypes(tree);
  const includes = INCLUDES.test(tree.source);
  let privateVisibility: Visibility = DECLARES_MODULE.test(tree.source) ? 'folder' : 'module';
  if (includes || PLACES_FILES.test(tree.source)) privateVisibility = 'crate';
  let macroEnd = NONE;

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

  function typeOfName(name: string, node: Node, owner?: ValueType): ValueType | undefined {
    if (owner) return owner.root ? undefined : fieldTypes.get(`${owner.name}.${name}`);
    return name === 'self' || name === 'Self' ? selfType(node) : facts.local(name, node)?.type;
  }

  function visibilityOf(item: Node): Visibility | undefined {
    const written = tree.text(tree.child(item, 'visibility_modifier')).replace(/\s+/g, '');
    if (written === 'pub') return undefined;
    if (written === '' || written === 'pub(self)') return privateVisibility;
    return written === 'pub(super)' && privateVisibility !== 'crate' ? 'parent' : 'crate';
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
      facts.refer(node, { name, via: 'path', scope: owner === 'Self' ? selfType(node)?.name : owner, root });
    } else if (isCalled && before !== '"::"') facts.refer(node, { name, via: 'name' });
    else if (before === '"::"' || !facts.local(name, node)) facts.refer(node, { name, via: 'text' });
    // This may be a pattern, which gives the name to a value of another type.
    else if (after !== '"."' && facts.local(name, node)?.type) facts.bind(name, node, macroEnd);
  }

  /** `#[serde(default = "port")]` and `#[arg(value_parser = parse)]` name functions. */
  function referInAttribute(attribute: Node): void {
    const [name = NONE, ...rest] = tree.descendants(
      attribute,
      'identifier',
      'string_literal',
      'raw_string_literal',
    );
    if (/^(cfg|allow|derive|doc|deprecated|must_use|path)$/.test(tree.text(name))) return;
    // `#[serde(with = "hex")]` calls two functions of the module that it names.
    if (rest.some((each) => tree.text(each) === 'with'))
      for (const called of ['serialize', 'deserialize']) facts.refer(name, { name: called, via: 'text' });
    for (const each of rest)
      for (const [name] of tree
        .text(each)
        .replace(/^r#*(?=")|#+$/g, '')
        .matchAll(NAME_IN_ATTRIBUTE))
        facts.refer(each, { name, via: 'text' });
  }

  /** Among a macro's tokens, where no attribute is parsed as one. */
  function attributeAfter(hash: Node): Node {
    return tree.type(hash + 1) === 'token_tree' && tree.type(hash + 2) === '"["' ? hash + 1 : NONE;
  }

  /** Types and parameters are not walked, but may hold a call, as in `[u8; size()]`, or an attribute. */
  function referInTypes(...written: Node[]): void {
    for (const each of written.flatMap((node) => tree.descendants(node, 'call_expression', 'attribute'))) {
      if (tree.type(each) === 'attribute') referInAttribute(each);
      else facts.refer(each, { name: tree.text(tree.after(each + 1) - 1), via: 'text' });
    }
  }

  function shortCircuit(node: Node): undefined {
    const parent = tree.type(tree.parent(node));
    if (parent === 'binary_expression' || parent === 'let_chain') facts.branch();
    else if (parent === 'token_tree' && endsOperand(tree, tree.previous(node))) facts.branch();
  }

  /** The file's own `Result` or `Error` hides the standard library's. */
  function declareType(node: Node): undefined {
    const name = tree.text(tree.field(node, 'name'));
    facts.atEnd(() => {
      if (facts.origins.get(name) === null)
        for (const names of [facts.origins, facts.roots]) names.delete(name);
    });
  }

  const skip = (node: Node): Node => tree.after(node);

  return {
    function_item(node) {
      const { block: around, place } = contextAt(node);
      const isLocal = place === 'body' || (place === 'items' && tree.type(tree.parent(node)) === 'block');
      const block = isLocal ? NONE : around;
      const context = enterItem(node, { block, place: 'body' });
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
      // A nested function is compiled once, however many copies there are of the one round it.
      if (facts.current) facts.current.size -= tree.tokenCount(node);
      const symbol = facts.enter(node, named, {
        name,
        owner: block === NONE ? null : (ownerOf(block)?.name ?? '_'),
        params: parameters.length,
        isTest: context.isTest,
        kind: block === NONE ? 'function' : 'method',
        exposure,
      });
      const visibility = trait ? undefined : visibilityOf(node);
      if (trait) symbol.trait = trait.name;
      if (visibility) symbol.visibility = visibility;
      const hasSelf = tree.descendants(parameters[0] ?? NONE, 'self').length > 0;
      if (block !== NONE && !hasSelf) symbol.isStatic = true;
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
      referInTypes(...parameters, tree.field(node, 'return_type'));
      return tree.field(node, 'body');
    },
    function_signature_item(node) {
      referInTypes(node);
      return tree.after(node);
    },
    impl_item: (node) => void enterItem(node, { block: node, place: 'items' }),
    trait_item: (node) => void enterItem(node, { block: node, place: 'items' }),
    macro_invocation(node) {
      const isDecorated = contextAt(node).isDecorated || !/^(cfg_|feature$)/.test(macroName(tree, node));
      enterItem(node, {
        isDecorated,
        place: contextAt(node).place === 'body' ? 'body' : 'macro among items',
      });
      macroEnd = Math.max(macroEnd, tree.after(node));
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
      for (const each of tree.descendants(node, '"#"')) referInAttribute(attributeAfter(each));
      return tree.after(node);
    },
    mod_item(node) {
      const name = tree.text(tree.field(node, 'name')).replace(/^r#/, '');
      const body = tree.field(node, 'body');
      const { modules } = contextAt(node);
      facts.roots.set(name, 'self');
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
        if (!isStandard) facts.roots.set(alias ?? name, path[0] ?? '');
        else if (!facts.origins.get(alias ?? name) && !POINTER.test(name))
          facts.roots.set(alias ?? name, 'std');
        if (!alias || isStandard) continue;
        if (isLowerCase(name)) facts.refer(node, { name, via: 'path', scope: module, root: path[0] });
        else facts.refer(node, { name, via: 'alias', scope: alias, root: path[0] });
      }
      return tree.after(node);
    },
    struct_item: declareType,
    enum_item: declareType,
    type_item(node) {
      const { name = '_', root } = rustType(tree, tree.field(node, 'type')) ?? {};
      facts.refer(node, { name, via: 'alias', scope: tree.text(tree.field(node, 'name')), root });
    },
    inner_attribute_item(node) {
      applyAttributes(contextAt(node), [attributeText(node)]);
      if (isTestAttribute(attributeText(node))) facts.markAsTest(tree.parent(node));
      return tree.after(node);
    },
    attribute_item(node) {
      if (!contextAt(node).isTest && isTestAttribute(attributeText(node))) enterTestCode(node);
      referInAttribute(tree.child(node, 'attribute'));
      return tree.after(node);
    },
    '"#"': (node) => void referInAttribute(attributeAfter(node)),

    let_declaration(node) {
      const pattern = tree.field(node, 'pattern');
      const value = tree.field(node, 'value');
      const type =
        rustType(tree, tree.field(node, 'type')) ??
        rustTypeOfValue(tree, value, (name, owner) => typeOfName(name, node, owner));
      bindPattern(pattern, tree.after(node), tree.after(tree.parent(node)), type);
      if (tree.field(node, 'alternative') !== NONE) facts.branch();
      referInTypes(tree.field(node, 'type'));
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
      if (!isLowerCase(name)) return tree.after(node);
      const written = rustType(tree, path);
      const scope = written?.name === 'Self' ? selfType(node) : written;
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
