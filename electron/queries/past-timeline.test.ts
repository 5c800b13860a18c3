import { expect, test, vi } from 'vitest';
import { type Lane, timeline } from '../../shared/contract/past.ts';
import { START_MS as T } from '../../shared/ledger.fixture.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../shared/time.ts';
import { temporaryControl } from '../past/past.fixture.ts';
import { prunePast } from '../past/prune.ts';
import { readLag } from './past-lag.ts';
import { MAX_BUCKETS, readTimeline } from './past-timeline.ts';

function setUp() {
  const control = temporaryControl();
  const begin = control.prepare(
    `INSERT INTO jobs (kind, key, repo, status, cause, queued_at, started_at) VALUES ('lens', ?, 'ws', 'running', 'push', 0, ?)`,
  );
  const end = control.prepare(`UPDATE jobs SET ended_at = ?, status = ?, reason = 'why' WHERE id = ?`);
  const run = (name: string, startMs: number, endMs: number | null, status = 'done') => {
    const { lastInsertRowid } = begin.run(`lens:nordisk:ws:${name}`, startMs);
    if (endMs !== null) end.run(endMs, status, lastInsertRowid);
  };
  const laneOf = (lane: Lane, fromMs: number, toMs: number) =>
    timeline.parse(readTimeline(control, fromMs, toMs)).lanes.find((each) => each.lane === lane)!;
  return { control, run, laneOf };
}

test('shows every job that overlaps the range, and no other', () => {
  const { run, laneOf } = setUp();
  run('before', T - 2000, T - 1);
  run('around', T - DAY_MS, T + DAY_MS);
  run('into', T - 500, T + 500);
  run('out_of', T + 900, T + 5000);
  run('running', T + 950, null);
  run('after', T + 1001, T + 1002);
  expect(laneOf('lens', T, T + 1000).spans.map((span) => span.label)).toEqual([
    'ws · around',
    'ws · into',
    'ws · out_of',
    'ws · running',
  ]);
});

test('shows holds with their cause', () => {
  const { control, laneOf } = setUp();
  const add = control.prepare('INSERT INTO holds (state, hold, started_at, ended_at) VALUES (?, ?, ?, ?)');
  add.run('exclusive', JSON.stringify({ command: 'cargo bench', by: 'operator', jobId: 7 }), T, T + HOUR_MS);
  add.run('paused', JSON.stringify({ reason: 'disk swap', by: 'operator' }), T - DAY_MS, null);
  expect(laneOf('exclusive', T, T + 1000).spans).toMatchObject([
    { label: 'cargo bench', jobId: 7, status: 'done' },
  ]);
  expect(laneOf('paused', T, T + 1000).spans).toMatchObject([{ reason: 'disk swap', endedAt: null }]);
});

test.each([HOUR_MS, 7 * DAY_MS])(
  'counts a crowded lane over %i ms, and still draws its long jobs',
  (lengthMs) => {
    const { control, run, laneOf } = setUp();
    control.transaction(() => {
      for (let n = 0; n < 3000; n++)
        run('churn', T + n * 1000, T + n * 1000 + 10, n % 100 ? 'done' : 'failed');
      run('slow', T - 2 * HOUR_MS, T + 1000);
    })();
    const { buckets, spans } = laneOf('lens', T, T + lengthMs);
    const sum = (field: 'count' | 'failed' | 'busyMs') =>
      buckets.reduce((total, each) => total + each[field], 0);
    expect([sum('count'), sum('failed'), sum('busyMs')]).toEqual([3001, 30, 31_000 + 2 * HOUR_MS]);
    expect(buckets.length).toBeLessThanOrEqual(MAX_BUCKETS + 1);
    expect(spans.map((span) => span.label)).toEqual(['ws · slow']);
  },
);

test('the counts by the minute are pruned with the history', () => {
  const { control, run } = setUp();
  for (const minute of [0, 1, 2]) run('churn', T, T + minute * MINUTE_MS);
  expect(prunePast(control, T + 1.5 * MINUTE_MS, 100)).toBe(1);
  expect(control.prepare('SELECT min(minute) FROM activity_minutes').pluck().get()).toBe(T + MINUTE_MS);
});

test('no timeline or lag query scans a table', () => {
  const { control } = setUp();
  const prepare = vi.spyOn(control, 'prepare');
  readTimeline(control, T, T + MINUTE_MS);
  readTimeline(control, T, T + DAY_MS);
  readLag(control, 'week', 1, T);
  const queries = new Set(prepare.mock.calls.map(([sql]) => sql.replace(/(?<![\w'])(:[a-zA-Z]+|\?)/g, '1')));
  const steps = [...queries].flatMap(
    (sql) => control.prepare(`EXPLAIN QUERY PLAN ${sql}`).all() as { detail: string }[],
  );
  const reads = steps.map(({ detail }) => detail).filter((detail) => /^(SCAN|SEARCH)/.test(detail));
  expect(reads.length).toBeGreaterThan(8);
  expect(
    reads.filter((detail) => !/\(.*(ended_at|minute|status)[<>=].*\)|lag_episodes_open/.test(detail)),
  ).toEqual([]);
});
