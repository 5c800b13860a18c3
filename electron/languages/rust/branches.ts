import type { Collector, Visitors } from '../base/collector.ts';
import type { Node, SyntaxTree } from '../base/syntax-tree.ts';

/** The branches that the type of a node alone does not show. */
export function branchVisitors(tree: SyntaxTree, facts: Collector): Visitors {
  function shortCircuit(node: Node): undefined {
    const parent = tree.type(tree.parent(node));
    if (parent === 'binary_expression' || parent === 'let_chain') facts.branch();
    else if (parent === 'token_tree' && endsOperand(tree, tree.previous(node))) facts.branch();
  }

  return {
    match_block: (node) =>
      void facts.branch(
        Math.max(0, tree.children(node).filter((arm) => tree.type(arm) === 'match_arm').length - 1),
      ),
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
