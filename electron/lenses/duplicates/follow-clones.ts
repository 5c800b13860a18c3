import type { OfFile } from '../../facts/raw-tables.ts';
import type { Tokens } from '../../facts/source-facts.ts';
import type { Clone } from './clones.ts';

type Files = readonly OfFile<Tokens>[];

/** A run of tokens of one file. */
interface Stretch {
  path: string;
  tokens: Uint32Array;
  from: number;
  to: number;
}

/** What was replaced in a file, and by how many lines that moved the rest. */
interface Edit {
  before: Stretch;
  after: Stretch;
  lines: number;
}

const NO_TOKENS: Tokens = { hashes: new Uint32Array(), lines: new Uint32Array() };
/** Past either of these, a whole search is as quick. */
const MAX_EDITED_TOKENS = 20_000;
const MAX_COMPARISONS = 100_000;

/**
 * The clones of `after`, given those of `before`, if no edit between the two touches a window that repeats: every clone
 * is then as it was, but for its lines. Null otherwise.
 */
export function followClones(
  clones: readonly Clone[],
  before: Files,
  after: Files,
  width: number,
): Clone[] | null {
  const [was, is] = [before, after].map((files) => new Map(files.map(({ path, facts }) => [path, facts])));
  const edits = new Map<string, Edit>();
  for (const path of new Set([...before, ...after].map((file) => file.path))) {
    const [old = NO_TOKENS, now = NO_TOKENS] = [was?.get(path), is?.get(path)];
    if (old !== now) edits.set(path, editBetween(path, old, now));
  }
  const edited = (side: 'before' | 'after'): Stretch[] => Array.from(edits.values(), (edit) => edit[side]);
  if (touchesRepeat(edited('before'), before, width) || touchesRepeat(edited('after'), after, width))
    return null;

  return clones.map((clone) => {
    if (!clone.places.some(({ path }) => edits.has(path))) return clone;
    const places = clone.places.map((place) => {
      const edit = edits.get(place.path);
      if (edit === undefined || place.start < edit.before.to) return place;
      return { ...place, start: place.start + edit.after.to - edit.before.to, line: place.line + edit.lines };
    });
    return { ...clone, places };
  });
}

/** Before the edit the tokens and their lines are the same. After it the tokens are, and their lines all moved alike. */
function editBetween(path: string, old: Tokens, now: Tokens): Edit {
  const lines = (now.lines.at(-1) ?? 0) - (old.lines.at(-1) ?? 0);
  const isSame = (a: number, b: number, moved: number): boolean =>
    old.hashes[a] === now.hashes[b] && (old.lines[a] as number) + moved === now.lines[b];
  let [from, oldTo, nowTo] = [0, old.hashes.length, now.hashes.length];
  while (from < Math.min(oldTo, nowTo) && isSame(from, from, 0)) from++;
  while (from < Math.min(oldTo, nowTo) && isSame(oldTo - 1, nowTo - 1, lines))
    [oldTo, nowTo] = [oldTo - 1, nowTo - 1];
  return {
    before: { path, tokens: old.hashes, from, to: oldTo },
    after: { path, tokens: now.hashes, from, to: nowTo },
    lines,
  };
}

/**
 * Whether a window that overlaps one of the stretches, or ends or starts right beside it, stands elsewhere too. The files
 * are only sampled: short runs of their tokens, so close together that each window holds one of them whole.
 */
function touchesRepeat(stretches: readonly Stretch[], files: Files, width: number): boolean {
  if (stretches.reduce((sum, { from, to }) => sum + to - from + width, 0) > MAX_EDITED_TOKENS) return true;
  const length = Math.ceil(width / 4);
  const wanted = new Map<number, { within: Stretch; at: number }[]>();
  for (const { path, tokens, from, to } of stretches) {
    const within = { path, tokens, from: Math.max(0, from - width), to: Math.min(tokens.length, to + width) };
    for (let at = within.from; at + length <= within.to; at++) {
      const hash = hashOf(tokens, at, length);
      if (!wanted.get(hash)?.push({ within, at })) wanted.set(hash, [{ within, at }]);
    }
  }

  let comparisons = 0;
  for (const { path, facts } of wanted.size === 0 ? [] : files) {
    const tokens = facts.hashes;
    for (let at = 0; at + length <= tokens.length; at += width - length + 1) {
      for (const own of wanted.get(hashOf(tokens, at, length)) ?? []) {
        if (own.within.path === path && own.at === at) continue;
        if (++comparisons > MAX_COMPARISONS || agreement(own.within, own.at, tokens, at) >= width)
          return true;
      }
    }
  }
  return false;
}

/** 31 bits, which a map takes as they are. */
function hashOf(tokens: Uint32Array, from: number, length: number): number {
  let hash = 0;
  for (let at = from; at < from + length; at++) hash = (Math.imul(hash, 31) + (tokens[at] as number)) | 0;
  return hash >> 1;
}

/** How many tokens in a row the stretch, round `at`, shares with `other` round `otherAt`. */
function agreement({ tokens, from, to }: Stretch, at: number, other: Uint32Array, otherAt: number): number {
  let [start, end] = [at, at];
  while (end < to && tokens[end] === other[end - at + otherAt]) end++;
  while (start > from && tokens[start - 1] === other[start - 1 - at + otherAt]) start--;
  return end - start;
}
