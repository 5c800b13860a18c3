import { ANONYMOUS, type Exposure, type Generic } from '../../facts/source-facts.ts';
import {
  type Collector,
  type Extractor,
  MAX_TYPE_TOKENS,
  type ValueType,
  type Visitors,
} from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';

const LITERAL_TYPES: Record<string, string> = {
  interpreted_string_literal: 'string',
  raw_string_literal: 'string',
  int_literal: 'int',
  float_literal: 'float64',
  rune_literal: 'rune',
  true: 'bool',
  false: 'bool',
};

export const extractor: Extractor = {
  atoms: [
    'identifier',
    'field_identifier',
    'type_identifier',
    'interpreted_string_literal',
    'raw_string_literal',
  ],
  branches: ['"if"', '"for"', '"case"', '"&&"', '"||"'],
  importLists: ['package_clause', 'import_declaration'],
  // The files of a package share their names.
  seesOtherFiles: () => true,
  visitors,
};

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const compact = (node: Node): string =>
    tree.tokenCount(node) > MAX_TYPE_TOKENS ? '' : tree.text(node).replace(/\s+/g, '');
  const typeArgsOf = (node: Node): string | undefined =>
    tree.children(tree.field(node, 'type_arguments')).map(compact).join() || undefined;
  const namesOf = (declaration: Node): Node[] =>
    tree.children(declaration).filter((child) => tree.role(child) === 'name');

  function typeNamed(written: Node): ValueType | undefined {
    const node = tree.type(written) === 'pointer_type' ? written + 2 : written;
    const base = tree.type(node) === 'generic_type' ? tree.field(node, 'type') : node;
    const name = compact(tree.type(base) === 'qualified_type' ? tree.field(base, 'name') : base);
    const qualifier = tree.text(tree.field(base, 'package'));
    const root = facts.origins.get(qualifier)?.name ?? qualifier;
    return name ? { name, args: typeArgsOf(node), root } : undefined;
  }

  function typeOfValue(value: Node): ValueType | undefined {
    const node = tree.type(value) === 'unary_expression' ? tree.field(value, 'operand') : value;
    const literal = LITERAL_TYPES[tree.type(node)];
    if (literal) return { name: literal };
    if (tree.type(node) === 'identifier') return facts.local(tree.text(node), node)?.type;
    if (tree.type(node) === 'func_literal')
      return { name: `func${compact(tree.field(node, 'parameters'))}${compact(tree.field(node, 'result'))}` };
    return tree.type(node) === 'composite_literal' ? typeNamed(tree.field(node, 'type')) : undefined;
  }

  /** The grammar cannot tell `f[T](x)` from an index or a conversion, so type arguments stand in three places. */
  function useOf(callee: Node): { typeArgs?: string; argTypes?: string[] } {
    const isIndexed =
      tree.type(tree.parent(callee)) === 'index_expression' && tree.role(callee) === 'operand';
    const called = isIndexed ? tree.parent(callee) : callee;
    if (tree.role(called) !== 'function') return {};
    const call = tree.parent(called);
    return {
      typeArgs: isIndexed ? compact(tree.field(called, 'index')) : typeArgsOf(call),
      argTypes: tree.children(tree.field(call, 'arguments')).map((arg) => {
        const type = typeOfValue(arg);
        return type?.args ? `${type.name}[${type.args}]` : (type?.name ?? '');
      }),
    };
  }

  function genericOf(node: Node, receiver: ValueType | undefined, types: Node[]): Generic | undefined {
    const own = tree
      .children(tree.field(node, 'type_parameters'))
      .flatMap(namesOf)
      .map((name) => tree.text(name));
    const inherited = receiver?.args?.split(',') ?? [];
    if (own.length + inherited.length === 0) return undefined;
    const decidedBy = types.flatMap((type, place) =>
      tree.descendants(type, 'type_identifier').some((name) => own.includes(tree.text(name))) ? [place] : [],
    );
    return { own, inherited, decidedBy };
  }

  function enterFunction(node: Node): Node {
    const body = tree.field(node, 'body');
    if (body === NONE) return tree.after(node);
    const named = tree.field(node, 'name');
    const name = tree.text(named) || ANONYMOUS;
    const receivers = tree.children(tree.field(node, 'receiver'));
    const receiver = typeNamed(tree.field(receivers[0] ?? NONE, 'type'));
    const declarations = tree.children(tree.field(node, 'parameters'));
    // `a, b int` is two parameters, and a bare `int` is one.
    const types = declarations.flatMap((each) =>
      Array<Node>(Math.max(1, namesOf(each).length)).fill(tree.field(each, 'type')),
    );

    let exposure: Exposure = 'private';
    if (/^\p{Lu}/u.test(name)) exposure = 'public';
    else if (!receiver && ['main', 'init', '_'].includes(name)) exposure = 'implicit';
    else if (/^\/\/(export |go:linkname|go:wasmexport|nolint|lint:ignore U1000)/m.test(tree.textBefore(node)))
      exposure = 'decorated';

    const symbol = facts.enter(node, named, {
      name,
      owner: receiver?.name ?? null,
      params: types.length,
      isTest: false,
      kind: named === NONE ? 'value' : receiver ? 'method' : 'function',
      exposure,
    });
    const generic = genericOf(node, receiver, types);
    if (generic) symbol.generic = generic;
    const results = tree
      .children(tree.field(node, 'result'))
      .filter((each) => tree.type(each) === 'parameter_declaration');
    for (const each of [...receivers, ...declarations, ...results])
      for (const parameter of namesOf(each))
        facts.bind(tree.text(parameter), body, tree.after(node), typeNamed(tree.field(each, 'type')));
    return body;
  }

  function declareLeft(node: Node): Node | undefined {
    if (tree.child(node, '":="') === NONE) return undefined;
    const right = tree.field(node, 'right');
    const values = tree.type(right) === 'expression_list' ? tree.children(right) : [];
    const holder = tree.parent(node);
    const until = tree.after(tree.type(holder) === 'for_clause' ? tree.parent(holder) : holder);
    tree.children(tree.field(node, 'left')).forEach((name, place) => {
      facts.bind(tree.text(name), tree.after(node), until, typeOfValue(values[place] ?? NONE));
    });
    return right;
  }

  function declareNames(spec: Node): undefined {
    if (!facts.current) return;
    const holder = tree.parent(spec);
    const block = tree.parent(tree.type(holder).endsWith('_list') ? tree.parent(holder) : holder);
    for (const name of namesOf(spec))
      facts.bind(tree.text(name), tree.after(spec), tree.after(block), typeNamed(tree.field(spec, 'type')));
  }

  return {
    function_declaration: enterFunction,
    method_declaration: enterFunction,
    func_literal: enterFunction,
    import_spec(node) {
      const specifier = tree.text(tree.field(node, 'path')).slice(1, -1);
      const alias = tree.text(tree.field(node, 'name'));
      facts.imports.push({
        specifier,
        line: facts.line(node),
        kind: 'static',
        names: alias === '.' ? ['*'] : [],
      });
      const [, name = specifier, version] = /([^/.]*)(?:\/(v\d+)|\.\w+)?$/.exec(specifier) ?? [];
      // Only the package itself says its name. By custom `go-yaml` and `yaml-go` hold `yaml`, and `core/v1` may hold `v1`.
      for (const called of alias
        ? [alias]
        : [name.replace(/^go-|-.*/g, ''), name.replaceAll('-', ''), version])
        if (called && (alias || called === name || !facts.origins.has(called)))
          facts.origins.set(called, { name, module: name });
      return tree.after(node);
    },
    // A method that an interface names may be called through it.
    method_elem: (node) =>
      void facts.refer(node, { name: tree.text(tree.field(node, 'name')), via: 'member' }),
    short_var_declaration: declareLeft,
    range_clause: declareLeft,
    receive_statement: declareLeft,
    var_spec: declareNames,
    const_spec: declareNames,
    type_switch_statement(node) {
      const alias = tree.field(node, 'alias');
      if (alias === NONE) return;
      facts.bind(tree.text(alias), tree.after(tree.field(node, 'value')), tree.after(node));
      facts.bind(tree.text(alias), alias, tree.after(alias));
    },
    // A bare key is a field's name, or a map's key, which no function can be.
    keyed_element: (node) => (tree.tokenCount(node + 1) === 1 ? tree.after(node + 1) : undefined),
    identifier(node) {
      const name = tree.text(node);
      const isQualifier = facts.origins.has(name) && tree.type(tree.parent(node)) === 'selector_expression';
      if (tree.role(node) === 'name' || isQualifier || facts.local(name, node)) return;
      facts.refer(node, { name, via: 'name', ...useOf(node) });
    },
    generic_type(node) {
      const base = tree.field(node, 'type');
      const name = typeNamed(node)?.name ?? '';
      const scope = tree.text(tree.field(base, 'package'));
      facts.refer(node, { name, via: scope ? 'path' : 'name', scope, typeArgs: typeArgsOf(node) });
    },
    field_identifier(node) {
      const selector = tree.parent(node);
      if (tree.type(selector) !== 'selector_expression') return;
      const name = tree.text(node);
      const operand = tree.first(selector);
      const qualifier = tree.type(operand) === 'identifier' ? tree.text(operand) : '';
      const use = useOf(selector);
      // A package's name is partly guessed, and may be a variable's. No package but cgo's offers a name in lower case.
      if (
        facts.origins.has(qualifier) &&
        !facts.local(qualifier, node) &&
        (qualifier === 'C' || /^\p{Lu}/u.test(name))
      )
        return void facts.refer(node, { name, via: 'path', scope: qualifier, ...use });
      const receiver = typeOfValue(operand);
      facts.refer(node, {
        name,
        via: 'member',
        scope: receiver?.name,
        root: receiver?.root,
        ...use,
        typeArgs: receiver?.args,
      });
    },
  };
}
