import type { OfFile } from '../../facts/raw-tables.ts';
import type { Tokens } from '../../facts/source-facts.ts';
import { type Windows, indexWindows } from './windows.ts';

export interface Clone {
  /** Of the window that it grew from: the file that first has it, and how often it occurs. */
  origin: string;
  occurrences: number;
  tokens: number;
  /** `start` counts the tokens before it in its file. */
  places: { path: string; start: number; line: number; lines: number }[];
}

/** Some places of a listed run often agree on a few tokens more. Up to this many make no run of their own. */
const SLACK = 10;

/** An occurrence of a window, with the index and the bounds of its file. */
interface Seed {
  at: number;
  file: number;
  start: number;
  end: number;
}

function seedAt({ starts }: Windows, at: number): Seed {
  let [file, high] = [0, starts.length - 1];
  while (high - file > 1) {
    const middle = (file + high) >> 1;
    if ((starts[middle] as number) <= at) file = middle;
    else high = middle;
  }
  return { at, file, start: starts[file] as number, end: starts[file + 1] as number };
}

/**
 * Occurrences that overlap lie in one stretch that repeats itself, such as a table. Each stretch is one place, so a
 * table of n rows gives no n² matches. One that stands alone is its first half and its second.
 */
function placesAmong(occurrences: readonly number[], width: number): number[] {
  const apart = occurrences.filter((at, index) => at - (occurrences[index - 1] ?? -width) >= width);
  if (apart.length > 1) return apart;
  const [first = 0] = occurrences;
  const half = ((occurrences.at(-1) as number) + width - first) / 2;
  const second = occurrences.find((at) => at - first >= half) ?? first;
  return second - first >= width ? [first, second] : [];
}

/** How far all seeds agree before and from their positions, without leaving a file or running into each other. */
function extend(
  { tokens, kinds }: Windows,
  seeds: readonly Seed[],
  width: number,
): { before: number; after: number } {
  let [maxBefore, maxAfter, maxLength] = [Infinity, Infinity, Infinity];
  seeds.forEach(({ at, start, end }, index) => {
    maxBefore = Math.min(maxBefore, at - start);
    maxAfter = Math.min(maxAfter, end - at);
    maxLength = Math.min(maxLength, (seeds[index + 1]?.at ?? Infinity) - at);
  });
  const lead = (seeds[0] as Seed).at;
  const agree = (values: Int32Array, offset: number): boolean =>
    seeds.every(({ at }) => values[at + offset] === values[lead + offset]);

  const agreeOnWindow = (offset: number): boolean => kinds[lead + offset] !== 0 && agree(kinds, offset);

  // A whole window at a step while that holds, then token by token.
  let [before, after] = [0, width];
  maxBefore = Math.min(maxBefore, maxLength - after);
  while (before + width <= maxBefore && agreeOnWindow(-before - width)) before += width;
  while (before < maxBefore && agree(tokens, -before - 1)) before++;
  maxAfter = Math.min(maxAfter, maxLength - before);
  while (after + width <= maxAfter && agreeOnWindow(after)) after += width;
  while (after < maxAfter && agree(tokens, after)) after++;
  return { before, after };
}

/**
 * Grows each repeated window into the longest run that all its occurrences share, the most repeated first. A window
 * that lies in earlier runs wherever it occurs is passed over, so each position seeds at most one place.
 */
export function findClones(files: readonly OfFile<Tokens>[], minTokens: number, minLines: number): Clone[] {
  const windows = indexWindows(
    files.map(({ facts }) => facts.hashes),
    minTokens,
  );
  const { next, repeated } = windows;
  const covered = new Uint8Array(next.length);
  const clones: Clone[] = [];
  for (const { origin } of repeated.toSorted((a, b) => b.count - a.count || a.origin - b.origin)) {
    let unseen = origin;
    while (covered[unseen] && next[unseen]) unseen = next[unseen] as number;
    if (covered[unseen]) continue;

    const occurrences = [origin];
    for (let at = next[origin]; at; at = next[at]) occurrences.push(at);
    const seeds = placesAmong(occurrences, minTokens).map((at) => seedAt(windows, at));
    if (seeds.length === 0) continue;
    const { before, after } = extend(windows, seeds, minTokens);
    const places = seeds
      .map(({ at, file, start }) => {
        const { path, facts } = files[file] as OfFile<Tokens>;
        const line = facts.lines[at - start - before] as number;
        return {
          path,
          start: at - start - before,
          line,
          lines: (facts.lines[at - start + after - 1] as number) - line + 1,
        };
      })
      .filter(({ lines }) => lines >= minLines);

    const isListed = places.length > 1;
    if (isListed) {
      const { path } = files[seedAt(windows, origin).file] as OfFile<Tokens>;
      clones.push({ origin: path, occurrences: occurrences.length, tokens: before + after, places });
    }
    const slack = isListed ? SLACK : 0;
    seeds.forEach(({ at, start, end }, index) => {
      // Across the seams of copies that follow each other lies the same run, rotated.
      const touches = (other?: Seed): boolean =>
        other?.start === start && Math.abs(other.at - at) === before + after;
      const margin = touches(seeds[index - 1]) || touches(seeds[index + 1]) ? minTokens - 1 : slack;
      covered.fill(
        1,
        Math.max(start, at - before - margin),
        Math.min(end, at + after - minTokens + margin + 1),
      );
    });
    // The other windows of a stretch that repeats itself are this one, shifted.
    occurrences.forEach((at, index) => {
      const following = occurrences[index + 1] ?? Infinity;
      if (following - at < minTokens) covered.fill(1, at, following + 1);
    });
  }
  return clones;
}
