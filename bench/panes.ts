// How quickly each pane of the built app opens and scrolls, on a large workspace beside a small one.
// It needs a build and a display: npm run build && xvfb-run -a -s '-screen 0 1600x1000x24' node bench/panes.ts
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { App, startCli } from '../e2e/app.fixture.ts';
import { createRepository } from '../electron/git/repository.fixture.ts';
import { addPastActivity } from './past-activity.ts';

interface Scale {
  members: number;
  jobs: number;
}

export interface PaneFigures {
  pane: string;
  /** From the click to the frame after its data is drawn: the first time, and the median of the later ones. */
  firstOpenMs: number;
  openMs: number;
  /** The page's own CPU time for an opening, and below for a frame: a busy machine barely changes these. */
  openCpuMs: number;
  /** Between frames while its longest list scrolls. Null where it has nothing to scroll. */
  frameP50Ms: number | null;
  frameP95Ms: number | null;
  frameCpuMs: number | null;
}

export interface WindowFigures extends Scale {
  panes: PaneFigures[];
  /** Sent in IDLE_MS on each pane, all together. */
  idleRequests: number;
}

const SMALL: Scale = { members: 3, jobs: 1000 };
const LARGE: Scale = { members: 200, jobs: 1_000_000 };
const ROUNDS = 4;
const SNAPSHOTS = 50;
const IDLE_MS = 1500;

const cellOf = (grid: string): string =>
  `[role=grid][aria-label="${grid}"] [role=gridcell]:not(:has(> span:empty))`;
/** The button that opens each view, and what is in the page only once its data is. */
const VIEWS = [
  { pane: 'Status', ready: cellOf('Members') },
  { pane: 'Jera', ready: cellOf('Job history') },
  { pane: 'Timeline', ready: '[role=application] path:not([d=""])' },
  { pane: 'Lenses', ready: '[role=gridcell]:not(:has(> span:empty))' },
  { pane: 'Coderoom', ready: '[role=treeitem], [role=gridcell], [role=option]' },
  { pane: 'Lag', ready: '[role=img] svg' },
  { pane: 'Snapshots', ready: cellOf('Snapshots') },
  { pane: 'Alerts', ready: '[role=gridcell], strong' },
  { pane: 'Ledger', ready: cellOf('Ledger') },
];

export async function benchPanes(scales: Scale[] = [SMALL, LARGE]): Promise<WindowFigures[]> {
  const figures = [];
  for (const scale of scales) {
    const folder = mkdtempSync(join(tmpdir(), 'nornir-bench-'));
    try {
      const app = await App.launch({
        ...(await buildWorkspace(folder, scale)),
        userDataDir: join(folder, 'user-data'),
      });
      try {
        figures.push({ ...scale, ...(await measureWindow(app)) });
      } finally {
        await app.close();
      }
    } finally {
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    }
  }
  return figures;
}

/** Every member mirrors one small real repository: the panes' cost follows members and rows, not code. */
async function buildWorkspace(
  folder: string,
  scale: Scale,
): Promise<{ workspaceFile: string; dataDir: string }> {
  const repository = createRepository(join(folder, 'source'));
  for (let n = 0; n < 12; n++) {
    const files = { [`src/part${n % 6}.py`]: `def part${n}(x):\n    return x if x > ${n} else 0\n` };
    repository.commit(`Change ${n}`, files, { date: new Date().toISOString() });
  }
  const members = Array.from({ length: scale.members }, (_, n) => `member-${n}`);
  const [workspaceFile, dataDir] = [join(folder, 'nornir-workspace.toml'), join(folder, 'data')];
  const tables = members.map((name) => `[repos.${name}]\npath = "source"\n`);
  writeFileSync(
    workspaceFile,
    ['[workspace]\nname = "bench"\n[console]\npoll = "1h"\n', ...tables].join('\n'),
  );
  mkdirSync(dataDir, { mode: 0o700 });
  addPastActivity(dataDir, 'bench', members, scale.jobs);
  const { status, stderr } = await startCli(['sync', '--workspace', workspaceFile, '--data', dataDir]).done;
  if (status !== 0) throw new Error(`sync failed: ${stderr}`);
  return { workspaceFile, dataDir };
}

async function measureWindow(app: App): Promise<Omit<WindowFigures, keyof Scale>> {
  await app.resize(1440, 900);
  await app.page.getByText('13 of 13 lenses current').first().waitFor();
  await app.request('chain.sync', {});
  for (let n = 0; n < SNAPSHOTS; n++) await app.request('snapshots.take', {});

  const devtools = await app.page.context().newCDPSession(app.page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function withCpu<T>(work: () => Promise<T>): Promise<{ value: T; cpuMs: number }> {
    const readMs = async (): Promise<number> => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return 1000 * (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN);
    };
    const beforeMs = await readMs();
    return { value: await work(), cpuMs: (await readMs()) - beforeMs };
  }

  const runs = VIEWS.map((view) => ({
    view,
    opens: [] as { value: number; cpuMs: number }[],
    scroll: { value: [] as number[], cpuMs: 0 },
  }));
  let idleRequests = 0;
  for (let round = 1; round <= ROUNDS; round++) {
    for (const run of runs) {
      run.opens.push(await withCpu(() => app.page.evaluate(timeOpening, run.view)));
      await setTimeout(round === ROUNDS ? IDLE_MS : 200);
      if (round < ROUNDS) continue;
      const sent = (await app.requests()).length;
      await setTimeout(IDLE_MS);
      idleRequests += (await app.requests()).length - sent;
      run.scroll = await withCpu(() => app.page.evaluate(timeScrolling));
    }
  }
  const panes = runs.map(({ view, opens: [first, ...later], scroll: { value: frames, cpuMs } }) => ({
    pane: view.pane,
    firstOpenMs: Math.round(first?.value ?? NaN),
    openMs:
      percentile(
        later.map((open) => open.value),
        0.5,
      ) ?? NaN,
    openCpuMs:
      percentile(
        later.map((open) => open.cpuMs),
        0.5,
      ) ?? NaN,
    frameP50Ms: percentile(frames, 0.5),
    frameP95Ms: percentile(frames, 0.95),
    frameCpuMs: frames.length === 0 ? null : Math.round(cpuMs / frames.length),
  }));
  return { panes, idleRequests };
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

function percentile(values: number[], share: number): number | null {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
  return value === undefined ? null : Math.round(value);
}

if (import.meta.main) {
  for (const { members, jobs, panes, idleRequests } of await benchPanes()) {
    console.log(
      `${members} members, ${jobs.toLocaleString('en')} job rows: ${idleRequests} requests while idle`,
    );
    console.table(Object.fromEntries(panes.map(({ pane, ...figures }) => [pane, figures])));
  }
}
