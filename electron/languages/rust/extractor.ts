import type { Collector, Extractor, Visitors } from '../base/collector.ts';
import type { SyntaxTree } from '../base/syntax-tree.ts';
import { branchVisitors } from './branches.ts';
import { Contexts, contextVisitors } from './contexts.ts';
import { functionVisitors } from './functions.ts';
import { holdsCode, macroVisitors } from './macros.ts';
import { nameVisitors } from './names.ts';
import { referenceVisitors } from './references.ts';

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

function visitors(tree: SyntaxTree, facts: Collector): Visitors {
  const contexts = new Contexts(tree);
  return {
    ...contextVisitors(tree, facts, contexts),
    ...nameVisitors(tree, facts, contexts),
    ...functionVisitors(tree, facts, contexts),
    ...macroVisitors(tree, facts, contexts),
    ...referenceVisitors(tree, facts, contexts),
    ...branchVisitors(tree, facts),
  };
}
