import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { Folder } from '../folding/fold-cell.ts';
import { readStamps } from '../folding/stamps.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { readContext } from '../queries/lenses.fixture.ts';
import { runQuery } from '../queries/queries.ts';
import { ensureDerivedTables } from './derived-tables.ts';
import { openWarehouse, warehouseFile } from './warehouse.ts';

// format-1/ is the warehouse that release 0.2 made of three generated members, and each table's rows as it gave them.
const thaw = (name: string) => gunzipSync(readFileSync(join(import.meta.dirname, 'format-1', `${name}.gz`)));
const MEMBERS = ['dashboard', 'engine', 'protocol'];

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
  const expectReleasedRows = async () => {
    for (const [name, rows] of released) {
      for (const repo of [undefined, ...MEMBERS]) {
        const page = await runQuery('lenses.rows', { name, repo, offset: 0, limit: 10_000 }, context);
        const expected = rows.filter((row) => repo === undefined || row.repo === repo);
        expect(JSON.stringify((page as { rows: unknown }).rows), name).toBe(JSON.stringify(expected));
      }
    }
  };
  expect(released.filter(([, rows]) => rows.length > 0)).toHaveLength(16);
  await expectReleasedRows();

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
  await expectReleasedRows();
});
