import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../shared/time.ts';
import { AlertBook } from '../alerts/alert-book.ts';
import { advance, BOOT, createRig, elapsed, listen, useFakeClock } from '../alerts/alerts.fixture.ts';
import { NOTIFICATION_CLAIM_LIMIT_MS } from '../alerts/notification-outbox.ts';
import { JOB_CLAIM_LIMIT_MS } from '../alerts/scheduled-jobs.ts';
import { WEBHOOK_CLAIM_LIMIT_MS } from '../alerts/webhook-outbox.ts';
import { type AttemptResult, DurableQueue, type QueueOptions } from './durable-queue.ts';

useFakeClock();

const OK = { ok: true, outcome: 'sent' };
const DOWN = { ok: false, outcome: 'down' };

function createQueue(perform: QueueOptions<string>['perform'] = () => OK, rig = createRig()) {
  const sent: [string, number][] = [];
  const queue = new DurableQueue<string>(rig.core, {
    name: 'scheduled',
    claimLimitMs: 30_000,
    maxTries: () => 5,
    perform(rows, signal) {
      sent.push([rows[0].payload, elapsed()]);
      return perform(rows, signal);
    },
    onChange() {},
  });
  onTestFinished(() => queue.stop());
  return { queue, sent, rig };
}

const hang = (_: unknown, signal: AbortSignal) =>
  new Promise<AttemptResult>((resolve) => signal.addEventListener('abort', () => resolve(OK)));

describe('a row goes out at its due time under a 5-minute ceiling', () => {
  test('when it was written before boot', async () => {
    const { queue, sent } = createQueue();
    queue.add('lane', 'first', BOOT + 20_000);
    queue.add('lane', 'second', BOOT + 20_100);
    queue.start();
    await advance(MINUTE_MS);
    expect(sent).toEqual([
      ['first', 20_000],
      ['second', 20_100],
    ]);
  });

  test('when it was written after boot, at the cost of no read until then', async () => {
    const { queue, sent, rig } = createQueue();
    queue.start();
    await advance(1000);
    queue.add('lane', 'late', BOOT + 20_000);
    rig.statements.length = 0;
    await advance(18_999);
    expect(rig.statements).toEqual([]);
    await advance(MINUTE_MS);
    expect(sent).toEqual([['late', 20_000]]);
  });

  test('when a row that is due but blocked lies before it', async () => {
    const { queue, sent, rig } = createQueue(hang);
    queue.add('slow', 'hangs', BOOT);
    queue.add('slow', 'blocked', BOOT);
    queue.add('other', 'later', BOOT + 20_000);
    queue.start();
    await advance(1);
    rig.statements.length = 0;
    await advance(19_998);
    expect(rig.statements).toEqual([]);
    await advance(1);
    expect(sent).toEqual([
      ['hangs', 0],
      ['later', 20_000],
    ]);
  });
});

test('each retry goes out at its due time, the last leaves a dead row, and that can be sent again', async () => {
  const { queue, sent } = createQueue(() => DOWN);
  const id = queue.add('lane', 'row', BOOT);
  queue.start();
  await advance(HOUR_MS);
  expect(sent.map(([, at]) => at)).toEqual([0, 1000, 3000, 7000, 15_000]);
  expect(queue.get(id)).toMatchObject({ state: 'dead', attempts: { length: 5 } });
  queue.revive(id);
  await advance(1000);
  expect(sent.slice(5).map(([, at]) => at - HOUR_MS)).toEqual([0, 1000]);
});

test('a clock set back a day does not put a retry off by a day', async () => {
  const { queue, sent } = createQueue(() => (sent.length === 1 ? DOWN : OK));
  queue.add('lane', 'row', BOOT);
  queue.start();
  await advance(500);
  vi.setSystemTime(Date.now() - DAY_MS);
  await advance(500);
  expect(sent).toHaveLength(2);
});

test('an attempt that hangs is given up 1 ms after its limit, and its late answer changes nothing', async () => {
  const { queue, sent } = createQueue((rows, signal) => (sent.length === 1 ? hang(rows, signal) : DOWN));
  const id = queue.add('lane', 'row', BOOT);
  queue.start();
  await advance(31_000);
  expect(sent.map(([, at]) => at)).toEqual([0, 30_001]);
  expect(queue.get(id)).toMatchObject({ state: 'pending', attempts: [{ ok: false }, { outcome: 'down' }] });
});

test('stopping leaves the row in flight due at once for the next engine', async () => {
  const first = createQueue(hang);
  first.queue.add('lane', 'row', BOOT);
  first.queue.start();
  await advance(1000);
  await first.queue.stop();
  const second = createQueue(undefined, first.rig);
  second.queue.start();
  await advance(0);
  expect(second.sent).toEqual([['row', 1000]]);
});

test('a database that cannot be written neither spins the queue nor loses the row', async () => {
  const { queue, sent, rig } = createQueue();
  queue.add('lane', 'row', BOOT);
  rig.core.control.pragma('query_only = ON');
  queue.start();
  await advance(10_000);
  expect(rig.log).toHaveLength(4);
  rig.core.control.pragma('query_only = OFF');
  await advance(MINUTE_MS);
  expect(sent).toEqual([['row', 15_000]]);
});

test('a claim left by a crash is taken again 1 ms after its limit, in all three queues', async () => {
  const receiver = await listen();
  const rig = createRig({ alerts: { webhooks: [{ url: receiver.url }] } }).start({ longLived: false });
  await rig.request('repopulate.schedule', { at: new Date(BOOT).toISOString() });
  new AlertBook(rig.core, () => {}).fireTest('oncall');
  await rig.crash();
  rig.core.control.exec(
    `UPDATE dispatches SET state = 'claimed', claimed_at = ${BOOT}, tries = 1 WHERE lane <> 'prune'`,
  );
  await advance(1000);
  rig.start();
  await advance(WEBHOOK_CLAIM_LIMIT_MS + 1 - elapsed());
  await rig.settled(1);
  await advance(JOB_CLAIM_LIMIT_MS);
  expect(rig.notified.map(({ at }) => at - BOOT)).toEqual([NOTIFICATION_CLAIM_LIMIT_MS + 1]);
  expect(receiver.posts.map(({ at }) => at - BOOT)).toEqual([WEBHOOK_CLAIM_LIMIT_MS + 1]);
  expect(rig.asked.map(({ at }) => at)).toEqual([JOB_CLAIM_LIMIT_MS + 1]);
  const [alert] = await rig.alerts();
  expect(Date.parse(alert!.deliveries[1]!.attempts[1]!.at) - BOOT).toBe(WEBHOOK_CLAIM_LIMIT_MS + 1);
});

describe('statements in an idle first minute, counted at the connection', () => {
  test.each([
    [true, 3],
    [false, 18],
  ])('three loops with soleWriter %s run %i', async (soleWriter, count) => {
    const { queue, rig } = createQueue();
    for (const loop of [queue, ...new AlertBook(rig.core, () => {}).outboxes]) loop.start({ soleWriter });
    await advance(MINUTE_MS);
    expect(rig.statements).toHaveLength(count);
  });

  test.each([0, 25])('all of the feature runs 6 with %i endpoints, and pushes add none', async (length) => {
    const { url } = await listen();
    const webhooks = Array.from({ length }, (_, index) => ({ url: `${url}/${index}` }));
    const rig = createRig({ alerts: { webhooks } }).start();
    for (let second = 0; second < 60; second += 2) {
      rig.goStale('engine');
      await advance(1000);
      rig.fold('engine');
      await advance(1000);
    }
    expect(rig.statements).toHaveLength(6);
  });
});
