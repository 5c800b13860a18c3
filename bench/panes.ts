import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { App } from '../e2e/app.fixture.ts';
import { writeWasm } from '../electron/demo/write-wasm.ts';
import { createRepository } from '../electron/git/repository.fixture.ts';
import type { Bridge } from '../shared/desktop-contract.ts';
import { type Figure, limitFigure, median, percentile, showMs } from './figures.ts';
import { addPastActivity } from './past-activity.ts';
import { type Folders, runVerb, sync } from './programs.ts';
import type { Stage } from './stage.ts';

interface Scale {
  members: number;
  jobs: number;
}

interface WindowTimes {
  /** From each click to the frame after the pane's data is drawn, and between frames while its longest list scrolls. */
  panes: { pane: string; opensMs: number[]; framesMs: number[] }[];
  /** Sent in IDLE_MS on each pane, all together. */
  idleRequests: number;
  /** For the answers that the Ledger's lower half needs, asked for together. */
  latestChangesMs: number[];
}

const TARGET_MS = 200;
/** One frame at 60 Hz, rounded up. */
const FRAME_MS = 17;
const SMALL: Scale = { members: 3, jobs: 1000 };
const LARGE: Scale = { members: 200, jobs: 1_000_000 };
const ROUNDS = 5;
const SNAPSHOTS = 50;
const COMMITS = 12;
const SYMBOLS = 2000;
const IDLE_MS = 1500;

const cellOf = (grid: string): string =>
  `[role=grid][aria-label="${grid}"] [role=gridcell]:not(:has(> span:empty))`;
/** The button that opens each view, and what is in the page only once its data is. */
const VIEWS = [
  { pane: 'Status', ready: cellOf('Members') },
  { pane: 'Jera', ready: cellOf('Job history') },
  { pane: 'Timeline', ready: '[role=application] path:not([d=""])' },
  { pane: 'Changes', ready: cellOf('Changes') },
  { pane: 'Open findings', ready: cellOf('Open findings') },
  { pane: 'Trends', ready: '[role=img] svg' },
  { pane: 'Lenses', ready: '[role=gridcell]:not(:has(> span:empty))' },
  { pane: 'Coderoom', ready: '[role=treeitem], [role=gridcell], [role=option]' },
  { pane: 'Dependencies', ready: '[aria-label="Members in build order"] button' },
  { pane: 'Binary', ready: cellOf('Parts of the build') },
  { pane: 'Lag', ready: '[role=img] svg' },
  { pane: 'Snapshots', ready: cellOf('Snapshots') },
  { pane: 'Alerts', ready: '[role=gridcell], strong' },
  { pane: 'Ledger', ready: cellOf('Ledger') },
];

/** How quickly each pane opens and scrolls, on a large workspace beside a small one. */
export async function measurePanes(stage: Stage): Promise<Figure[]> {
  const measureAt = async (scale: Scale): Promise<WindowTimes> => {
    const folders = await buildWorkspace(await stage.newFolder(), scale);
    const app = await App.launch({ ...folders, userDataDir: await stage.newFolder() });
    return measureWindow(app).finally(() => app.close());
  };
  const [small, large] = [await measureAt(SMALL), await measureAt(LARGE)];
  const figures = large.panes.map(({ pane, opensMs, framesMs }, at): Figure => {
    const [ms, smallMs] = [median(opensMs), median(small.panes[at]?.opensMs ?? [])];
    const frames =
      framesMs.length === 0
        ? ''
        : `; frames p50 ${showMs(median(framesMs))}, p95 ${showMs(percentile(framesMs, 0.95))}`;
    return {
      measure: `${pane} opens, ${LARGE.members} members`,
      ours: `${showMs(ms)} (first ${showMs(opensMs[0] ?? NaN)})${frames}`,
      baseline: `${SMALL.members} members: ${showMs(smallMs)}`,
      ratio: ms / smallMs,
      target: `under ${TARGET_MS} ms`,
      met: Math.max(ms, opensMs[0] ?? 0) < TARGET_MS,
    };
  });
  const ledgerFrameMs = median(large.panes.find(({ pane }) => pane === 'Ledger')?.framesMs ?? []);
  const latestMs = median(large.latestChangesMs);
  return [
    ...figures,
    limitFigure(
      `a frame while the Ledger scrolls, ${LARGE.members} members`,
      showMs(ledgerFrameMs),
      `${FRAME_MS} ms`,
      ledgerFrameMs <= FRAME_MS,
    ),
    limitFigure(
      `the Ledger's latest changes and open findings are read, ${LARGE.members} members`,
      showMs(latestMs),
      `under ${TARGET_MS} ms`,
      latestMs < TARGET_MS,
    ),
    limitFigure('requests of an idle window', String(large.idleRequests), 'none', large.idleRequests === 0),
  ];
}

/**
 * Every member is a branch of one small real repository: the panes' cost follows members and rows, not code.
 * Each requires one earlier member, and has a finding in every file.
 */
async function buildWorkspace(folder: string, scale: Scale): Promise<Folders> {
  const repository = createRepository(join(folder, 'source'));
  const date = new Date().toISOString();
  const commits = Array.from({ length: COMMITS }, (_, n) => {
    const text = `def _part${n}(x):\n    return x if x > ${n} else 0\n`;
    return repository.commit(`Change ${n}`, { [`src/part${n % 6}.py`]: text }, { date });
  });
  const members = Array.from({ length: scale.members }, (_, n) => `member-${n}`);
  for (const [n, name] of members.entries()) {
    const dependencies = n === 0 ? {} : { [`member-${Math.floor((n - 1) / 3)}`]: '1.0.0' };
    repository.git('checkout', '--quiet', '-b', name, 'main');
    repository.commit(
      'Publish',
      { 'package.json': JSON.stringify({ name, version: '1.0.0', dependencies }) },
      { date },
    );
  }
  const [workspaceFile, dataDir] = [join(folder, 'nornir-workspace.toml'), join(folder, 'data')];
  const tables = members.map((name) => `[repos.${name}]\npath = "source"\nbranch = "${name}"\n`);
  writeFileSync(
    workspaceFile,
    ['[workspace]\nname = "bench"\n[console]\npoll = "1h"\n', ...tables].join('\n'),
  );
  mkdirSync(dataDir, { mode: 0o700 });
  addPastActivity(dataDir, 'bench', members, scale.jobs);
  await sync({ workspaceFile, dataDir });
  await recordBuilds({ workspaceFile, dataDir }, join(folder, 'app.wasm'), commits);
  return { workspaceFile, dataDir };
}

/** A build of the first member at each commit. */
async function recordBuilds(folders: Folders, file: string, commits: string[]): Promise<void> {
  for (const [at, commit] of commits.entries()) {
    const functions = Array.from({ length: SYMBOLS + at }, (_, n) => ({
      name: `crate${n % 200}::run${n}`,
      terms: Array<number>(1 + (n % 20)).fill(7),
    }));
    writeFileSync(file, writeWasm(functions));
    await runVerb(folders, 'binary', 'add', 'member-0', file, '--commit', commit);
  }
}

async function measureWindow(app: App): Promise<WindowTimes> {
  await app.resize(1440, 900);
  await app.page.getByText('13 of 13 lenses current').first().waitFor();
  await app.request('chain.sync', {});
  await app.request('changes.workOut', {});
  for (let n = 0; n < SNAPSHOTS; n++) await app.request('snapshots.take', {});

  const panes = VIEWS.map((view) => ({ ...view, opensMs: [] as number[], framesMs: [] as number[] }));
  let idleRequests = 0;
  for (let round = 1; round <= ROUNDS; round++) {
    for (const view of panes) {
      view.opensMs.push(await app.page.evaluate(timeOpening, view));
      await setTimeout(round === ROUNDS ? IDLE_MS : 200);
      if (round < ROUNDS) continue;
      const sent = (await app.requests()).length;
      await setTimeout(IDLE_MS);
      idleRequests += (await app.requests()).length - sent;
      view.framesMs = await app.page.evaluate(timeScrolling);
    }
  }
  const latestChangesMs = [];
  for (let round = 1; round <= ROUNDS; round++)
    latestChangesMs.push(await app.page.evaluate(timeLatestChanges));
  return { panes, idleRequests, latestChangesMs };
}

declare const nornir: Bridge;

/** Runs in the page. */
async function timeLatestChanges(): Promise<number> {
  const startMs = performance.now();
  const outcomes = await Promise.all([
    nornir.request('changes.standing', {}),
    nornir.request('changes.summary', {}),
    nornir.request('changes.list', { limit: 200 }),
  ]);
  if (outcomes.some(({ ok }) => !ok)) throw new Error('The changes could not be read.');
  return performance.now() - startMs;
}

/** Runs in the page. */
async function timeOpening({ pane, ready }: (typeof VIEWS)[number]): Promise<number> {
  const frame = (): Promise<number> => new Promise(requestAnimationFrame);
  const buttons = document.querySelectorAll<HTMLElement>('nav button, main [role=radio]');
  const button = [...buttons].find(({ textContent }) => textContent.startsWith(pane));
  if (button === undefined) throw new Error(`No button opens ${pane}.`);
  const startMs = performance.now();
  button.click();
  do {
    await frame();
    if (performance.now() - startMs > 30_000) throw new Error(`${pane} never showed ${ready}.`);
  } while (
    !document.querySelector('main')?.querySelector(ready) ||
    document.querySelector('main [role=status] .spin')
  );
  await frame();
  return performance.now() - startMs;
}

/** Runs in the page: two rows a frame, as a brisk wheel, turning round at the ends. */
async function timeScrolling(): Promise<number[]> {
  const room = (element: Element): number =>
    getComputedStyle(element).overflowY === 'auto' ? element.scrollHeight - element.clientHeight : 0;
  const [list] = [...document.querySelectorAll('main *')].sort((a, b) => room(b) - room(a));
  if (list === undefined || room(list) === 0) return [];
  const frames = [];
  let stepPx = 60;
  let lastMs = await new Promise(requestAnimationFrame);
  while (frames.length < 90) {
    if (list.scrollTop + stepPx > room(list) || list.scrollTop + stepPx < 0) stepPx = -stepPx;
    list.scrollTop += stepPx;
    const nowMs = await new Promise(requestAnimationFrame);
    frames.push(nowMs - lastMs);
    lastMs = nowMs;
  }
  return frames;
}
