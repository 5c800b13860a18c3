import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Folder } from '../folding/fold-cell.ts';
import { readStamp, readStamps } from '../folding/stamps.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { complexity } from '../lenses/complexity.ts';
import { FOLDS } from '../lenses/folds.ts';
import { readContext } from '../queries/lenses.fixture.ts';
import { runQuery } from '../queries/queries.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { readDerivedRows } from './derived-rows.ts';
import { ensureDerivedTables } from './derived-tables.ts';
import { openWarehouse, warehouseFile } from './warehouse.ts';

// format-1/ is the warehouse that release 0.2 made of three generated members, and each table's rows as it gave them.
const thaw = (name: string) => gunzipSync(readFileSync(join(import.meta.dirname, 'format-1', `${name}.gz`)));
const MEMBERS = ['dashboard', 'engine', 'protocol'];
/** Their rows of these members have been corrected since, and have tests of their own. */
const CORRECTED = ['git_heat', 'call_graph', 'hotspots', 'ownership', 'churn', 'version_skew'];

test('the rows of release 0.2 are readable at once, and the same after a fold: each column, in its order', async () => {
  const dataDir = temporaryFolder();
  writeFileSync(warehouseFile(dataDir), thaw('warehouse.db'));
  const db = openWarehouse(dataDir);
  onTestFinished(() => void db.close());
  ensureDerivedTables(db, FOLDS);
  const context = readContext(dataDir, MEMBERS);
  const released = Object.entries(
    JSON.parse(thaw('rows.json').toString()) as Record<string, { repo: string }[]>,
  );
  const expectReleasedRows = async (tables: typeof released) => {
    for (const [name, rows] of tables) {
      for (const repo of [undefined, ...MEMBERS]) {
        const page = await runQuery('lenses.rows', { name, repo, offset: 0, limit: 10_000 }, context);
        const expected = rows.filter((row) => repo === undefined || row.repo === repo);
        // Columns that came later follow the released ones, as a script may read a CSV by position.
        const width = Object.keys(rows[0]!).length;
        const shown = (page as { rows: object[] }).rows.map((row) =>
          Object.fromEntries(Object.entries(row).slice(0, width)),
        );
        expect(JSON.stringify(shown), name).toBe(JSON.stringify(expected));
      }
    }
  };
  expect(released.filter(([, rows]) => rows.length > 0)).toHaveLength(16);
  await expectReleasedRows(released);

  // As after a push: no stamp matches, and the epoch is the same.
  db.exec(`UPDATE lens_runs SET generation = ''`);
  const folder = new Folder({ raw: db, derived: db }, FOLDS);
  for (const repo of MEMBERS) {
    for (const { name, params } of FOLDS)
      folder.fold({
        repo,
        name,
        params: params?.parse({}) ?? {},
        epoch: 0,
        members: MEMBERS,
        startedAtMs: 0,
      });
  }
  expect(readStamps(db).filter(({ sequence }) => sequence === null)).toEqual([]);
  await expectReleasedRows(released.filter(([name]) => !CORRECTED.includes(name)));
});

test('a lens that gains a column keeps its rows, is no longer current, and is folded whole', async () => {
  const ingest = createIngest();
  const source = createRepository();
  source.commit('Start', { 'a.py': 'def f(): pass\n' });
  await ingest.publish(memberOf(source));
  const [row] = ingest.fold().complexity!;
  const wider = { ...complexity, columns: { ...complexity.columns, depth: 'integer?' } } as const;
  ensureDerivedTables(ingest.db, [wider]);
  expect(readDerivedRows(ingest.db, wider, 'app')).toEqual([{ ...row, depth: null }]);
  expect(readStamp(ingest.db, 'app', 'complexity')).toMatchObject({
    generation: '',
    sequence: null,
    rows: 1,
  });
});
