import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { better, defineQueue, defineWorker } from 'plainjob';
import { ControlWriter } from '../electron/control/control-writer.ts';
import { openControl } from '../electron/control/control.ts';
import { Faults } from '../electron/jera/faults.ts';
import { Gates } from '../electron/jera/gates.ts';
import { JobRows } from '../electron/jera/job-rows.ts';
import type { Work } from '../electron/jera/live-job.ts';
import { Worker } from '../electron/jera/worker.ts';
import { systemClock as clock } from '../shared/clock.ts';
import { MINUTE_MS } from '../shared/time.ts';
import { type Figure, median, ratioFigure, repeat, timeMs } from './figures.ts';
import type { Stage } from './stage.ts';

const JOBS = 10_000;
const IDLE_SUBMITS = 5;

/** A queue of empty jobs on a file. It calls `onRun` as each starts. */
type OpenQueue = (folder: string, onRun: () => void) => { add(n: number): void; close(): Promise<void> };

const jera: OpenQueue = (folder, onRun) => {
  const writer = new ControlWriter(openControl(folder), clock);
  const worker = new Worker<Work>({
    clock,
    writer,
    rows: new JobRows(writer, clock),
    faults: new Faults(writer),
    gates: new Gates({ clock, writer, machineBusy: () => null, maxDeferMs: () => MINUTE_MS }),
    timeLimitMs: () => MINUTE_MS,
    run() {
      onRun();
      return Promise.resolve({ status: 'done', reason: null });
    },
  });
  worker.start();
  return {
    add: (n) =>
      worker.submit([{ key: `lens:bench:member:${n}`, kind: 'lens', repo: 'member' }], { cause: 'push' }),
    async close() {
      if (worker.running !== null) await once(worker, 'ended');
      writer.close();
    },
  };
};

const plainjob: OpenQueue = (folder, onRun) => {
  const quiet = (): void => undefined;
  const logger = { error: quiet, warn: quiet, info: quiet, debug: quiet };
  const queue = defineQueue({ connection: better(new Sqlite(join(folder, 'plainjob.db'))), logger });
  const worker = defineWorker('empty', onRun, { queue, logger });
  let started: Promise<void> | undefined;
  return {
    add(n) {
      queue.add('empty', n);
      started ??= worker.start();
    },
    close: () => worker.stop().then(() => queue.close()),
  };
};

async function exercise(open: OpenQueue, folder: string): Promise<{ perSecond: number; startMs: number }> {
  let left = 0;
  let drained = (): void => undefined;
  const queue = open(folder, () => (--left === 0 ? drained() : undefined));
  const addAndRun = (count: number): Promise<number> =>
    timeMs(
      () =>
        new Promise<void>((resolve) => {
          [left, drained] = [count, resolve];
          for (let n = 0; n < count; n++) queue.add(n);
        }),
    );
  const perSecond = (JOBS * 1000) / (await addAndRun(JOBS));
  const starts = await repeat(IDLE_SUBMITS, () => sleep(100 + Math.random() * 800).then(() => addAndRun(1)));
  await queue.close();
  return { perSecond, startMs: median(starts) };
}

export async function measureQueue(stage: Stage, runs: number): Promise<Figure[]> {
  const rounds = await repeat(runs, async () => ({
    ours: await exercise(jera, await stage.newFolder()),
    theirs: await exercise(plainjob, await stage.newFolder()),
  }));
  const of = (who: 'ours' | 'theirs', figure: 'perSecond' | 'startMs'): number =>
    median(rounds.map((round) => round[who][figure]));
  const rate = ratioFigure(
    'the queue alone, jobs a second',
    of('ours', 'perSecond'),
    ['plainjob', of('theirs', 'perSecond')],
    1,
    (n) => n.toFixed(0),
  );
  return [
    { ...rate, target: 'at least 1x', met: of('ours', 'perSecond') >= of('theirs', 'perSecond') },
    ratioFigure(
      'the queue alone, from submit to start',
      of('ours', 'startMs'),
      ['plainjob', of('theirs', 'startMs')],
      0.01,
    ),
  ];
}
