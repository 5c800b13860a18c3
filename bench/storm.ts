import { setTimeout as sleep } from 'node:timers/promises';
import { isHealthy } from '../shared/describe.ts';
import { SECOND_MS } from '../shared/time.ts';
import { withoutChanges } from './changes.ts';
import {
  type Figure,
  limitFigure,
  memoryFigure,
  percentile,
  ratioFigure,
  showMb,
  showMs,
  timeMs,
} from './figures.ts';
import { peakResidentBytes } from './processes.ts';
import { isCurrentAt, serve } from './programs.ts';
import type { Stage } from './stage.ts';

const PUSH_EVERY_MS = 5 * SECOND_MS;
const LAG_TARGET_MS = 5 * SECOND_MS;

/** Pushes to every member, evenly spread, and tells the engine of each push as a git hook would. */
export async function pushForAWhile(
  stage: Stage,
  everyMs: number,
  forMs: number,
  fetch: (repo: string, head: string, pushedAt: number) => Promise<unknown>,
): Promise<void> {
  const startMs = performance.now();
  const fetches: Promise<unknown>[] = [];
  await Promise.all(
    stage.members.map(async (member, place) => {
      for (let dueMs = (everyMs * place) / stage.members.length; dueMs < forMs; dueMs += everyMs) {
        await sleep(Math.max(0, startMs + dueMs - performance.now()));
        const pushedAt = performance.now();
        fetches.push(fetch(member.name, await member.push(), pushedAt));
      }
    }),
  );
  await Promise.all(fetches);
}

async function runStorm(
  stage: Stage,
  forMs: number,
): Promise<{ lags: number[]; peakBytes: number; catchUpMs: number; lastPeakBytes: number; waiting: number }> {
  await using server = await serve({ workspaceFile: stage.workspaceFile, dataDir: await stage.newFolder() });
  const heads = new Map(stage.members.map(({ name }) => [name, [] as string[]]));
  const lags: number[] = [];
  await pushForAWhile(stage, PUSH_EVERY_MS, forMs, async (repo, head, pushedAt) => {
    const pushed = heads.get(repo) ?? [];
    const place = pushed.push(head) - 1;
    await Promise.all([
      server.request('members.fetch', { repo }),
      // A later push that is current has this one in it.
      server
        .until((ledger) => isCurrentAt(ledger, repo, pushed.slice(place)))
        .then(() => lags.push(performance.now() - pushedAt)),
    ]);
  });
  await server.until(isHealthy);
  const peakBytes = peakResidentBytes(server.child.pid ?? 0);
  const catchUpMs = await timeMs(() => server.request('changes.workOut', {}));
  const { progress } = await server.request('changes.summary', {});
  const lastPeakBytes = peakResidentBytes(server.child.pid ?? 0);
  return {
    lags,
    peakBytes,
    catchUpMs,
    lastPeakBytes,
    waiting: progress.filter(({ isCurrent }) => !isCurrent).length,
  };
}

/** Twice: the second is the baseline, with changes turned off. */
export async function measureStorm(stage: Stage, forMs: number): Promise<Figure[]> {
  const { lags, peakBytes, catchUpMs, lastPeakBytes, waiting } = await runStorm(stage, forMs);
  const without = await runStorm(withoutChanges(stage), forMs);
  const p95 = percentile(lags, 0.95);
  const spread = `median ${showMs(percentile(lags, 0.5))}, at most ${showMs(Math.max(...lags))}`;
  return [
    limitFigure(
      `a storm of ${showMs(forMs)}: from a push to its member all current, p95 of ${lags.length}`,
      `${showMs(p95)} (${spread})`,
      'under 5 s',
      p95 < LAG_TARGET_MS,
    ),
    memoryFigure("the storm: the engine's peak memory", peakBytes),
    ratioFigure('that p95', p95, ['without changes', percentile(without.lags, 0.95)], 1.1),
    ratioFigure('that memory', peakBytes, ['without changes', without.peakBytes], 1.1, showMb),
    limitFigure('from its end to every change worked out', showMs(catchUpMs), 'all are', waiting === 0),
    memoryFigure('the peak memory by then', lastPeakBytes),
  ];
}
