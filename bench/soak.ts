import { appendFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { App } from '../e2e/app.fixture.ts';
import { binariesFile } from '../electron/builds/binaries-db.ts';
import { warn } from '../electron/cli/terminal.ts';
import { writeWasm } from '../electron/demo/write-wasm.ts';
import { warehouseFile } from '../electron/warehouse/warehouse.ts';
import { formatSize } from '../shared/describe-size.ts';
import { SECOND_MS } from '../shared/time.ts';
import { type Figure, limitFigure, median, ratioFigure, showMb } from './figures.ts';
import { count } from './databases.ts';
import { countProcesses } from './processes.ts';
import { type Folders, runVerb, sync } from './programs.ts';
import type { Stage } from './stage.ts';
import { pushForAWhile } from './storm.ts';

const PUSH_EVERY_MS = 20 * SECOND_MS;
const BUILD_EVERY_MS = 20 * SECOND_MS;
const BUILD_FUNCTIONS = 5000;
const PANE_EVERY_MS = 5 * SECOND_MS;
const SAMPLES = 180;
const LEVEL = 1.1;

type Gauge = [name: string, show: (value: number) => string, read: () => number | Promise<number>];

function bytesUnder(folder: string, wanted: RegExp): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => wanted.test(path))
    .reduce((sum, path) => sum + (statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0), 0);
}

/** Each push leaves one behind, so without collection they would rise by one a push. */
const UNUSED_PARSES =
  'SELECT count(*) FROM parses WHERE NOT EXISTS (SELECT 1 FROM files WHERE parse_key = key)';
/** Of a database so small that most of it is still in its write-ahead log. */
const BYTES = 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size';
const WAITING_CHANGES = 'SELECT count(*) FROM changes WHERE sequence IS NULL';

function gaugesOf(opened: App, dataDir: string): Gauge[] {
  const pid = opened.electron.process().pid ?? 0;
  const size = (name: string, wanted: RegExp): Gauge => [name, showMb, () => bytesUnder(dataDir, wanted)];
  return [
    [
      'memory of all its processes',
      showMb,
      () =>
        opened.inMain(({ app }) =>
          app.getAppMetrics().reduce((sum, { memory }) => sum + memory.workingSetSize * 1024, 0),
        ),
    ],
    ['open files', String, () => readdirSync(`/proc/${pid}/fd`).length],
    ['processes', String, () => countProcesses(pid)],
    ['parses that no file refers to', String, () => count(warehouseFile(dataDir), UNUSED_PARSES)],
    size('write-ahead logs', /-wal$/),
    size('control.db', /^control\.db$/),
    size('warehouse.db', /^warehouse\.db$/),
    ['binaries.db', formatSize, () => count(binariesFile(dataDir), BYTES)],
    size('mirrors', /^git\//),
    size('the whole data folder', /./),
  ];
}

/** Does something again and again, until the time is up. */
async function every(
  everyMs: number,
  forMs: number,
  act: (round: number) => Promise<unknown>,
): Promise<void> {
  const endMs = performance.now() + forMs;
  for (let round = 0; performance.now() < endMs; round++) await Promise.all([act(round), sleep(everyMs)]);
}

async function openNextPane({ page }: App, round: number): Promise<void> {
  const buttons = page.getByRole('navigation', { name: 'Panes' }).getByRole('group').getByRole('button');
  await buttons.nth(round % (await buttons.count())).click();
}

/** Of a module in which one function in fifty has grown. */
async function recordBuild(folders: Folders, repo: string, file: string, round: number): Promise<void> {
  const functions = Array.from({ length: BUILD_FUNCTIONS }, (_, at) => ({
    name: `soak::part_${at}`,
    terms: Array.from({ length: 1 + Math.floor((round + (at % 50)) / 50) }, () => at),
  }));
  writeFileSync(file, writeWasm(functions));
  await runVerb(folders, 'binary', 'add', repo, file);
}

/** The window goes through its panes under pushes and builds, and the last third of the time is compared with the second. It needs Linux. */
export async function measureSoak(stage: Stage, forMs: number): Promise<Figure[]> {
  const { workspaceFile } = stage;
  const dataDir = await stage.newFolder();
  // Short, so that pruning reaches its steady state within the run.
  const kept = `"${Math.ceil(forMs / 15 / SECOND_MS)}s"`;
  appendFileSync(workspaceFile, `\n[retention]\njobs = ${kept}\nbinaries = ${kept}\n`);
  const folders = { workspaceFile, dataDir };
  const wasm = join(await stage.newFolder(), 'soak.wasm');
  const record = (round: number): Promise<void> =>
    recordBuild(folders, stage.members[0]?.name ?? '', wasm, round);
  await sync(folders);
  await record(0);
  const app = await App.launch({ ...folders, userDataDir: await stage.newFolder() });
  const gauges = gaugesOf(app, dataDir);
  const samples: number[][] = [];
  const sample = async (): Promise<void> => {
    const values = await Promise.all(gauges.map(async ([, , read]) => read()));
    samples.push(values);
    warn(gauges.map(([name, show], at) => `${name} ${show(values[at] ?? 0)}`).join(', '));
  };
  const allCurrent = (): Promise<void> => app.page.getByText('13 of 13 lenses current').first().waitFor();
  let waiting: number;
  try {
    await allCurrent();
    await app.request('changes.workOut', {});
    await Promise.all([
      pushForAWhile(stage, PUSH_EVERY_MS, forMs, (repo) => app.request('members.fetch', { repo })),
      every(PANE_EVERY_MS, forMs, (round) => openNextPane(app, round)),
      every(BUILD_EVERY_MS, forMs, record),
      // A sample is lost when git deletes a folder that is being listed.
      every(forMs / SAMPLES, forMs, () => sample().catch(console.error)),
    ]);
    waiting = count(warehouseFile(dataDir), WAITING_CHANGES);
    await allCurrent();
  } finally {
    await app.close();
  }
  if (app.errors.length > 0) throw new Error(app.errors.join('\n'));
  const third = (which: number, at: number): number =>
    median(
      samples
        .slice((samples.length * (which - 1)) / 3, (samples.length * which) / 3)
        .map((values) => values[at] ?? 0),
    );
  const { length } = stage.members;
  return [
    ...gauges.map(([name, show], at) =>
      ratioFigure(`soak: ${name}, last third`, third(3, at), ['second third', third(2, at)], LEVEL, show),
    ),
    limitFigure('changes that wait at its end', String(waiting), `at most ${length}`, waiting <= length),
  ];
}
