import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runGit } from './run-git.ts';

/** What `.gitattributes` says of a path; a key is absent where it says nothing. */
export interface Linguist {
  vendored?: boolean;
  generated?: boolean;
}

const ATTRIBUTES = ['vendored', 'generated'] as const;

/** Asks git itself, through an index that holds only the attribute files, so its patterns and macros all apply. */
export async function readLinguistAttributes(
  mirrorDir: string,
  attributeFiles: readonly { path: string; blob: string }[],
  paths: readonly string[],
): Promise<Map<string, Linguist>> {
  const found = new Map<string, Linguist>();
  if (attributeFiles.length === 0 || paths.length === 0) return found;
  const folder = await mkdtemp(join(tmpdir(), 'nornir-index-'));
  try {
    const indexFile = join(folder, 'index');
    await runGit(mirrorDir, ['update-index', '-z', '--index-info'], {
      indexFile,
      input: attributeFiles.map(({ path, blob }) => `100644 ${blob}\t${path}\0`).join(''),
    });
    const names = ATTRIBUTES.map((attribute) => `linguist-${attribute}`);
    const output = await runGit(mirrorDir, ['check-attr', '--cached', '--stdin', '-z', ...names], {
      indexFile,
      input: paths.map((path) => `${path}\0`).join(''),
    });
    // Path, attribute and value, for each attribute of each path.
    const fields = output.toString().split('\0');
    let at = 2;
    for (const path of paths) {
      for (const attribute of ATTRIBUTES) {
        const value = fields[at];
        at += 3;
        if (value === 'unspecified') continue;
        found.set(path, { ...found.get(path), [attribute]: value !== 'unset' && value !== 'false' });
      }
    }
    return found;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
