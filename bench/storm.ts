import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from '../shared/contract/jobs.ts';
import { SECOND_MS } from '../shared/time.ts';
import { type Figure, limitFigure, percentile, showMb, showMs, timeMs } from './figures.ts';
import { serve } from './programs.ts';
import type { Stage } from './stage.ts';

const PUSH_EVERY_MS = 5 * SECOND_MS;
const LAG_TARGET_MS = 5 * SECOND_MS;
const PAGE_ROWS = 20_000;

/** Pushes to every member, evenly spread, and tells the engine of each push as a git hook would. */
export async function pushForAWhile(
  stage: Stage,
  everyMs: number,
  forMs: number,
  fetch: (repo: string) => Promise<unknown>,
): Promise<void> {
  const startMs = performance.now();
  const fetches: Promise<unknown>[] = [];
  await Promise.all(
    stage.members.map(async (member, place) => {
      for (let dueMs = (everyMs * place) / stage.members.length; dueMs < forMs; dueMs += everyMs) {
        await sleep(Math.max(0, startMs + dueMs - performance.now()));
        await member.push();
        fetches.push(fetch(member.name));
      }
    }),
  );
  await Promise.all(fetches);
}

const at = (time: string | null): number => Date.parse(time ?? '');

/** For each fetch of one member: until every cell has ended a run that saw it, and a lens one that saw its feeds. */
function lagsOf(jobs: Job[], feedsOf: Map<string, string[]>): number[] {
  const runs = Map.groupBy(
    jobs.filter(({ status }) => status === 'done' || status === 'skipped'),
    ({ kind, key }) => (kind === 'feed' || kind === 'lens' ? key.split(':')[3] : kind),
  );
  const firstFrom = (name: string, fromMs: number): Job | undefined =>
    runs.get(name)?.find(({ startedAt }) => at(startedAt) >= fromMs);
  const endOf = (job: Job | undefined): number => (job === undefined ? Infinity : at(job.endedAt));
  return (runs.get('workspace_fetch') ?? []).map((fetch) => {
    const publishedMs = endOf(firstFrom('workspace_republish', at(fetch.endedAt)));
    const ends = [...feedsOf].map(([name, feeds]) => {
      const feedsMs = Math.max(publishedMs, ...feeds.map((feed) => endOf(firstFrom(feed, publishedMs))));
      // With no later run, its feeds gave the rows that it had already seen.
      return endOf(firstFrom(name, feedsMs) ?? firstFrom(name, publishedMs));
    });
    return Math.max(...ends) - at(fetch.startedAt);
  });
}

export async function measureStorm(stage: Stage, forMs: number): Promise<Figure[]> {
  await using server = await serve({ workspaceFile: stage.workspaceFile, dataDir: await stage.newFolder() });
  const { request } = server;
  const [{ id: lastCalmId } = { id: 0 }] = await request('jobs.list', { limit: 1 });
  const drainMs = (await request('ledger.get', {})).cells.reduce(
    (sum, cell) => sum + (cell.durationMs ?? 0),
    0,
  );
  await pushForAWhile(stage, PUSH_EVERY_MS, forMs, (repo) => request('members.fetch', { repo }));
  const catchUpMs = await timeMs(server.untilCurrent);

  const jobs: Job[] = [];
  while ((jobs.at(-1)?.id ?? Infinity) > lastCalmId + 1)
    jobs.push(...(await request('jobs.list', { beforeId: jobs.at(-1)?.id, limit: PAGE_ROWS })));
  const folds = await request('lenses.list', {});
  const feedNames = folds.filter(({ kind }) => kind === 'feed').map(({ name }) => name);
  const feedsOf = new Map(
    folds.map(({ name, inputs }) => [name, inputs.filter((input) => feedNames.includes(input))]),
  );
  const byMember = Map.groupBy(jobs.filter(({ id }) => id > lastCalmId).reverse(), ({ repo }) => repo);
  const lags = [...byMember.values()].flatMap((ofMember) => lagsOf(ofMember, feedsOf));
  server.child.kill();
  const p95 = percentile(lags, 0.95);
  const worst = Math.max(...lags);
  return [
    limitFigure(
      `a storm of ${showMs(forMs)}: from push seen to its lenses folded, p95 of ${lags.length}`,
      showMs(p95),
      'under 5 s',
      p95 < LAG_TARGET_MS,
    ),
    limitFigure('the storm: the longest', showMs(worst), 'every push is folded', worst < Infinity),
    limitFigure(
      'the storm: from the last push to 13 of 13',
      showMs(catchUpMs),
      `one drain: ${showMs(drainMs)}`,
      catchUpMs <= drainMs,
    ),
    {
      ...limitFigure("the storm: the engine's peak memory", showMb((await server.ended).peakBytes), '', true),
      met: null,
    },
  ];
}
