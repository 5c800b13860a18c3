import { NONE, type Node, type SyntaxTree } from '../base/syntax-tree.ts';

export const STANDARD_CRATES = ['std', 'core', 'alloc'];

/** Each import repeats its prefix, so without a limit a small file could give huge facts. */
export const MAX_PATH_SEGMENTS = 32;

interface UseLeaf {
  path: string[];
  alias?: string;
  isGlob: boolean;
}

/** Flattens `a::{self, b as c, d::*}`. */
export function useLeaves(tree: SyntaxTree, root: Node): UseLeaf[] {
  const segments = (path: Node): string[] =>
    tree
      .descendants(path, 'identifier', 'crate', 'self', 'super')
      .map((segment) => tree.text(segment).replace(/^r#/, ''));
  const leaves: UseLeaf[] = [];
  const pending = root === NONE ? [] : [{ node: root, prefix: [] as string[] }];
  for (let item = pending.pop(); item; item = pending.pop()) {
    const { node, prefix } = item;
    const type = tree.type(node);
    if (prefix.length > MAX_PATH_SEGMENTS) continue;
    if (type === 'use_list')
      for (const child of tree.children(node).reverse()) pending.push({ node: child, prefix });
    else if (type === 'scoped_use_list')
      pending.push({
        node: tree.field(node, 'list'),
        prefix: [...prefix, ...segments(tree.field(node, 'path'))],
      });
    else {
      const isRenamed = type === 'use_as_clause';
      const path = [...prefix, ...segments(isRenamed ? tree.field(node, 'path') : node)];
      if (path.length > 1 && path.at(-1) === 'self') path.pop();
      const alias = isRenamed ? tree.text(tree.field(node, 'alias')) : undefined;
      if (path.length > 0) leaves.push({ path, alias, isGlob: type === 'use_wildcard' });
    }
  }
  return leaves;
}
