const MULTIPLIER = 0x01000193;
const SCRAMBLER = 0x9e3779b1 | 0;

/** The files' tokens end to end. A window is the `width` tokens from one position, all of one file. */
export interface Windows {
  tokens: Int32Array;
  /** Where each file starts, and last where they all end. */
  starts: number[];
  /** For each window, the position of the next equal one; 0 if there is none. */
  next: Int32Array;
  /** For each window that repeats, the number of its kind, from 1; else 0. */
  kinds: Int32Array;
  /** By kind less one: its first position, and how often it occurs. */
  repeated: { origin: number; count: number }[];
}

/** Writes the rolling hash of each window of one file. It is odd, so that 0 can mean no window. */
export function hashWindows(
  tokens: Int32Array,
  start: number,
  end: number,
  width: number,
  hashes: Int32Array,
): void {
  if (end - start < width) return;
  let hash = 0;
  let outgoingWeight = 1;
  for (let at = start; at < start + width - 1; at++) {
    hash = (Math.imul(hash, MULTIPLIER) + (tokens[at] as number)) | 0;
    outgoingWeight = Math.imul(outgoingWeight, MULTIPLIER);
  }
  for (let at = start; at + width <= end; at++) {
    hash = (Math.imul(hash, MULTIPLIER) + (tokens[at + width - 1] as number)) | 0;
    hashes[at] = Math.imul(hash, SCRAMBLER) | 1;
    hash = (hash - Math.imul(tokens[at] as number, outgoingWeight)) | 0;
  }
}

/**
 * Most windows occur once, and a table of them all would miss the processor's cache at every step. This keeps two bits
 * a bucket, "seen" and "seen again", and clears each hash that is alone in its bucket. It returns how many are left.
 */
function sieve(hashes: Int32Array): number {
  const shift = Math.max(2, Math.clz32(hashes.length + 1) - 2);
  const marks = new Uint8Array(1 << (30 - shift));
  for (let at = 0; at < hashes.length; at++) {
    const bucket = (hashes[at] as number) >>> shift;
    const seen = 1 << ((bucket & 3) << 1);
    const before = marks[bucket >> 2] as number;
    marks[bucket >> 2] = before | seen | ((before & seen) << 1);
  }
  let left = 0;
  for (let at = 0; at < hashes.length; at++) {
    const hash = hashes[at] as number;
    const bucket = hash >>> shift;
    const isKept = ((marks[bucket >> 2] as number) >> (((bucket & 3) << 1) + 1)) & hash & 1;
    hashes[at] = hash & -isKept;
    left += isKept;
  }
  return left;
}

function areEqual(tokens: Int32Array, a: number, b: number, from: number, to: number): boolean {
  for (let i = from; i < to; i++) if (tokens[a + i] !== tokens[b + i]) return false;
  return true;
}

/** Links equal windows, and turns each hash in `kinds` into its kind. Equal hashes are confirmed token by token. */
function link({ tokens, next, kinds, repeated }: Windows, width: number, count: number): void {
  // Open addressing. A slot is a pair: a window's hash, and its latest position.
  const shift = Math.clz32(count + (count >> 2) + 1);
  const slots = new Int32Array(2 << (32 - shift));
  let matched = -2;
  for (let at = 0; at < kinds.length; at++) {
    const hash = kinds[at] as number;
    const expected = matched + 1;
    matched = -2;
    if (hash === 0) continue;
    let slot = (hash >>> shift) << 1;
    for (; slots[slot] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const earlier = slots[slot + 1] as number;
      // Within a copy, the step before has compared all but the last token.
      if (slots[slot] !== hash || !areEqual(tokens, earlier, at, earlier === expected ? width - 1 : 0, width))
        continue;
      matched = earlier;
      break;
    }
    slots[slot] = hash;
    slots[slot + 1] = at;
    kinds[at] = 0;
    if (matched < 0) continue;
    next[matched] = at;
    const kind = (kinds[matched] ||= repeated.push({ origin: matched, count: 1 }));
    kinds[at] = kind;
    (repeated[kind - 1] as Windows['repeated'][number]).count++;
  }
}

export function indexWindows(files: readonly Uint32Array[], width: number): Windows {
  const size = files.reduce((sum, file) => sum + file.length, 0);
  const column = (): Int32Array => new Int32Array(size);
  const windows: Windows = { tokens: column(), starts: [0], next: column(), kinds: column(), repeated: [] };
  let start = 0;
  for (const file of files) {
    windows.tokens.set(file, start);
    hashWindows(windows.tokens, start, start + file.length, width, windows.kinds);
    windows.starts.push((start += file.length));
  }
  link(windows, width, sieve(windows.kinds));
  return windows;
}
