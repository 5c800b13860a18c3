import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import type { Method } from '../../shared/contract.ts';
import { BINARIES_MIGRATIONS } from '../builds/binaries-db.ts';
import { CONTROL_MIGRATIONS } from '../control/control.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { type Database, openDatabase } from '../sqlite/database.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import { createWorkspace } from './engine.fixture.ts';

// Each folder of formats/ is a data folder as that release left it, with the answers that it gave.

const FORMATS = join(import.meta.dirname, 'formats');
const TODAY = `control-${CONTROL_MIGRATIONS.length}-warehouse-${WAREHOUSE_MIGRATIONS.length}`;
const DATABASES = { 'control.db': CONTROL_MIGRATIONS, 'warehouse.db': WAREHOUSE_MIGRATIONS };

type Answer = [method: Method, params: never, result: object];

function schemaOf(db: Database): unknown[] {
  const schema = db.prepare('SELECT sql FROM sqlite_schema').pluck().all();
  db.close();
  return schema;
}

/** A released migration that was edited in place would show here. */
function expectTodaysSchema(file: string, migrations: readonly string[]): void {
  expect(schemaOf(openDatabase(file, migrations))).toEqual(
    expect.arrayContaining(schemaOf(openDatabase(':memory:', migrations))),
  );
}

test.runIf(process.env.FREEZE_FORMAT)("freeze today's format", async () => {
  const { repos, dataDir, start } = createWorkspace(['a']);
  repos.a.commit('Add å', {
    'å.py': 'def pick(a):\n    return 1 if a else 2\n',
    'package.json': '{"dependencies":{"zod":"4"}}',
  });
  const commit = repos.a.commit('Leave a function unused', { 'unused.rs': 'fn unused() {}\n' });
  const { engine, request } = await start('sync');
  const { takenAt } = await request('chain.sync', {});
  await request('changes.workOut', {});
  const { id } = (await request('findings.list', {})).findings[0]!;
  await request('findings.accept', { id, reason: 'for the next step' });
  await request('snapshots.take', { note: 'before the pause' });
  await request('alerts.test', {});
  await request('jera.pause', { reason: 'disk swap' });
  await request('repopulate.schedule', { at: '2999-01-01T00:00:00.000Z' });
  const questions: [Method, object][] = [
    ['jobs.list', {}],
    ['snapshots.get', { id: 1 }],
    ['history.ledger', { at: takenAt }],
    ['alerts.list', {}],
    ['schedule.list', {}],
    ['changes.get', { repo: 'a', commit }],
    ['findings.get', { id }],
    ['lenses.rows', { name: 'complexity' }],
  ];
  const answers = await Promise.all(
    questions.map(async ([method, params]) => [method, params, await request(method, params as never)]),
  );
  await engine.stop();

  // It fails if the folder is there: a released format is never frozen again.
  mkdirSync(join(FORMATS, TODAY));
  for (const name of Object.keys(DATABASES))
    writeFileSync(join(FORMATS, TODAY, `${name}.gz`), gzipSync(readFileSync(join(dataDir, name))));
  writeFileSync(join(FORMATS, TODAY, 'answers.json.gz'), gzipSync(JSON.stringify(answers)));
  expect(readdirSync(join(FORMATS, TODAY))).toHaveLength(3);
});

test("today's format has been frozen, by running this file with FREEZE_FORMAT=1", () => {
  expect(readdirSync(FORMATS)).toContain(TODAY);
});

test.each(BINARIES_MIGRATIONS.map((_, index) => index + 1))(
  'format %i of binaries.db is frozen',
  (format) => {
    const frozen = join(import.meta.dirname, `../builds/format-${format}/binaries.db.gz`);
    const file = join(temporaryFolder(), 'binaries.db');
    writeFileSync(file, gunzipSync(readFileSync(frozen)));
    expectTodaysSchema(file, BINARIES_MIGRATIONS);
  },
);

test.each(readdirSync(FORMATS))('a data folder of format %s opens whole', async (format) => {
  const thaw = (name: string) => gunzipSync(readFileSync(join(FORMATS, format, `${name}.gz`)));
  const { dataDir, start } = createWorkspace(['a']);
  mkdirSync(dataDir);
  for (const [name, migrations] of Object.entries(DATABASES)) {
    writeFileSync(join(dataDir, name), thaw(name));
    expectTodaysSchema(join(dataDir, name), migrations);
  }

  const answers = JSON.parse(thaw('answers.json').toString()) as Answer[];
  const isRows = ([method]: Answer) => method === 'lenses.rows';
  const opened = await start('verb');
  for (const [method, params, result] of answers.filter((answer) => !isRows(answer))) {
    expect(await opened.request(method, params), method).toMatchObject(result);
  }
  expect(opened.engine.core.ledger().chain.hold).toMatchObject({ reason: 'disk swap' });
  await opened.request('jera.resume', {});
  await opened.engine.stop();

  // With no mirror, so from the stored raw tables alone. A lens that has changed since is folded again.
  const { until, request } = await start('sync');
  await until(({ cells }) =>
    cells.every(({ generation, foldedGeneration }) => foldedGeneration === generation),
  );
  for (const [method, params, result] of answers.filter(isRows))
    expect(await request(method, params)).toMatchObject({ ...result, snapshotId: expect.any(String) });
});
