import type { Folder } from '../../shared/contract/coderoom.ts';
import { formatCount } from '../../shared/describe.ts';

export interface TreeRow {
  /** `rest` stands for the entries of a folder too large to list whole. */
  kind: 'member' | 'folder' | 'file' | 'rest';
  repo: string;
  path: string;
  name: string;
  depth: number;
  open: boolean;
  skipped: string | null;
}

/** A member's name holds no slash, so this names one folder. */
export const folderKey = (repo: string, path: string): string => `${repo}/${path}`;

/** The folders that must be open for a path to be seen, from the member's top level down. */
export function foldersAbove(repo: string, path: string): string[] {
  return [
    folderKey(repo, ''),
    ...[...path.matchAll(/\//g)].map(({ index }) => folderKey(repo, path.slice(0, index + 1))),
  ];
}

/** The rows in view of a tree whose roots are the members. */
export function treeRows(
  members: readonly string[],
  open: ReadonlySet<string>,
  folders: readonly Folder[],
): TreeRow[] {
  const listed = new Map(folders.map((folder) => [folderKey(folder.repo, folder.path), folder]));
  const rows: TreeRow[] = [];
  function add(row: Omit<TreeRow, 'open'>): void {
    const { repo, path, depth } = row;
    const isOpen = row.kind !== 'file' && open.has(folderKey(repo, path));
    rows.push({ ...row, open: isOpen });
    const folder = isOpen ? listed.get(folderKey(repo, path)) : undefined;
    if (folder === undefined) return;
    for (const { name, skipped } of folder.entries) {
      const kind = name.endsWith('/') ? 'folder' : 'file';
      add({ kind, repo, path: path + name, name: name.replace(/\/$/, ''), depth: depth + 1, skipped });
    }
    const rest = folder.total - folder.entries.length;
    const name = folder.total === 0 ? 'No files published' : `${formatCount(rest)} more: use the search`;
    if (rest > 0 || folder.total === 0)
      rows.push({ kind: 'rest', repo, path, name, depth: depth + 1, open: false, skipped: null });
  }
  for (const repo of members) add({ kind: 'member', repo, path: '', name: repo, depth: 0, skipped: null });
  return rows;
}
