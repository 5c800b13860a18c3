import { appendFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { App } from '../e2e/app.fixture.ts';
import { warn } from '../electron/cli/terminal.ts';
import { SECOND_MS } from '../shared/time.ts';
import { type Figure, median, ratioFigure, showMb } from './figures.ts';
import { sync } from './programs.ts';
import type { Stage } from './stage.ts';
import { pushForAWhile } from './storm.ts';

const PUSH_EVERY_MS = 15 * SECOND_MS;
const SAMPLES = 60;
const LEVEL = 1.1;

function bytesUnder(folder: string, wanted: (path: string) => boolean): number {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter(wanted)
    .reduce((sum, path) => sum + (statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0), 0);
}

/** The window stays open under pushes, and the last third of the time is compared with the second. It needs Linux. */
export async function measureSoak(stage: Stage, forMs: number): Promise<Figure[]> {
  const { workspaceFile } = stage;
  const dataDir = await stage.newFolder();
  // Short, so that pruning reaches its steady state within the run.
  appendFileSync(workspaceFile, `\n[retention]\njobs = "${Math.ceil(forMs / 10 / SECOND_MS)}s"\n`);
  await sync({ workspaceFile, dataDir });
  const app = await App.launch({ workspaceFile, dataDir, userDataDir: await stage.newFolder() });
  const gauges: [name: string, show: (value: number) => string, read: () => number | Promise<number>][] = [
    [
      'memory of all its processes',
      showMb,
      () =>
        app.electron.evaluate(({ app }) =>
          app.getAppMetrics().reduce((sum, { memory }) => sum + memory.workingSetSize * 1024, 0),
        ),
    ],
    ['open files', String, () => readdirSync(`/proc/${app.electron.process().pid}/fd`).length],
    ['write-ahead logs', showMb, () => bytesUnder(dataDir, (path) => path.endsWith('-wal'))],
    ['databases', showMb, () => bytesUnder(dataDir, (path) => path.endsWith('.db'))],
    ['the whole data folder', showMb, () => bytesUnder(dataDir, () => true)],
  ];
  const samples: number[][] = [];
  const sample = async (): Promise<void> => {
    const values = await Promise.all(gauges.map(async ([, , read]) => read()));
    samples.push(values);
    warn(gauges.map(([name, show], at) => `${name} ${show(values[at] ?? 0)}`).join(', '));
  };
  const sampler = setInterval(() => void sample(), forMs / SAMPLES);
  try {
    await app.page.getByText('13 of 13 lenses current').first().waitFor();
    await pushForAWhile(stage, PUSH_EVERY_MS, forMs, (repo) => app.request('members.fetch', { repo }));
    await app.page.getByText('13 of 13 lenses current').first().waitFor();
  } finally {
    clearInterval(sampler);
    await app.close();
  }
  if (app.errors.length > 0) throw new Error(app.errors.join('\n'));
  const third = (which: number, at: number): number =>
    median(
      samples
        .slice((samples.length * (which - 1)) / 3, (samples.length * which) / 3)
        .map((values) => values[at] ?? 0),
    );
  return gauges.map(([name, show], at) =>
    ratioFigure(`soak: ${name}, last third`, third(3, at), ['second third', third(2, at)], LEVEL, show),
  );
}
