import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../git.ts';

/** A wider commit is a sweep, whatever its subject says. */
const MAX_FILES_OF_A_FIX = 30;

/** For each file that a fix changed, the commits that wrote the lines which it changed or removed. */
export type Blamed = Record<string, string[]>;

function blameFix(gitDir: string, fix: string): Blamed {
  const patch = git(gitDir, 'diff-tree', '-r', '-M', '-U0', '-z', '--raw', '-p', '--no-commit-id', fix);
  const [listing = '', ...patches] = patch.split(/(?:\0|^)diff --git /m);
  // eslint-disable-next-line no-control-regex -- git separates these fields with NUL
  const files = [...listing.matchAll(/:(\d+) \d+ \w+ \w+ ([A-Z])\d*\x00([^\x00]*)/g)];
  // A change of type is two patches, which would put the others out of step.
  if (files.length > MAX_FILES_OF_A_FIX || files.length !== patches.length) return {};

  const blamed: Blamed = {};
  files.forEach(([, mode = '', , path = ''], index) => {
    const ranges = [...(patches[index] ?? '').matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)]
      .filter(([, , count]) => count !== '0')
      .map(([, start, count = '1']) => `-L${start},+${count}`);
    if (ranges.length === 0 || !mode.startsWith('100')) return;
    const blame = git(gitDir, 'blame', '--incremental', ...ranges, `${fix}^`, '--', path);
    blamed[path] = [...new Set(blame.match(/^[0-9a-f]{40,64}(?= \d)/gm))];
  });
  return blamed;
}

/** A commit's id fixes its history, so an answer is kept for good. */
export function blameFixCached(gitDir: string, fix: string, cacheDir: string): Blamed {
  const file = join(cacheDir, `${fix}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as Blamed;
  const blamed = blameFix(gitDir, fix);
  mkdirSync(cacheDir, { recursive: true });
  writeFileSync(file, JSON.stringify(blamed));
  return blamed;
}
