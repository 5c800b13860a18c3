import assert from 'node:assert/strict';
import { seededRandom } from '../../shared/seeded-random.ts';
import { DAY_MS, MINUTE_MS, SECOND_MS, toIso } from '../../shared/time.ts';
import { VirtualClock } from '../../shared/virtual-clock.fixture.ts';
import type { Fold } from '../facts/define-fold.ts';
import { acquireExclusive } from '../jera/exclusive.ts';
import { Rig, toyFolds, toyWorkspace } from './rig.fixture.ts';

const MEMBERS = ['a', 'b'];
const FOLDS = toyFolds(1, 3);
const FAULTS = MEMBERS.flatMap((repo) => [
  `check:${repo}`,
  `fetch:${repo}`,
  `republish:${repo}`,
  `reply:${repo}`,
  ...FOLDS.map(({ name }) => `${repo}:${name}`),
]);
const ACTIONS = 30;
const MAX_DEFER_MS = 3 * SECOND_MS;
const LONGEST_STEP_MS = 500;
const LONGEST_JOB_MS = 2 * LONGEST_STEP_MS;
/** Every cell once, and the readers of a feed once more. */
const DRAIN_MS = MEMBERS.length * (FOLDS.length + 1) * LONGEST_JOB_MS;
/** Under endless pushes: a push is published, its job waits out the backstop, and each other key runs twice. */
const FOLD_BOUND_MS = 3 * LONGEST_STEP_MS + 2 * MAX_DEFER_MS + 2 * DRAIN_MS;

const rig = new Rig(toyWorkspace(MEMBERS, { maxDeferMs: MAX_DEFER_MS, foldTimeoutMs: 5 * SECOND_MS }), FOLDS);
const jobsThatAre = rig.control
  .prepare<[string], [id: number, key: string]>(
    `SELECT id, key FROM jobs INDEXED BY jobs_by_status WHERE status = ? AND kind IN ('feed', 'lens')`,
  )
  .raw();
const storedRows = new Map(
  FOLDS.map(({ name }) => [name, rig.warehouse.prepare(`SELECT text FROM ${name} WHERE repo = ?`).pluck()]),
);

function reset(): void {
  rig.control.exec(
    ['jobs', 'faults', 'holds', 'epochs', 'member_status', 'sqlite_sequence']
      .map((table) => `DELETE FROM ${table};`)
      .join(''),
  );
  rig.warehouse.exec(
    ['publications', 'lens_runs', ...FOLDS.map(({ name }) => name)]
      .map((table) => `DELETE FROM ${table};`)
      .join(''),
  );
  for (const collection of [rig.sources, rig.mirrors, rig.failing]) collection.clear();
  rig.clock = new VirtualClock();
  rig.busy = false;
  rig.workspace = { ...rig.workspace, members: toyWorkspace(MEMBERS).members };
}

/** What a fresh build gives from the member's mirror and what the others have published, worked out with no stamp. */
function freshRows(repo: string, fold: Fold): string {
  const { workspace } = rig.standing;
  const input = {
    ...(fold.inputs.length > 0 && { files: rig.mirrors.get(repo)!.head!.split('/')[0] }),
    ...Object.fromEntries(fold.feeds.map((feed) => [feed.name, [{ text: freshRows(repo, feed as Fold) }]])),
    ...(fold.across.length > 0 && {
      repo,
      members: workspace.members.flatMap(({ name }) => {
        const head = rig.standing.publicationOf(name)?.head;
        return head ? { repo: name, manifest_deps: head.split('/')[1] } : [];
      }),
    }),
  };
  return fold.fold(input as never, {} as never).rows[0]!.text as string;
}

function checkSafety(): void {
  const { worker, writer } = rig;
  writer.flush();
  assert.equal(writer.error, null);
  const running = jobsThatAre.all('running');
  const rows = [...running, ...jobsThatAre.all('queued')];
  assert.ok(running.length <= 1, 'two jobs run at once');
  assert.equal(rows.length, worker.liveJobs().length, 'the held keys and the live job rows differ');
  for (const [id, key] of rows)
    assert.equal(worker.jobOf(key)?.id, id, `${key} has no live job row of its own`);
  for (const { cell, state } of rig.cells()) {
    if (state !== 'current') continue;
    const stored = storedRows.get(cell.fold.name)!.get(cell.repo);
    assert.equal(
      stored,
      freshRows(cell.repo, cell.fold),
      `${cell.key} shows current with rows from other inputs`,
    );
  }
}

/** One life of the chain: random faults, then endless pushes, then quiet. It throws if a rule is broken. */
export async function simulate(seed: number): Promise<void> {
  const random = seededRandom(seed);
  const pick = <T>(choices: readonly T[]): T => choices[random(choices.length)]!;
  const operator = { cause: 'operator', operator: 'operator' } as const;
  const step = (): number => pick([0, random(LONGEST_STEP_MS)]);
  let gateHolder = new AbortController();
  reset();
  const { clock } = rig;
  rig.durationMs = {
    check: step,
    fetch: () => 0,
    republish: step,
    read: step,
    fold: () => (random(30) === 0 ? MINUTE_MS : step()),
  };
  rig.boot();
  clock.afterStep = checkSafety;

  const setMembers = (names: string[]): void => {
    rig.workspace = { ...rig.workspace, members: toyWorkspace(names).members };
    rig.chain.setWorkspace(rig.workspace);
  };
  const setPause = (paused: boolean): void => {
    rig.gates.setPause(
      paused ? { state: 'paused', since: toIso(clock.now()), reason: '', by: 'operator', until: null } : null,
    );
    rig.worker.wake();
  };
  // Few heads, so that a push often goes back to an earlier one, as a force-push does.
  const push = (): void => rig.push(pick(MEMBERS), `${pick([0, 1, 10])}/${random(2)}`);
  const actions = [
    ...Array<typeof push>(8).fill(push),
    () => rig.failing.add(pick(FAULTS)),
    () => rig.failing.clear(),
    () => rig.setBusy(random(3) === 0),
    () => setPause(random(4) === 0),
    () => setMembers(pick([MEMBERS, MEMBERS, MEMBERS, ['a']])),
    () => clock.jump(pick([-DAY_MS, DAY_MS, -SECOND_MS])),
    () => rig.worker.retry([pick(rig.standing.cells())], operator),
    () => rig.repopulator.cancel(rig.repopulator.progress?.jobId ?? 0, 'Cancelled.'),
    () => {
      const jobs = rig.worker.liveJobs();
      if (jobs.length > 0) rig.worker.cancel(pick(jobs), 'Cancelled.');
    },
    () => {
      gateHolder.abort();
      gateHolder = new AbortController();
      const holder = {
        key: 'exclusive:ws',
        command: 'bench',
        operator: 'operator',
        signal: gateHolder.signal,
      };
      if (random(3) === 0) acquireExclusive(rig, holder).catch(() => undefined);
    },
    () => {
      const [running] = rig.jobs({ kind: 'repopulate', status: 'running' });
      const answer = rig.repopulator.start(pick([null, 'a']), 'operator');
      assert.equal(
        answer.accepted ? undefined : answer.runningJobId,
        running?.id,
        'only a Repopulate refuses a Repopulate',
      );
    },
    () => {
      gateHolder = new AbortController();
      return rig.crash();
    },
  ];
  for (let action = 0; action < ACTIONS; action++) {
    await pick(actions)();
    await clock.advance(random(2 * LONGEST_STEP_MS));
  }

  // The faults end. An operator retries what was cancelled or quarantined, as the ledger tells them to.
  rig.durationMs.fold = step;
  rig.failing.clear();
  gateHolder.abort();
  setPause(false);
  setMembers(MEMBERS);
  await clock.advance(5 * SECOND_MS);
  const { standing, worker } = rig;
  worker.retry(
    standing.cells().filter((cell) => standing.cancellationOf(cell) ?? standing.faultOf(cell)),
    operator,
  );

  if (seed % 4 === 0) {
    rig.setBusy(random(2) === 0);
    rig.folded.length = 0;
    const endMs = clock.elapsedMs + FOLD_BOUND_MS;
    for (let n = 2; new Set(rig.folded).size < MEMBERS.length * FOLDS.length; n++) {
      assert.ok(clock.elapsedMs < endMs, 'a cell starves under endless pushes');
      for (const repo of MEMBERS) rig.push(repo, `${n * 10}/${n}`);
      await clock.advance(1 + random(LONGEST_STEP_MS));
    }
  }

  rig.setBusy(false);
  for (const repo of MEMBERS) void rig.keeper.fetch(repo, { cause: 'push' });
  await clock.advance(6 * LONGEST_STEP_MS + DRAIN_MS);
  const behind = rig
    .cells()
    .flatMap(({ cell, state, reason }) => (state === 'current' ? [] : `${cell.key}: ${reason}`));
  assert.deepEqual(behind, [], 'not all is current one drain after the faults ended');
  assert.deepEqual(rig.jobs({ status: 'running' }), [], 'a job runs on after the drain');
}
