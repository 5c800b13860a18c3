import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { languageOf } from '../../electron/languages/languages.ts';

/** Text by path. */
export type Sources = Record<string, string>;

export function readSources(root: string, folders: readonly string[]): Sources {
  const paths = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) => `${folder}/${path}`),
  );
  return Object.fromEntries(
    paths.filter(languageOf).map((path) => [path, readFileSync(join(root, path), 'utf8')]),
  );
}

export function writeSources(root: string, sources: Sources): string {
  for (const [path, text] of Object.entries(sources)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}
