import type { OfFile } from '../../facts/raw-tables.ts';
import type { Tokens } from '../../facts/source-facts.ts';
import type { Clone } from './clones.ts';
import { hashWindows } from './windows.ts';

type Files = readonly OfFile<Tokens>[];

/** A run of tokens of one file. */
interface Stretch {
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
const FILTER_BITS = 16;
/** With more, the filter lets most windows through. */
const MAX_EDITED_TOKENS = 20_000;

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
    if (old !== now) edits.set(path, editBetween(old, now));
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
function editBetween(old: Tokens, now: Tokens): Edit {
  const lines = (now.lines.at(-1) ?? 0) - (old.lines.at(-1) ?? 0);
  const isSame = (a: number, b: number, moved: number): boolean =>
    old.hashes[a] === now.hashes[b] && (old.lines[a] as number) + moved === now.lines[b];
  let [from, oldTo, nowTo] = [0, old.hashes.length, now.hashes.length];
  while (from < Math.min(oldTo, nowTo) && isSame(from, from, 0)) from++;
  while (from < Math.min(oldTo, nowTo) && isSame(oldTo - 1, nowTo - 1, lines))
    [oldTo, nowTo] = [oldTo - 1, nowTo - 1];
  return {
    before: { tokens: old.hashes, from, to: oldTo },
    after: { tokens: now.hashes, from, to: nowTo },
    lines,
  };
}

/** Whether a window that overlaps one of the stretches, or ends or starts right beside it, stands elsewhere too. */
function touchesRepeat(stretches: readonly Stretch[], files: Files, width: number): boolean {
  if (stretches.reduce((sum, { from, to }) => sum + to - from + width, 0) > MAX_EDITED_TOKENS) return true;
  const hashes = new Int32Array(files.reduce((most, { facts }) => Math.max(most, facts.hashes.length), 0));
  const filter = new Uint8Array(2 ** FILTER_BITS);
  const wanted = new Map<number, { tokens: Uint32Array; at: number }[]>();
  for (const { tokens, from, to } of stretches) {
    const [start, end] = [Math.max(0, from - width), Math.min(tokens.length, to + width)];
    hashWindows(tokens, start, end, width, hashes);
    for (let at = start; at + width <= end; at++) {
      const hash = hashes[at] as number;
      filter[hash >>> (32 - FILTER_BITS)] = 1;
      wanted.set(hash, [...(wanted.get(hash) ?? []), { tokens, at }]);
    }
  }

  const isElsewhere = (tokens: Uint32Array, at: number): boolean =>
    (wanted.get(hashes[at] as number) ?? []).some(
      (own) =>
        (own.tokens !== tokens || own.at !== at) &&
        tokens.subarray(at, at + width).every((token, offset) => token === own.tokens[own.at + offset]),
    );
  for (const { facts } of wanted.size === 0 ? [] : files) {
    const tokens = facts.hashes;
    hashWindows(tokens, 0, tokens.length, width, hashes);
    for (let at = 0, last = tokens.length - width; at <= last; at++)
      if (filter[(hashes[at] as number) >>> (32 - FILTER_BITS)] === 1 && isElsewhere(tokens, at)) return true;
  }
  return false;
}
