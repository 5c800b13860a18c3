/** How much two things must have in common to be one thing, moved: under its name, and under another. */
const LEAST_SHARE = { sameName: 0.4, otherName: 0.7 };
/** Past this many comparisons, only what moved unchanged is paired. */
const MAX_COMPARISONS = 250_000;

/** A file or a function that one side of a difference has, and the other seems to lack. */
export interface Stray<T> {
  item: T;
  name: string;
  tokens: Uint32Array;
}

/** Pairs what left with what came: first those with the same tokens, then the most alike. Each is paired once. */
export function pairUp<T>(left: readonly Stray<T>[], came: readonly Stray<T>[]): [before: T, after: T][] {
  if (left.length === 0 || came.length === 0) return [];
  const pairs: [T, T][] = [];
  const taken = new Set<Stray<T>>();
  const pair = (before: Stray<T>, after: Stray<T> | undefined): void => {
    if (!after || taken.has(before) || taken.has(after)) return;
    taken.add(before).add(after);
    pairs.push([before.item, after.item]);
  };
  const free = (strays: readonly Stray<T>[]): Stray<T>[] => strays.filter((each) => !taken.has(each));

  const byContent = ({ tokens }: Stray<T>): string => `${tokens.length} ${hashOf(tokens)}`;
  for (const keyOf of [(each: Stray<T>): string => `${byContent(each)} ${each.name}`, byContent]) {
    const waiting = Map.groupBy(free(came).reverse(), keyOf);
    for (const before of free(left)) pair(before, waiting.get(keyOf(before))?.pop());
  }

  const [befores, afters] = [free(left), free(came)];
  if (befores.length * afters.length > MAX_COMPARISONS) return pairs;
  const shingles = afters.map(({ tokens }) => shinglesOf(tokens));
  const alike = befores.flatMap((before) => {
    const own = shinglesOf(before.tokens);
    return afters.flatMap((after, at) => {
      const least = before.name === after.name ? LEAST_SHARE.sameName : LEAST_SHARE.otherName;
      const share = shareOf(own, shingles[at] as Uint32Array, least);
      return share >= least ? { before, after, margin: share - least } : [];
    });
  });
  for (const { before, after } of alike.sort((a, b) => b.margin - a.margin)) pair(before, after);
  return pairs;
}

export function hashOf(tokens: Uint32Array, start = 0, end = tokens.length): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 0x01000193) + (tokens[at] as number)) | 0;
  return hash;
}

/** A hash of each two tokens that follow each other, ascending. */
function shinglesOf(tokens: Uint32Array): Uint32Array {
  return tokens
    .subarray(1)
    .map((_, at) => hashOf(tokens, at, at + 2))
    .sort();
}

/** The share of both that is common to them, or 0 if their lengths alone keep it under `least`. */
function shareOf(a: Uint32Array, b: Uint32Array, least: number): number {
  const total = a.length + b.length;
  if (total === 0 || (2 * Math.min(a.length, b.length)) / total < least) return 0;
  let common = 0;
  for (let [i, j] = [0, 0]; i < a.length && j < b.length;) {
    const step = (a[i] as number) - (b[j] as number);
    if (step === 0) common += 1;
    if (step <= 0) i += 1;
    if (step >= 0) j += 1;
  }
  return (2 * common) / total;
}
