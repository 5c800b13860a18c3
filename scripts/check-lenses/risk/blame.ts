import { git } from '../git.ts';

/** A wider commit is a sweep, whatever its subject says. */
const MAX_FILES_OF_A_FIX = 30;

/** For each file that a fix changed, the commits that wrote the lines which it changed or removed. */
export type Blamed = Record<string, string[]>;

export function blameFix(gitDir: string, fix: string): Blamed {
  const patch = git(gitDir, 'diff-tree', '-r', '-M', '-U0', '-z', '--raw', '-p', '--no-commit-id', fix);
  const [listing = '', ...patches] = patch.split(/(?:\0|^)diff --git /m);
  const files = [...listing.matchAll(/:(\d+) \d+ \w+ \w+ ([A-Z])\d*\0([^\0]*)/g)];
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
