import type { Collector, Visitors } from '../base/collector.ts';
import type { Node, SyntaxTree } from '../base/syntax-tree.ts';
import { attributeAfter, referInAttribute } from './attributes.ts';
import type { Contexts } from './contexts.ts';
import { isLowerCase } from './types.ts';

/** Macros such as `cfg_rt! { ... }` and the arms of `cfg_if!` wrap ordinary items. */
export function holdsCode(tree: SyntaxTree, node: Node, text: string): 'no' | 'maybe' | 'certain' {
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

/** Calls and definitions of macros. */
export function macroVisitors(tree: SyntaxTree, facts: Collector, contexts: Contexts): Visitors {
  /** The tokens of the longest rule of each macro defined so far. */
  const macroSizes = new Map<string, number>();

  return {
    macro_invocation(node) {
      const isDecorated = contexts.at(node).isDecorated || !/^(cfg_|feature$)/.test(macroName(tree, node));
      contexts.enter(node, {
        isDecorated,
        place: contexts.at(node).place === 'body' ? 'body' : 'macro among items',
      });
      contexts.macroEnd = Math.max(contexts.macroEnd, tree.after(node));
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
      for (const each of tree.descendants(node, '"#"'))
        referInAttribute(tree, facts, attributeAfter(tree, each));
      return tree.after(node);
    },
  };
}
