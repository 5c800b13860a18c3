const MULTIPLIER = 0x01000193;
const SCRAMBLER = 0x9e3779b1;

/** The files' tokens end to end. A window is the `width` tokens from one position, all of one file. */
export interface Windows {
  tokens: Uint32Array;
  /** Where each file starts, and last where they all end. */
  starts: number[];
  /** For each window, the first position of an equal one. */
  first: Int32Array;
  /** At the first position of a window, how many equal ones follow. */
  repeats: Int32Array;
  /** For each window, the position of the next equal one; 0 if there is none. */
  next: Int32Array;
}

/** One pass with a rolling hash. Equal hashes are confirmed token by token. */
export function indexWindows(files: readonly Uint32Array[], width: number): Windows {
  const starts = [0];
  let size = 0;
  for (const file of files) starts.push((size += file.length));
  const tokens = new Uint32Array(size);
  files.forEach((file, index) => tokens.set(file, starts[index]));
  const first = new Int32Array(size);
  const repeats = new Int32Array(size);
  const next = new Int32Array(size);

  // Open addressing. A slot is a pair: a window's hash, and its latest position plus one.
  const bits = Math.ceil(Math.log2(size * 1.25 + 2));
  const slots = new Int32Array(2 << bits);
  const mask = slots.length - 1;
  let outgoingWeight = 1;
  for (let i = 0; i < Math.min(width, size); i++) outgoingWeight = Math.imul(outgoingWeight, MULTIPLIER);

  function areEqual(a: number, b: number, from: number): boolean {
    for (let i = from; i < width; i++) if (tokens[a + i] !== tokens[b + i]) return false;
    return true;
  }

  function indexFile(start: number, end: number): void {
    let hash = 0;
    let matched = -2;
    for (let last = start; last < end; last++) {
      const at = last - width + 1;
      hash = (Math.imul(hash, MULTIPLIER) + (tokens[last] as number)) | 0;
      if (at < start) continue;
      if (at > start) hash = (hash - Math.imul(tokens[at - 1] as number, outgoingWeight)) | 0;

      let slot = (Math.imul(hash, SCRAMBLER) >>> (32 - bits)) << 1;
      let latest = (slots[slot + 1] as number) - 1;
      // Within a copy, the step before has compared all but the last token.
      while (
        latest >= 0 &&
        !(slots[slot] === hash && areEqual(latest, at, latest === matched + 1 ? width - 1 : 0))
      ) {
        slot = (slot + 2) & mask;
        latest = (slots[slot + 1] as number) - 1;
      }
      slots[slot] = hash;
      slots[slot + 1] = at + 1;
      matched = latest < 0 ? -2 : latest;
      const origin = latest < 0 ? at : (first[latest] as number);
      first[at] = origin;
      if (latest < 0) continue;
      next[latest] = at;
      repeats[origin] = (repeats[origin] as number) + 1;
    }
  }

  files.forEach((_, index) => indexFile(starts[index] as number, starts[index + 1] as number));
  return { tokens, starts, first, repeats, next };
}
