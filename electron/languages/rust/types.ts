import type { Generic } from '../../facts/source-facts.ts';
import { MAX_TYPE_TOKENS, type ValueType } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';

// Types as far as the syntax shows them. Nothing here infers.

/** Of a variable, or with `owner` of that type's field. */
type TypeOfName = (name: string, owner?: ValueType) => ValueType | undefined;

/** The tokens of `self.a.b.c`. */
const MAX_FIELD_PATH = 7;

/** By convention these give the type that they belong to. */
const CONSTRUCTOR = /^(new|default|from|(with|from)_\w+)$/;

const LITERAL_TYPES: Record<string, string> = {
  string_literal: 'str',
  raw_string_literal: 'str',
  integer_literal: 'i32',
  float_literal: 'f64',
  boolean_literal: 'bool',
  char_literal: 'char',
  unit_expression: '()',
  array_expression: '[]',
  tuple_expression: '(,)',
};

/** The type that a node names, seen through references. */
export function rustType(tree: SyntaxTree, written: Node): ValueType | undefined {
  let node = written;
  while (tree.type(node) === 'reference_type') node = tree.field(node, 'type');
  const args = rustTypeArgs(tree, tree.field(node, 'type_arguments'));
  if (tree.type(node).startsWith('generic_type')) node = tree.field(node, 'type');
  const root = tree.type(node).startsWith('scoped_') ? rootOfPath(tree, node) : undefined;
  if (root !== undefined) node = tree.field(node, 'name');
  return tree.tokenCount(node) === 1 ? { name: tree.text(node), args, root } : undefined;
}

/** The first segment of `a::b::c` or `::a::b`. */
export function rootOfPath(tree: SyntaxTree, path: Node): string {
  let node = path;
  while (tree.first(node) !== NONE) node = tree.first(node);
  return tree.text(tree.type(node) === '"::"' ? node + 1 : node);
}

/** By `Struct.field`, for the file's own structs. One that is declared twice, as under `cfg`, is not known. */
export function rustFieldTypes(tree: SyntaxTree): Map<string, ValueType | undefined> {
  const types = new Map<string, ValueType | undefined>();
  for (const struct of tree.descendants(0, 'struct_item')) {
    for (const field of tree.children(tree.field(struct, 'body'))) {
      if (tree.type(field) !== 'field_declaration') continue;
      const key = [struct, field].map((each) => tree.text(tree.field(each, 'name'))).join('.');
      types.set(key, types.has(key) ? undefined : rustType(tree, tree.field(field, 'type')));
    }
  }
  return types;
}

export function rustTypeArgs(tree: SyntaxTree, list: Node): string | undefined {
  if (list === NONE || tree.tokenCount(list) > MAX_TYPE_TOKENS) return undefined;
  const args = tree.children(list).filter((each) => tree.type(each) !== 'lifetime');
  return args.map((each) => tree.text(each).replace(/\s+/g, '')).join() || undefined;
}

export function rustTypeOfValue(
  tree: SyntaxTree,
  value: Node,
  typeOfName: TypeOfName,
): ValueType | undefined {
  let node = value;
  while (tree.type(node) === 'reference_expression') node = tree.field(node, 'value');
  const named = (type: ValueType | undefined): ValueType | undefined =>
    type?.name === 'Self' ? typeOfName('Self') : type;
  switch (tree.type(node)) {
    case 'identifier':
    case 'self':
      return typeOfName(tree.text(node));
    case 'field_expression': {
      if (tree.tokenCount(node) > MAX_FIELD_PATH) return undefined;
      const owner = rustTypeOfValue(tree, tree.first(node), typeOfName);
      return owner && typeOfName(tree.text(tree.field(node, 'field')), owner);
    }
    case 'struct_expression':
      return named(rustType(tree, tree.field(node, 'name')));
    case 'call_expression': {
      const callee = tree.first(node);
      if (tree.type(callee) !== 'scoped_identifier') return undefined;
      const isConstructor = CONSTRUCTOR.test(tree.text(tree.field(callee, 'name')));
      return isConstructor ? named(rustType(tree, tree.field(callee, 'path'))) : undefined;
    }
    default:
      return undefined;
  }
}

export function rustArgTypes(tree: SyntaxTree, list: Node, typeOfName: TypeOfName): string[] {
  return tree.children(list).map((arg) => {
    const kind = tree.type(arg);
    // Every closure and async block has a type of its own.
    if (kind === 'closure_expression' || kind === 'async_block') return `|${arg}`;
    if (kind === 'range_expression') return `Range${tree.children(arg).length}`;
    const type = rustTypeOfValue(tree, arg, typeOfName);
    return LITERAL_TYPES[kind] ?? (type?.args ? `${type.name}<${type.args}>` : (type?.name ?? ''));
  });
}

export function rustGeneric(
  tree: SyntaxTree,
  item: Node,
  block: Node,
  parameters: Node[],
): Generic | undefined {
  const declared = typeParameters(tree, item);
  const args = parameters.filter(
    (each) => tree.type(each) === 'parameter' && tree.child(each, 'self') === NONE,
  );
  const anonymous = args.map((each) => tree.descendants(each, 'abstract_type').length);
  const own = [...declared, ...anonymous.flatMap((count) => Array<string>(count).fill('impl'))];
  // A trait's default method is compiled again for each type that implements it.
  const inherited = [...(tree.type(block) === 'trait_item' ? ['Self'] : []), ...typeParameters(tree, block)];
  if (own.length + inherited.length === 0) return undefined;
  const decidedBy = args.flatMap((each, place) =>
    anonymous[place] ||
    tree.descendants(each, 'type_identifier').some((name) => declared.includes(tree.text(name)))
      ? [place]
      : [],
  );
  return { own, inherited, decidedBy };
}

/** Without lifetimes, which cost no code. */
function typeParameters(tree: SyntaxTree, item: Node): string[] {
  return tree
    .children(tree.field(item, 'type_parameters'))
    .filter((each) => tree.type(each) === 'type_parameter' || tree.type(each) === 'const_parameter')
    .map((each) => tree.text(tree.field(each, 'name')));
}

/** Types, variants and constants start with a capital; functions do not. */
export function isLowerCase(name: string): boolean {
  const first = name.charCodeAt(0);
  return first < 65 || first > 90;
}
