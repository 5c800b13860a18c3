import { expect, test, vi } from 'vitest';
import { digest } from '../facts/digest.ts';
import { openDatabase } from '../sqlite/database.ts';
import type { StoredFile } from '../warehouse/stored-files.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import { type SpareThread, createParser, openSpareThread } from './parser.ts';

/** Each is 100 kB. One in three has a syntax error. */
const sourceOf = (at: number) => `// ${'x'.repeat(1e5)}\nfn f${at}() { g(${at}) }\n${at % 3 ? '' : 'fn ('}`;

async function parse(count: number, spareThread?: SpareThread) {
  const db = openDatabase(':memory:', WAREHOUSE_MIGRATIONS);
  const parser = createParser(db, spareThread);
  const files = Array.from(
    { length: count },
    (_, at) => ({ path: `f${at}.rs`, blob: digest(sourceOf(at)), language: 'rust' }) as StoredFile,
  );
  for (const [at, file] of files.entries()) await parser.add(file, Buffer.from(sourceOf(at)), at % 2 === 0);
  await parser.finish();
  const stored = db
    .prepare(
      `SELECT key, problem, symbol_facts, call_edges, imports, parses.tokens, facts
       FROM parses JOIN tokens ON parse = id ORDER BY key`,
    )
    .all();
  db.close();
  return { files, stored };
}

test('a spare thread is left alone for a few files, and gives the same parses of many', async () => {
  await using spareThread = openSpareThread();
  const run = vi.spyOn(spareThread, 'run');
  await parse(3, spareThread);
  expect(run).not.toHaveBeenCalled();

  const shared = await parse(9, spareThread);
  expect(run.mock.calls.slice(0, 2)).toMatchObject([
    ['parseFile', { path: 'f3.rs', asTest: false }],
    ['parseFile', { path: 'f4.rs', asTest: true }],
  ]);
  expect(shared.files[3]!.problem).toMatch(/syntax/);
  expect(shared.stored).toHaveLength(9);
  expect(shared).toEqual(await parse(9));
});

test('files that the spare thread did not parse fail the whole', async () => {
  const spareThread = openSpareThread();
  await spareThread.close();
  await expect(parse(9, spareThread)).rejects.toThrow('stopped');
});
