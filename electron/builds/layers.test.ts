import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { seededRandom } from '../../shared/seeded-random.ts';
import { digest } from '../facts/digest.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import type { Database } from '../sqlite/database.ts';
import { openBinaries } from './binaries-db.ts';
import {
  addBuild,
  findBuildOverPruned,
  listBuilds,
  pruneBuilds,
  readLayers,
  readTopStack,
  replaceLayers,
} from './build-rows.ts';
import { factsOf } from './builds.fixture.ts';
import { mergeLayers, unpackFacts } from './layers.ts';
import { packBuild } from './pack-build.ts';

function add(db: Database, facts: BinaryFacts, at: number, name = 'app') {
  const where = { repo: 'a', name, commit: `c${at}`, ancestors: at, committedAtMs: at, subject: '' };
  return addBuild(
    db,
    { ...where, recordedAtMs: at, recordedBy: null },
    packBuild(facts, readTopStack(db, where)),
  );
}

function prune(db: Database, beforeMs: number) {
  pruneBuilds(db, ['a'], beforeMs, 500);
  for (let id; (id = findBuildOverPruned(db)) !== undefined;)
    replaceLayers(db, id, mergeLayers(readLayers(db, id)));
}

const inOrder = (facts: BinaryFacts) => ({
  ...facts,
  symbols: facts.symbols.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
});

test('every build that is kept reads back as it was, however the builds of two binaries are added and pruned', () => {
  const symbol = fc.record({
    name: fc.constantFrom(...'abcdefgh', '__proto__', 'å\n"'),
    crate: fc.constantFrom('one', 'two'),
    bytes: fc.nat(3),
    copies: fc.integer({ min: 1, max: 2 }),
  });
  const step = fc.record({
    name: fc.constantFrom('app', 'tool'),
    symbols: fc.uniqueArray(symbol, { selector: ({ name }) => name }),
    prunesLast: fc.option(fc.nat(3), { freq: 2 }),
  });
  const property = fc.property(fc.array(step, { minLength: 5, maxLength: 20 }), (steps) => {
    const db = openBinaries(':memory:');
    const added = new Map<number, BinaryFacts>();
    for (const [at, { name, symbols, prunesLast }] of steps.entries()) {
      added.set(add(db, factsOf(symbols), at, name).build.id, factsOf(symbols));
      if (prunesLast !== null) prune(db, at - prunesLast);
      for (const { id } of listBuilds(db, ['a']).builds)
        expect(inOrder(unpackFacts(readLayers(db, id)))).toEqual(inOrder(added.get(id)!));
    }
    pruneBuilds(db, [], Infinity, 500);
    expect(db.prepare('SELECT count(*) FROM layers').pluck().get()).toBe(0);
    db.close();
  });
  fc.assert(property, { seed: 18, numRuns: 40 });
});

test('under pruning, only the layers of the builds that are kept stay, though each build brings a new name', () => {
  const db = openBinaries(':memory:');
  const lasting = Array.from({ length: 10 }, (_, at) => ({ name: `app::f${at}`, bytes: 1 }));
  const sizes = Array.from({ length: 120 }, (_, at) => {
    add(db, factsOf([...lasting, { name: digest(String(at)), bytes: 1 + at }]), at);
    prune(db, at - 5);
    const [layers, bytes] = db
      .prepare('SELECT count(*), sum(length(packed)) FROM layers')
      .raw()
      .get() as number[];
    expect(layers).toBe(Math.min(at + 1, 6));
    return bytes!;
  });
  expect(Math.max(...sizes.slice(60))).toBeLessThanOrEqual(1.05 * Math.max(...sizes.slice(0, 60)));
  db.close();
});

test('a build is read through 500 layers at most', () => {
  const db = openBinaries(':memory:');
  const ids = Array.from(
    { length: 501 },
    (_, at) => add(db, factsOf([{ name: 'f', bytes: 1 + at }]), at).build.id,
  );
  expect(ids.slice(-2).map((id) => readLayers(db, id).length)).toEqual([500, 1]);
  db.close();
});

test('100 builds that differ a little take at most 5 times the space of one', () => {
  const below = seededRandom(1);
  const invent = (at: number) => ({ name: `app::f${at % 50}::<T${digest(String(at))}>`, bytes: below(5000) });
  const symbols = Array.from({ length: 1500 }, (_, at) => invent(at));
  const file = join(temporaryFolder(), 'binaries.db');
  const db = openBinaries(file);
  const sizes = Array.from({ length: 100 }, (_, at) => {
    for (let edits = 0; edits < 15; edits++) symbols[below(symbols.length)]!.bytes += 1 + below(100);
    symbols.splice(below(symbols.length), 1, invent(10_000 + at));
    add(db, factsOf(symbols), at);
    if (at % 99 === 0) db.pragma('wal_checkpoint');
    return statSync(file).size;
  });
  db.close();
  expect(sizes[99]).toBeGreaterThan(sizes[0]!);
  expect(sizes[99]).toBeLessThanOrEqual(5 * sizes[0]!);
});

test('pruning keeps the latest build of each binary, by the order of commits and not of recording', () => {
  const db = openBinaries(':memory:');
  for (const at of [5, 9, 7]) add(db, factsOf([{ name: 'f', bytes: at }]), at);
  expect(listBuilds(db, ['a']).builds.map(({ commit, previous }) => [commit, previous?.commit])).toEqual([
    ['c9', 'c7'],
    ['c7', 'c5'],
    ['c5', undefined],
  ]);
  expect([pruneBuilds(db, ['a'], 100, 1), pruneBuilds(db, ['a'], 100, 5)]).toEqual([1, 1]);
  expect(listBuilds(db, ['a']).builds).toMatchObject([{ commit: 'c9', previous: null }]);
});

test('a binaries.db of format 1 opens whole, and is added to', () => {
  const file = join(temporaryFolder(), 'binaries.db');
  writeFileSync(file, gunzipSync(readFileSync(join(import.meta.dirname, 'format-1/binaries.db.gz'))));
  const db = openBinaries(file);
  const frozen = factsOf([
    { name: 'app::show::<u8>', bytes: 3 },
    { name: 'app::å', bytes: 4 },
  ]);
  expect(unpackFacts(readLayers(db, 2))).toEqual(frozen);
  expect(add(db, frozen, 1)).toMatchObject({ isNew: false, build: { id: 2, previous: { fileBytes: 67 } } });
  expect(unpackFacts(readLayers(db, add(db, frozen, 2).build.id))).toEqual(frozen);
  db.close();
});
