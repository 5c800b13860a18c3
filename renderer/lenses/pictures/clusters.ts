import type { Row } from '../../../shared/contract/lenses.ts';

export interface FileNode {
  repo: string;
  path: string;
  cluster: number;
}

export interface Clusters {
  /** A member's files stand together, and so do a cluster's, so that no arc crosses another cluster's. */
  nodes: FileNode[];
  links: { a: FileNode; b: FileNode; row: Row }[];
}

/** The graph of change_coupling's pairs, taken in order for as long as their files number at most `maxNodes`. */
export function clusterPairs(rows: readonly Row[], maxNodes: number): Clusters {
  const files = new Map<string, FileNode>();
  const links: Clusters['links'] = [];
  const keyOf = ({ repo, path }: FileNode): string => `${repo}/${path}`;
  for (const row of rows) {
    const [a, b] = [row.path_a, row.path_b].map((path) => {
      const node = { repo: String(row.repo), path: String(path), cluster: -1 };
      return files.get(keyOf(node)) ?? node;
    }) as [FileNode, FileNode];
    if (files.size + [a, b].filter((node) => !files.has(keyOf(node))).length > maxNodes) continue;
    files.set(keyOf(a), a).set(keyOf(b), b);
    links.push({ a, b, row });
  }

  const nodes: FileNode[] = [];
  function visit(node: FileNode, cluster: number): void {
    if (node.cluster !== -1) return;
    node.cluster = cluster;
    nodes.push(node);
    for (const { a, b } of links) if (a === node || b === node) visit(a === node ? b : a, cluster);
  }
  const byMember = Map.groupBy(files.values(), ({ repo }) => repo);
  for (const node of [...byMember.values()].flat()) visit(node, (nodes.at(-1)?.cluster ?? -1) + 1);
  return { nodes, links };
}
