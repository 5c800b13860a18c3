import { ANONYMOUS } from '../../facts/source-facts.ts';
import type { Collector, Extractor, Visitors } from '../base/collector.ts';
import { countConditions } from '../base/preprocessor.ts';
import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';
import { enterUncalled } from '../base/without-calls.ts';

const MAX_NAME_TOKENS = 12;

export const extractor: Extractor = {
  atoms: [
    'identifier',
    'field_identifier',
    'type_identifier',
    'namespace_identifier',
    'primitive_type',
  ].concat(['string_literal', 'raw_string_literal', 'char_literal']),
  branches: ['"if"', '"for"', '"while"', '"case"', '"catch"', '"?"'],
  importLists: ['using_declaration'],
  seesOtherFiles: () => false,
  visitors,
};

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const inner = (declarator: Node): Node => {
    const named = tree.field(declarator, 'declarator');
    const isWrapped = /^(reference|parenthesized|attributed)_declarator$/.test(tree.type(declarator));
    return isWrapped
      ? (tree.children(declarator).find((each) => !/^(ms_|attribute_)/.test(tree.type(each))) ?? NONE)
      : named;
  };
  const withoutArguments = (name: Node): Node =>
    tree.type(name).startsWith('template_') ? tree.field(name, 'name') : name;

  function classRound(member: Node): string | null {
    let list = tree.parent(member);
    while (tree.type(list) === 'template_declaration') list = tree.parent(list);
    if (tree.type(list) !== 'field_declaration_list') return null;
    let name = tree.field(tree.parent(list), 'name');
    while (tree.type(name) === 'qualified_identifier') name = tree.field(name, 'name');
    return tree.text(withoutArguments(name)) || ANONYMOUS;
  }

  function enter(node: Node, named: Node, name: string, owner: string | null, list: Node): undefined {
    const params =
      tree.tokenCount(list) === 3 && tree.text(list).includes('(void)') ? 0 : tree.children(list).length;
    countConditions(
      facts,
      enterUncalled(facts, node, named, { name, owner, params }),
      tree.text(tree.field(node, 'body')),
    );
  }

  function enterFunction(node: Node): undefined {
    let owner = classRound(node);
    // `= default` has no body, and in a function what looks like another is a macro with a block.
    if (
      tree.type(tree.children(node).at(-1) ?? NONE).endsWith('_clause') ||
      (facts.current && owner === null)
    )
      return;
    // The innermost list is the function's own: it may return a pointer to another.
    let [named, list] = [tree.field(node, 'declarator'), NONE];
    for (; tree.type(named).endsWith('_declarator'); named = inner(named))
      if (tree.type(named) === 'function_declarator') list = tree.field(named, 'parameters');
    for (; tree.type(named) === 'qualified_identifier'; named = tree.field(named, 'name'))
      owner = tree.text(withoutArguments(tree.field(named, 'scope'))) || owner;
    if (tree.type(named) === 'operator_cast') {
      list = tree.descendants(named, 'parameter_list')[0] ?? NONE;
      return enter(node, named, tree.text(named).replace(/\s*\(.*/s, ''), owner, list);
    }
    if (list === NONE) return;
    const name = tree.text(withoutArguments(named));
    // `TEST(Cache, Evicts) {` is known by its arguments.
    const isMacro = /^[A-Z][A-Z\d_]+$/.test(name) && owner === null && tree.field(node, 'type') === NONE;
    if (isMacro && tree.tokenCount(list) <= MAX_NAME_TOKENS)
      return enter(node, named, name + tree.text(list).replace(/\s+/g, ' '), null, NONE);
    enter(node, named, name || ANONYMOUS, owner, list);
  }

  return {
    function_definition: enterFunction,
    // In a function, a lambda is part of it.
    lambda_expression(node) {
      const holder = tree.parent(node);
      const named = tree.type(holder) === 'init_declarator' ? tree.field(holder, 'declarator') : NONE;
      const list = tree.field(tree.field(node, 'declarator'), 'parameters');
      if (!facts.current) enter(node, named, tree.text(named) || ANONYMOUS, null, list);
    },
    // Elsewhere `&&` makes a reference.
    binary_expression(node) {
      if (/^"(&&|\|\||and|or)"$/.test(tree.type(tree.next(tree.first(node))))) facts.branch();
    },
  };
}
