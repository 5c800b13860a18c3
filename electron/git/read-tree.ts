import { formatCount } from '../../shared/describe.ts';
import { decodePath, splitFields } from './fields.ts';
import { GitError, streamGit } from './run-git.ts';

export interface TreeEntry {
  path: string;
  blob: string;
  kind: 'file' | 'symlink' | 'submodule';
  /** Null for a submodule, and in a difference of two trees. */
  bytes: number | null;
}

const MAX_FILES = 500_000;

const KINDS: Record<string, TreeEntry['kind']> = { '120000': 'symlink', '160000': 'submodule' };

export function kindOf(mode: string): TreeEntry['kind'] {
  return KINDS[mode] ?? 'file';
}

export function checkFileCount(count: number): void {
  if (count > MAX_FILES)
    throw new Error(`It has more than ${formatCount(MAX_FILES)} files, which is the limit for a member.`);
}

/** Every file of a commit, by path. */
export async function readTree(mirrorDir: string, commit: string): Promise<Map<string, TreeEntry>> {
  const entries = new Map<string, TreeEntry>();
  for await (const fields of splitFields(streamGit(mirrorDir, ['ls-tree', '-r', '-z', '--long', commit]))) {
    for (const field of fields) {
      const tab = field.indexOf('\t');
      const [mode = '', , blob = '', size] = field.toString('latin1', 0, tab).split(/ +/);
      if (size === 'BAD') throw new GitError(`missing blob ${blob}`);
      const path = decodePath(field.subarray(tab + 1));
      entries.set(path, {
        path,
        blob,
        kind: kindOf(mode),
        bytes: size === '-' ? null : Number(size),
      });
    }
    checkFileCount(entries.size);
  }
  return entries;
}
