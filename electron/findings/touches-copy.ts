import { hashWindows } from '../lenses/duplicates/windows.ts';
import type { Difference, Side } from './difference.ts';

/** Past this many changed files it is hardly quicker than the lens. */
const MAX_FILES = 50;
const SIEVE_BITS = 20;

/**
 * Whether a run of `width` tokens has become more or less frequent in product code, and stands twice on either side.
 * Most changes touch no such run, and this is far quicker than finding all the copies.
 */
export function touchesCopy({ before, after }: Difference, width: number): boolean {
  if (before.paths.size + after.paths.size > 2 * MAX_FILES) return true;
  const runsIn = ({ tree }: Side, path: string): Int32Array => {
    const tokens = tree.sources.get(path)?.tokens?.hashes;
    if (!tokens || tokens.length < width || !tree.isProduct(path)) return new Int32Array();
    const runs = new Int32Array(tokens.length - width + 1);
    hashWindows(new Int32Array(tokens.buffer, tokens.byteOffset), 0, tokens.length, width, runs);
    return runs;
  };
  const [was, is] = [before, after].map((side) => {
    const counts = new Map<number, number>();
    for (const path of side.paths)
      for (const run of runsIn(side, path)) counts.set(run, (counts.get(run) ?? 0) + 1);
    return counts;
  }) as [Map<number, number>, Map<number, number>];
  const changed = new Set([...was.keys(), ...is.keys()].filter((run) => was.get(run) !== is.get(run)));
  if (changed.size === 0) return false;
  if (changed.values().some((run) => Math.max(was.get(run) ?? 0, is.get(run) ?? 0) > 1)) return true;

  const sieve = new Uint8Array(2 ** SIEVE_BITS);
  for (const run of changed) sieve[run >>> (32 - SIEVE_BITS)] = 1;
  return after.tree.tables.tokens.some(
    ({ path }) => !after.paths.has(path) && hasAny(runsIn(after, path), sieve, changed),
  );
}

function hasAny(runs: Int32Array, sieve: Uint8Array, wanted: ReadonlySet<number>): boolean {
  for (let at = 0, run; (run = runs[at]) !== undefined; at++)
    if (sieve[run >>> (32 - SIEVE_BITS)] && wanted.has(run)) return true;
  return false;
}
