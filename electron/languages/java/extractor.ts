import { ANONYMOUS, type Import } from '../../facts/source-facts.ts';
import type { Collector, Extractor, Visitors } from '../base/collector.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { enterUncalled } from '../base/without-calls.ts';

const TYPES = ['class', 'interface', 'enum', 'record', 'annotation_type'].map(
  (kind) => `${kind}_declaration`,
);
const CAPITAL = /^\p{Lu}/u;
/** A package, and then a type. */
const QUALIFIED = /^(\p{Ll}[\w$]*\.)+\p{Lu}[\w$]*$/u;
const MAX_NAME_TOKENS = 40;

export const extractor: Extractor = {
  atoms: ['identifier', 'type_identifier', 'string_literal', 'character_literal'],
  branches: ['"if"', '"for"', '"while"', '"case"', '"catch"', 'ternary_expression', '"&&"', '"||"'],
  importLists: ['package_declaration', 'import_declaration'],
  seesOtherFiles: () => false,
  visitors,
};

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const own: Import = { specifier: '', line: 1, kind: 'own types', names: [] };
  /** The simple names that the file declares or imports one by one. */
  const bound = new Set<string>();
  /** The line on which each other type is first named. */
  const named = new Map<string, number>();
  const dotted = (node: Node): string => tree.text(node).replace(/\s+/g, '');

  facts.atEnd(() => {
    facts.imports.push(own);
    for (const [specifier, line] of named)
      if (!bound.has(specifier))
        facts.imports.push({ specifier, line, kind: specifier.includes('.') ? 'static' : 'type', names: [] });
  });

  function ownerOf(member: Node): string | null {
    let body = tree.parent(member);
    while (body !== NONE && !tree.type(body).endsWith('_body')) body = tree.parent(body);
    const type = tree.parent(body);
    const isAnonymous = tree.type(type) === 'object_creation_expression';
    const name = isAnonymous
      ? (tree.descendants(tree.field(type, 'type'), 'type_identifier')[0] ?? NONE)
      : tree.field(type, 'name');
    return tree.text(name) || null;
  }

  function enter(node: Node, name: string, at: Node): undefined {
    const parameters = tree.field(node, 'parameters');
    const params = tree.type(parameters) === 'identifier' ? 1 : tree.children(parameters).length;
    enterUncalled(facts, node, at, { name, owner: ownerOf(node), params });
  }

  function enterMethod(node: Node): undefined {
    const name = tree.field(node, 'name');
    if (tree.field(node, 'body') !== NONE) enter(node, tree.text(name), name);
  }

  function declareType(node: Node): undefined {
    const name = tree.text(tree.field(node, 'name'));
    bound.add(name);
    if (tree.parent(node) === 0) own.names.push(name);
  }

  function noteName(node: Node, name: string): void {
    if (!named.has(name)) named.set(name, facts.line(node));
  }

  function noteQualified(node: Node): undefined {
    if (tree.tokenCount(node) <= MAX_NAME_TOKENS && QUALIFIED.test(dotted(node)))
      noteName(node, dotted(node));
  }

  function noteSimple(node: Node): undefined {
    if (CAPITAL.test(tree.text(node)) && tree.type(tree.previous(node)) !== '"."')
      noteName(node, tree.text(node));
  }

  return {
    ...Object.fromEntries(TYPES.map((type) => [type, declareType])),
    type_parameter: (node) => void bound.add(tree.text(tree.child(node, 'type_identifier'))),
    method_declaration: enterMethod,
    constructor_declaration: enterMethod,
    compact_constructor_declaration: enterMethod,
    static_initializer: (node) => enter(node, 'static', NONE),
    // In a method, a lambda is part of it.
    lambda_expression(node) {
      const holder = tree.parent(node);
      const name = tree.type(holder) === 'variable_declarator' ? tree.field(holder, 'name') : NONE;
      if (!facts.current) enter(node, tree.text(name) || ANONYMOUS, name);
    },
    package_declaration(node) {
      own.specifier = dotted(tree.children(node).at(-1) ?? NONE);
      return tree.after(node);
    },
    import_declaration(node) {
      const specifier = dotted(tree.children(node)[0] ?? NONE);
      const isWildcard = tree.child(node, 'asterisk') !== NONE;
      if (!isWildcard) bound.add(specifier.slice(specifier.lastIndexOf('.') + 1));
      facts.imports.push({
        specifier,
        line: facts.line(node),
        kind: 'static',
        names: isWildcard ? ['*'] : [],
      });
      return tree.after(node);
    },
    scoped_type_identifier: noteQualified,
    scoped_identifier: noteQualified,
    field_access: noteQualified,
    type_identifier: noteSimple,
    // Outside a type's place, a type is named before a member, as an annotation, or as a record's pattern.
    identifier(node) {
      const isType = /^"(\.|::)"$|^record_pattern_body$/.test(tree.type(tree.next(node)));
      if (isType || tree.type(tree.parent(node)).endsWith('annotation')) noteSimple(node);
    },
  };
}
