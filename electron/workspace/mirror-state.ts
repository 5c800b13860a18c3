import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';

const mirror = z.object({
  /** Null for a source with no commits. */
  head: z
    .string()
    .regex(/^[\da-f]{40,64}$/)
    .nullable(),
  branch: z.string().nullable(),
  /** A digest of the commits at which a shallow mirror's history is cut. */
  boundary: z.string().nullable(),
});
export type Mirror = z.infer<typeof mirror>;

// Written last in a fetch, so it only ever names a head whose objects are all there.
const STATE_FILE = 'nornir-mirror.json';

export function mirrorDir(dataDir: string, repo: string): string {
  return join(dataDir, 'git', repo);
}

/** Sources are asked for their heads from here. It lies beside the mirrors, so that the same `includeIf` applies. */
export function emptyRepositoryDir(dataDir: string): string {
  return mirrorDir(dataDir, '.empty');
}

/** Null if it was never fetched, or cannot be trusted: the next fetch then starts from nothing. */
export async function readMirror(dir: string): Promise<Mirror | null> {
  try {
    return mirror.parse(JSON.parse(await readFile(join(dir, STATE_FILE), 'utf8')));
  } catch {
    return null;
  }
}

export async function writeMirror(dir: string, state: Mirror): Promise<void> {
  const file = join(dir, STATE_FILE);
  await writeFile(`${file}.new`, JSON.stringify(state));
  await rename(`${file}.new`, file);
}

/** For whoever finds the mirror damaged: its next fetch sets it aside. */
export function distrustMirror(dir: string): Promise<void> {
  return rm(join(dir, STATE_FILE), { force: true });
}

/** The commits whose parents a shallow mirror lacks. */
export async function readBoundary(dir: string): Promise<string[]> {
  const list = await readFile(join(dir, 'shallow'), 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return '';
  });
  return (list.match(/\w+/g) ?? []).sort();
}
