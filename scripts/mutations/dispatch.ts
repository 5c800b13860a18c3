import type { Mutation } from './mutation.ts';

const LOOP = { file: 'electron/dispatch/dispatch-loop.ts', tests: 'electron/dispatch/dispatch-loop.test.ts' };
const QUEUE = {
  file: 'electron/dispatch/durable-queue.ts',
  tests: 'electron/dispatch/durable-queue.test.ts',
};
const WEBHOOK_TESTS = 'electron/alerts/webhook-outbox.test.ts';
const ALERT_TESTS = 'electron/alerts/alerts.test.ts';

export const dispatchMutations: Mutation[] = [
  { rule: 'A sole writer does not poll', ...LOOP, find: 'return soleWriter &&', replace: 'return false &&' },
  {
    rule: 'A loop never sleeps past the due time',
    ...LOOP,
    find: 'this.#expect(dueAt);',
    replace: 'void dueAt;',
  },
  {
    rule: 'A past due time is not chased',
    ...LOOP,
    find: 'return atMs <= Math.min(tickStartedAt, this.#options.clock.now());',
    replace: 'return false;',
  },
  { rule: 'wakeAt moves the timer earlier', ...LOOP, find: 'this.#expect(atMs);', replace: '' },
  {
    rule: 'The due time is read once an idle streak',
    ...LOOP,
    find: '!this.#mustAskDue || !this.#started',
    replace: '!this.#started',
  },
  {
    rule: 'A wake during a tick earns one more',
    ...LOOP,
    find: 'this.#woken || !this.#started',
    replace: '!this.#started',
  },
  {
    rule: 'A row written for later sets the timer',
    ...QUEUE,
    find: 'this.#loop?.wakeAt(dueAt)',
    replace: 'void 0',
  },
  {
    rule: 'A claim is taken again 1 ms after its limit',
    ...QUEUE,
    find: 'claimLimitMs + 1',
    replace: 'claimLimitMs',
  },
  {
    rule: 'A resolve waits for its firing',
    file: QUEUE.file,
    find: 'ahead.add(sequence);',
    replace: '',
    tests: WEBHOOK_TESTS,
  },
  {
    rule: 'A resolve does not pass a dead firing',
    file: 'electron/alerts/webhook-outbox.ts',
    find: "firing?.state !== 'done'",
    replace: 'false',
    tests: WEBHOOK_TESTS,
  },
  {
    rule: 'The end of a pause never ends a newer one',
    file: 'electron/alerts/scheduled-jobs.ts',
    find: 'if (isInForce)',
    replace: '',
    tests: 'electron/alerts/scheduled-jobs.test.ts',
  },
  {
    rule: 'A commit raises one alert on its findings',
    file: 'electron/past/judged-commits.ts',
    find: '.changes > 0',
    replace: '.changes >= 0',
    tests: 'electron/alerts/finding-alerts.test.ts',
  },
  {
    rule: 'Findings that may have arrived are not sent again',
    file: 'electron/alerts/message.ts',
    find: '&& wasCutOff(row)',
    replace: '&& false',
    tests: 'electron/alerts/finding-alerts.test.ts',
  },
  {
    rule: 'A restart resolves no stale member',
    file: 'electron/alerts/rules.ts',
    find: ' && since > startedAt',
    replace: '',
    tests: ALERT_TESTS,
  },
  {
    rule: 'Retry resolves no failed fold',
    file: 'electron/alerts/rules.ts',
    find: ' && !isUnproven',
    replace: '',
    tests: ALERT_TESTS,
  },
];
