import { ANONYMOUS, type Exposure, type Import, type SymbolFact } from '../../facts/source-facts.ts';
import type { Collector, Extractor, ValueType, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { ImportUses } from './import-uses.ts';

const WRAPPER = /^(parenthesized|as|satisfies)_expression$/;
const TOP_LEVEL = /^(program|export_statement|ambient_declaration|ERROR)$/;
const CLASS_FIELD = /field_definition$/;

export const extractor: Extractor = {
  atoms: ['identifier', 'property_identifier', 'type_identifier', 'string', 'regex', 'predefined_type'],
  branches: ['if_statement', 'for_statement', 'for_in_statement', '"while"', '"case"', 'catch_clause'].concat(
    ['ternary_expression', '"&&"', '"||"', '"??"', '"&&="', '"||="', '"??="'],
  ),
  importLists: ['import_statement', 'import_alias'],
  seesOtherFiles: () => false,
  visitors,
};

type Naming = Pick<SymbolFact, 'kind' | 'owner' | 'exposure'> & { named: Node; isDefault?: boolean };

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  // The top level of a classic script is global: a page or another script may call it.
  const isModule =
    tree.child(0, 'import_statement') !== NONE ||
    tree.child(0, 'export_statement') !== NONE ||
    /\brequire\(|\bmodule\.exports\b|^exports\.|^#!/m.test(tree.source);
  /** By `export { a }` and `export default a`, which may stand before or after the function. */
  const exported = new Map<string, string>();
  for (const statement of tree.children(0)) {
    if (tree.type(statement) !== 'export_statement' || tree.field(statement, 'source') !== NONE) continue;
    const value = tree.field(statement, 'value');
    if (tree.type(value) === 'identifier') exported.set(tree.text(value), 'default');
    for (const each of tree.children(tree.child(statement, 'export_clause')))
      exported.set(tree.text(tree.field(each, 'name')), tree.text(tree.field(each, 'alias')));
  }

  const uses = new ImportUses(tree, facts);
  const unquoted = (node: Node): string =>
    tree.type(node) === 'string' ? tree.text(node).slice(1, -1) : tree.text(node);

  function declared(statement: Node, named: Node): Naming {
    const parent = tree.parent(statement);
    const isExported =
      tree.type(parent) === 'export_statement' || (!facts.current && exported.has(tree.text(named)));
    const isPublic = isExported || (!isModule && !facts.current);
    const isDefault = tree.type(parent) === 'export_statement' && tree.child(parent, '"default"') !== NONE;
    return { named, kind: 'function', owner: null, exposure: isPublic ? 'public' : 'private', isDefault };
  }

  function member(definition: Node): Naming {
    const named = Math.max(tree.field(definition, 'name'), tree.field(definition, 'property'));
    if (tree.type(tree.parent(definition)) !== 'class_body') return value(named);
    const name = tree.text(named);
    let exposure: Exposure = 'public';
    if (name === 'constructor' || tree.type(named) === 'computed_property_name') exposure = 'implicit';
    else if (
      tree.child(definition, 'decorator') !== NONE ||
      tree.type(tree.previous(definition)) === 'decorator'
    )
      exposure = 'decorated';
    else if (
      name.startsWith('#') ||
      tree.text(tree.child(definition, 'accessibility_modifier')) === 'private'
    )
      exposure = 'private';
    const owner = tree.text(tree.field(tree.parent(tree.parent(definition)), 'name')) || ANONYMOUS;
    return { named, kind: 'method', owner, exposure };
  }

  function value(named: Node): Naming {
    return { named, kind: 'value', owner: null, exposure: 'public' };
  }

  /** A function expression takes the name of what holds it. */
  function namingOf(node: Node): Naming {
    if (tree.type(node) === 'method_definition') return member(node);
    if (tree.type(node).endsWith('_declaration')) return declared(node, tree.field(node, 'name'));
    let holder = tree.parent(node);
    while (WRAPPER.test(tree.type(holder))) holder = tree.parent(holder);
    const type = tree.type(holder);
    if (type === 'variable_declarator' && tree.type(tree.first(holder)) === 'identifier')
      return declared(tree.parent(holder), tree.first(holder));
    if (CLASS_FIELD.test(type)) return member(holder);
    if (type === 'pair') return value(tree.field(holder, 'key'));
    if (type === 'export_statement') return declared(node, tree.field(node, 'name'));
    const assigned = type === 'assignment_expression' ? tree.field(tree.first(holder), 'property') : NONE;
    if (assigned === NONE) return value(tree.field(node, 'name'));
    // `exports.load = ...` and `Store.prototype.load = ...` define; inside a function, `x.onload = ...` hands on.
    return { ...value(assigned), kind: facts.current ? 'value' : 'method' };
  }

  function typeOfValue(value: Node): ValueType | undefined {
    if (tree.type(value) === 'identifier') return facts.local(tree.text(value), value)?.type;
    if (tree.type(value) === 'this') return facts.current?.owner ? { name: facts.current.owner } : undefined;
    const made = tree.type(value) === 'new_expression' ? tree.field(value, 'constructor') : NONE;
    return tree.type(made) === 'identifier' ? { name: tree.text(made) } : undefined;
  }

  /** `store: Store`, or `const store = new Store()`. */
  function typeOfVariable(name: Node): ValueType | undefined {
    const holder = tree.parent(name);
    if (!/^(variable_declarator|\w+_parameter)$/.test(tree.type(holder))) return undefined;
    const [written = NONE] = tree.children(tree.field(holder, 'type'));
    if (tree.type(written) === 'type_identifier') return { name: tree.text(written) };
    const isConstant = tree.type(tree.first(tree.parent(holder))) === '"const"';
    return written === NONE && isConstant ? typeOfValue(tree.field(holder, 'value')) : undefined;
  }

  /** Not the names in its default values and types. The functions in `scope` see them, wherever they stand. */
  function bindPattern(pattern: Node, from: Node, until: Node, scope = from): void {
    for (let node = pattern; node < tree.after(pattern);) {
      const [type, role] = [tree.type(node), tree.role(node)];
      const isDefault =
        role === 'right' || (role === 'value' && tree.type(tree.parent(node)) !== 'pair_pattern');
      if (isDefault || role === 'type' || role === 'key' || type === 'decorator') node = tree.after(node);
      else {
        if (type === 'identifier' || type === 'shorthand_property_identifier_pattern') {
          facts.bind(tree.text(node), from, until, typeOfVariable(node));
          facts.hoist(tree.text(node), scope);
        }
        node++;
      }
    }
  }

  function enterFunction(node: Node): undefined {
    const { named, isDefault, ...naming } = namingOf(node);
    const name = tree.tokenCount(named) > 10 ? ANONYMOUS : unquoted(named) || ANONYMOUS;
    const single = tree.field(node, 'parameter');
    const parameters = single === NONE ? tree.children(tree.field(node, 'parameters')) : [single];
    const exportedAs = facts.current || naming.kind !== 'function' ? undefined : exported.get(name);
    const alias = isDefault ? 'default' : name === 'constructor' ? naming.owner : exportedAs;
    const symbol = facts.enter(node, named, { ...naming, name, params: parameters.length, isTest: false });
    if (alias) symbol.alias = alias;
    // A function expression's own name is seen only inside it.
    const own = tree.type(node) === 'method_definition' ? NONE : tree.field(node, 'name');
    if (own !== NONE && (naming.kind !== 'function' || tree.text(own) !== name))
      facts.bind(tree.text(own), node, tree.after(node));
    for (const each of parameters) bindPattern(each, node, tree.after(node));
  }

  function addImport(source: Node, kind: Import['kind'], names: string[]): Import {
    const fact = { specifier: unquoted(source), line: facts.line(tree.parent(source)), kind, names };
    facts.imports.push(fact);
    return fact;
  }

  /** `name` is `*` for the whole module. */
  function addOrigin(local: Node, name: string, source: Node): void {
    const specifier = unquoted(source);
    const module = /([^/.]*)(\/index)?(\.\w+)?$/.exec(specifier)?.[1] || 'index';
    facts.importAs(
      tree.text(local),
      specifier.startsWith('node:') ? null : { name: name === '*' ? module : name, module },
    );
  }

  /** A word after `import` or `export` that was respelt for the parser. */
  function hiddenWord(statement: Node): string | undefined {
    const second = tree.next(tree.first(statement));
    return second === NONE ? undefined : /^\s*(\w+)/.exec(tree.textBefore(second))?.[1];
  }

  const saysType = (node: Node): boolean =>
    tree.child(node, '"type"') !== NONE || hiddenWord(node) === 'type';

  /** `const { a, b: c } = require('./x')`, or the same with `await import`. */
  function bindRequired(call: Node, source: Node): string[] {
    const holder =
      tree.type(tree.parent(call)) === 'await_expression'
        ? tree.parent(tree.parent(call))
        : tree.parent(call);
    const target = tree.type(holder) === 'variable_declarator' ? tree.first(holder) : NONE;
    if (tree.type(target) === 'identifier') addOrigin(target, '*', source);
    if (tree.type(target) !== 'object_pattern') return ['*'];
    return tree.children(target).map((each) => {
      const isRenamed = tree.type(each) === 'pair_pattern';
      const name = unquoted(isRenamed ? tree.field(each, 'key') : each);
      addOrigin(isRenamed ? tree.field(each, 'value') : each, name, source);
      return name;
    });
  }

  /** `const a = require('./a').a;`, `exports.a = require('./a');` and the like. */
  function leaveOutRequire(call: Node): void {
    let holder = tree.parent(call);
    while (/^(member|assignment)_expression$/.test(tree.type(holder))) holder = tree.parent(holder);
    if (tree.type(holder) === 'expression_statement') facts.leaveOut(holder);
    if (tree.type(holder) !== 'variable_declarator') return;
    // With the keyword or comma before it, and the semicolon after the last.
    facts.leaveOut(
      tree.previous(holder),
      tree.type(tree.next(holder)) === '";"' ? tree.next(holder) : holder,
    );
  }

  const isImportCall = (node: Node): boolean =>
    tree.type(node) === 'call_expression' &&
    tree.tokenCount(tree.first(node)) === 1 &&
    /^(require|import)$/.test(tree.text(tree.first(node)));

  function referByName(node: Node): undefined {
    // Respelt for the parser: the `import('./a')` of a type.
    const [, specifier] = /^import\(['"]([^'"]*)/.exec(tree.text(node)) ?? [];
    if (specifier !== undefined)
      return void facts.imports.push({ specifier, line: facts.line(node), kind: 'type', names: ['*'] });
    const isTag = tree.type(tree.parent(node)).startsWith('jsx_');
    const isNamespace = tree.role(node) === 'object' && facts.origins.has(tree.text(node));
    if (tree.role(node) === 'name' && !isTag) return;
    uses.noteName(node, tree.text(node));
    if (!isNamespace) facts.refer(node, { name: tree.text(node), via: 'name' });
  }

  function referToMember(node: Node): undefined {
    const access = tree.parent(node);
    if (tree.type(access) !== 'member_expression' && tree.type(access) !== 'pair_pattern') return;
    const name = tree.text(node);
    const object = tree.field(access, 'object');
    const qualifier = tree.type(object) === 'identifier' ? tree.text(object) : '';
    if (facts.origins.has(qualifier) && !facts.local(qualifier, node))
      facts.refer(node, { name, via: 'path', scope: qualifier });
    else
      facts.refer(node, {
        name,
        via: 'member',
        scope: typeOfValue(object)?.name,
      });
  }

  return {
    ...uses.visitors(),
    function_declaration: enterFunction,
    generator_function_declaration: enterFunction,
    function_expression: enterFunction,
    generator_function: enterFunction,
    arrow_function: enterFunction,
    method_definition: enterFunction,
    import_statement(node) {
      const required = tree.child(node, 'import_require_clause');
      const source = tree.field(required === NONE ? node : required, 'source');
      if (source === NONE) return undefined;
      const taken = tree
        .children(tree.child(node, 'import_clause'))
        .flatMap((each) => (tree.type(each) === 'named_imports' ? tree.children(each) : [each]));
      const bindings = (required === NONE ? taken : [required]).map((each) => {
        const isNamed = tree.type(each) === 'import_specifier';
        const name = isNamed
          ? unquoted(tree.field(each, 'name'))
          : tree.type(each) === 'identifier'
            ? 'default'
            : '*';
        const local = tree.descendants(each, 'identifier').at(-1) ?? NONE;
        addOrigin(local, name, source);
        return { name, as: tree.text(local), isType: saysType(node) || saysType(each) };
      });
      const fact = addImport(
        source,
        saysType(node) ? 'type' : hiddenWord(node) ? 'deferred' : 'static',
        bindings.map(({ name }) => name),
      );
      // `import './setup'` is there for its effects alone.
      if (tree.previous(source) !== tree.first(node)) uses.noteImport(fact, bindings);
      return tree.after(node);
    },
    export_statement(node) {
      const source = tree.field(node, 'source');
      const clause = tree.child(node, 'export_clause');
      if (source !== NONE) {
        const whole = tree.children(tree.child(node, 'namespace_export'))[0] ?? NONE;
        const bindings = (clause === NONE ? [whole] : tree.children(clause)).map((each) => {
          const name = clause === NONE ? '*' : unquoted(tree.field(each, 'name'));
          const as = unquoted(clause === NONE ? each : tree.field(each, 'alias')) || name;
          return { name, as, isType: saysType(node) || saysType(each) };
        });
        const names = bindings.map(({ name }) => name);
        uses.noteReExport(addImport(source, saysType(node) ? 'type' : 'static', names), bindings);
      }
      // An export makes a function public. It is not a call of it.
      const isList =
        source !== NONE || clause !== NONE || tree.type(tree.field(node, 'value')) === 'identifier';
      if (isList) facts.leaveOut(node);
      return isList && tree.parent(node) === 0 ? tree.after(node) : undefined;
    },
    export_specifier: (node) =>
      void facts.refer(node, { name: tree.text(tree.field(node, 'name')), via: 'name' }),
    call_expression(node) {
      const source = isImportCall(node) ? (tree.children(tree.field(node, 'arguments'))[0] ?? NONE) : NONE;
      if (tree.type(source) !== 'string') return;
      const isDeferred = facts.current !== undefined || tree.type(tree.first(node)) === 'import';
      const holder =
        tree.type(tree.parent(node)) === 'member_expression'
          ? tree.parent(tree.parent(node))
          : tree.parent(node);
      const kind = /type/.test(tree.type(holder)) ? 'type' : isDeferred ? 'deferred' : 'static';
      addImport(source, kind, bindRequired(node, source));
      if (kind === 'static') leaveOutRequire(node);
    },
    // `module.exports = { a, b }` and `exports.a = a` are CommonJS's lists of exports.
    assignment_expression(node) {
      const right = tree.field(node, 'right');
      const isList =
        tree.type(right) === 'identifier' ||
        (tree.type(right) === 'object' &&
          tree.children(right).every((each) => tree.type(each) === 'shorthand_property_identifier'));
      if (isList && !facts.current && /^(module\.)?exports\b/.test(tree.text(tree.first(node))))
        facts.leaveOut(tree.parent(node));
    },
    variable_declarator(node) {
      let held = tree.field(node, 'value');
      while (WRAPPER.test(tree.type(held)) || tree.type(held) === 'await_expression')
        held = tree.children(held)[0] ?? NONE;
      if (/function/.test(tree.type(held)) || isImportCall(held)) return;
      const isVar = tree.type(tree.parent(node)) === 'variable_declaration';
      const holder = tree.parent(tree.parent(node));
      const block = tree.type(holder).startsWith('switch_') ? tree.parent(holder) : holder;
      if (facts.current || !(isVar || TOP_LEVEL.test(tree.type(block))))
        bindPattern(tree.first(node), node, isVar ? facts.currentEnd : tree.after(block), block);
    },
    for_in_statement(node) {
      const left = tree.field(node, 'left');
      if (!/^"(const|let|var|using)"$/.test(tree.type(tree.previous(left)))) return;
      bindPattern(left, tree.field(node, 'body'), tree.after(node));
      bindPattern(left, left, tree.after(left));
    },
    // A class with a constructor is found as a nested function is.
    class_declaration(node) {
      if (facts.current && !tree.text(node).includes('constructor'))
        facts.bind(tree.text(tree.field(node, 'name')), node, tree.after(tree.parent(node)));
    },
    catch_clause: (node) => void bindPattern(tree.field(node, 'parameter'), node, tree.after(node)),
    // Those of a signature or of a function's type.
    formal_parameters(node) {
      const holder = tree.parent(node);
      if (tree.field(holder, 'body') === NONE)
        for (const each of tree.children(node)) bindPattern(each, node, tree.after(holder));
    },
    identifier: referByName,
    shorthand_property_identifier: referByName,
    shorthand_property_identifier_pattern: (node) =>
      void facts.refer(node, { name: tree.text(node), via: 'member' }),
    property_identifier: referToMember,
    private_property_identifier: referToMember,
    // `this['load']()`.
    subscript_expression(node) {
      const index = tree.field(node, 'index');
      if (tree.type(index) === 'string') facts.refer(node, { name: unquoted(index), via: 'member' });
    },
  };
}
