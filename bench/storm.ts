import { setTimeout as sleep } from 'node:timers/promises';
import { isHealthy } from '../shared/describe.ts';
import { SECOND_MS } from '../shared/time.ts';
import { type Figure, limitFigure, memoryFigure, percentile, showMs } from './figures.ts';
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

export async function measureStorm(stage: Stage, forMs: number): Promise<Figure[]> {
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
  server.child.kill();

  const p95 = percentile(lags, 0.95);
  const spread = `median ${showMs(percentile(lags, 0.5))}, at most ${showMs(Math.max(...lags))}`;
  return [
    limitFigure(
      `a storm of ${showMs(forMs)}: from a push to its member all current, p95 of ${lags.length}`,
      `${showMs(p95)} (${spread})`,
      'under 5 s',
      p95 < LAG_TARGET_MS,
    ),
    memoryFigure("the storm: the engine's peak memory", (await server.ended).peakBytes),
  ];
}
