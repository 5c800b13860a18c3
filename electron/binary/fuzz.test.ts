import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { FUZZED, damager, tryCase } from './fuzz.fixture.ts';

const CASES = 1000;
const folder = mkdtempSync(join(tmpdir(), 'nornir-fuzz-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each(Object.entries(FUZZED))(
  '%s: a damaged file is refused by name, or sums to its size',
  (_, build) => {
    const damaged = damager(build(folder));
    const counts = { read: 0, refused: 0 };
    for (let seed = 1; seed <= CASES; seed++)
      expect(() => (counts[tryCase(damaged(seed))] += 1), `seed ${seed}`).not.toThrow();
    expect(Math.min(counts.read, counts.refused)).toBeGreaterThan(CASES / 10);
  },
);
