import { expect, it } from 'vitest';
import { followClones } from './follow-clones.ts';

const run = (from: number, length: number) => Array.from({ length }, (_, index) => from + index);
const fileOf = (path: string, hashes: number[]) => ({
  path,
  language: 'rust' as const,
  facts: { hashes: Uint32Array.from(hashes), lines: new Uint32Array(hashes.length).fill(1) },
});

it.each([10, 13, 50])('notices a paste of %i tokens from any place, and none that is shorter', (width) => {
  const source = fileOf('a', run(0, 3 * width));
  const follow = (pasted: number[]) =>
    followClones([], [source], [source, fileOf('b', [900, ...pasted, 901])], width);
  for (const from of run(0, 2 * width + 1)) {
    expect(follow(run(from, width)), `from ${from}`).toBeNull();
    expect(follow(run(from, width - 1)), `from ${from}`).toEqual([]);
  }
});

it('notices a copied file that shares its parse with the original', () => {
  const source = fileOf('a', run(0, 20));
  expect(followClones([], [source], [source, { ...source, path: 'b' }], 10)).toBeNull();
});
