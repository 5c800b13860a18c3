import assert from 'node:assert/strict';
import { seededRandom } from '../../shared/seeded-random.ts';
import { DAY_MS, MINUTE_MS, SECOND_MS, toIso } from '../../shared/time.ts';
import { VirtualClock } from '../../shared/virtual-clock.fixture.ts';
import type { Fold } from '../facts/define-fold.ts';
import { acquireExclusive } from '../jera/exclusive.ts';
import { MAX_STRIKES } from '../jera/faults.ts';
import { readsFeed } from './cells.ts';
import { withAwaitedFeeds } from './freshness.ts';
import { MAX_BACKLOG, Rig, toyFolds, toyWorkspace } from './rig.fixture.ts';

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
const FOLD_TIMEOUT_MS = 5 * SECOND_MS;
const LONGEST_STEP_MS = 500;
const LONGEST_JOB_MS = 2 * LONGEST_STEP_MS;
/** Every cell once, and the readers of a feed once more. */
const DRAIN_MS = MEMBERS.length * (FOLDS.length + 1) * LONGEST_JOB_MS;
/** A check, a fetch, a republish and its reply. */
const VISIT_MS = 4 * LONGEST_STEP_MS;
/** Under endless pushes: a push is published, its job waits out the backstop, and each other key runs twice. */
const FOLD_BOUND_MS = VISIT_MS + 2 * MAX_DEFER_MS + 2 * DRAIN_MS;
const STALL_MS = 20 * SECOND_MS;

const rig = new Rig(
  toyWorkspace(MEMBERS, { maxDeferMs: MAX_DEFER_MS, foldTimeoutMs: FOLD_TIMEOUT_MS }),
  FOLDS,
);
const jobsThatAre = rig.control
  .prepare<[string], [id: number, key: string]>(
    `SELECT id, key FROM jobs INDEXED BY jobs_by_status WHERE status = ? AND kind IN ('feed', 'lens')`,
  )
  .raw();
const storedRows = new Map(
  FOLDS.map(({ name }) => [name, rig.warehouse.prepare(`SELECT text FROM ${name} WHERE repo = ?`).pluck()]),
);

const openEpisodes = rig.control
  .prepare<[], [repo: string, sinceMs: number]>(
    'SELECT repo, started_at FROM lag_episodes WHERE ended_at IS NULL',
  )
  .raw();

function emptyWarehouse(): void {
  rig.warehouse.exec(
    ['publications', 'lens_runs', ...FOLDS.map(({ name }) => `${name}_rows`)]
      .map((table) => `DELETE FROM ${table};`)
      .join(''),
  );
}

function setWritable(isWritable: boolean): void {
  rig.control.exec(`PRAGMA query_only = ${isWritable ? 'OFF' : 'ON'}`);
}

function reset(): void {
  setWritable(true);
  rig.control.exec(
    ['jobs', 'faults', 'holds', 'epochs', 'member_status', 'lag_episodes', 'sqlite_sequence']
      .map((table) => `DELETE FROM ${table};`)
      .join(''),
  );
  emptyWarehouse();
  for (const collection of [rig.sources, rig.mirrors, rig.failing, rig.ledgers]) collection.clear();
  for (const list of [rig.seen, rig.losses, rig.folded]) list.length = 0;
  rig.deployed = null;
  rig.clock = new VirtualClock();
  rig.busy = false;
  rig.workspace = { ...rig.workspace, members: toyWorkspace(MEMBERS).members };
}

/** The newest head that the engine can know of. */
function knownHead(repo: string): string {
  const known = rig.seen.findLast((seen) => seen.repo === repo) ?? rig.mirrors.get(repo);
  return (known ?? rig.standing.publicationOf(repo))!.head!;
}

/** What a fresh build gives from the member's known head and what the others have published, worked out with no stamp. */
function freshRows(repo: string, fold: Fold): string {
  const { workspace } = rig.standing;
  const input = {
    ...(fold.inputs.length > 0 && { files: knownHead(repo).split('/')[0] }),
    ...Object.fromEntries(fold.feeds.map((feed) => [feed.name, [{ text: freshRows(repo, feed as Fold) }]])),
    ...(fold.across.length > 0 && {
      repo,
      members: workspace.members.flatMap(({ name }) => {
        const head = rig.standing.publicationOf(name)?.head;
        return head ? { repo: name, manifest_deps: head.split('/')[1] } : [];
      }),
    }),
  };
  return [...fold.fold(input as never, {} as never, {} as never).rows][0]!.text as string;
}

function checkRows(): void {
  const { worker, standing } = rig;
  const running = jobsThatAre.all('running');
  const rows = [...running, ...jobsThatAre.all('queued')];
  assert.ok(running.length <= 1, 'two jobs run at once');
  if (!rig.losses.some((loss) => loss.includes('gap')))
    assert.equal(rows.length, worker.liveJobs().length, 'the held keys and the live job rows differ');
  for (const [id, key] of rows)
    assert.equal(worker.jobOf(key)?.id, id, `${key} has no live job row of its own`);
  const open = new Map(openEpisodes.all());
  for (const repo of standing.repos())
    assert.equal(open.get(repo) ?? null, standing.behindSinceOf(repo), `the lag of ${repo} is not recorded`);
}

/** Whatever goes wrong elsewhere, the worker never rests beside a job, and no cell is forgotten. */
function checkProgress(cells: ReturnType<Rig['cells']>): void {
  const { worker, gates, standing } = rig;
  const isResting = worker.running === null && gates.hold === null;
  assert.ok(
    !isResting || worker.liveJobs().every(({ retry }) => retry !== null),
    'the worker rests beside a job',
  );
  const behind = cells.filter(({ state }) => state !== 'current').map(({ cell }) => cell);
  for (const cell of behind) {
    const { repo } = cell;
    const member = standing.workspace.members.find(({ name }) => name === repo)!;
    const isExplained =
      worker.jobOf(cell.key) !== undefined ||
      standing.cancellationOf(cell) !== undefined ||
      (standing.faultOf(cell)?.strikes ?? 0) >= MAX_STRIKES ||
      behind.some((feed) => feed.repo === repo && readsFeed(cell.fold, feed.fold)) ||
      standing.publicationOf(repo) === undefined ||
      standing.hasMoved(member) ||
      standing.statusOf(repo).source === '' ||
      // Its fold may have read a commit of another member's republish that the engine has not heard of.
      (cell.fold.across.length > 0 && standing.workspace.members.some((other) => standing.hasMoved(other))) ||
      standing.statusOf(repo).pushes.at(-1)?.publishedAtMs === null;
    assert.ok(isExplained, `nothing will fold ${cell.key}`);
  }
}

/** No key starts more than twice while another job waits in the queue. */
function watchOvertaking(): void {
  const { worker } = rig;
  const overtakers = new WeakMap<object, string[]>();
  worker.on('started', ({ key }) => {
    for (const job of worker.liveJobs()) {
      if (job.startedAtMs !== null || job.retry !== null) continue;
      const keys = [...(overtakers.get(job) ?? []), key];
      overtakers.set(job, keys);
      if (keys.filter((other) => other === key).length > 2) starved ??= `${key} keeps overtaking ${job.key}`;
    }
  });
}
let starved: string | undefined;

function checkStep(): void {
  rig.writer.flush();
  if (rig.writer.error === null) checkRows();
  assert.equal(starved, undefined);
  const cells = rig.cells();
  checkProgress(cells);
  for (const { cell, state } of cells) {
    if (state !== 'current') continue;
    const stored = storedRows.get(cell.fold.name)!.get(cell.repo);
    assert.equal(
      stored,
      freshRows(cell.repo, cell.fold),
      `${cell.key} shows current with rows from other inputs`,
    );
  }
}

/**
 * Endless pushes to both members, while `b` has a fault that does not end. Every cell that the fault leaves alone
 * must keep being folded, and the lag of `a` must stay true and bounded.
 */
async function storm(random: (below: number) => number): Promise<void> {
  const { clock, durationMs } = rig;
  const usual = { ...durationMs };
  const broken = `b:${FOLDS[1 + random(FOLDS.length - 1)]!.name}`;
  const stall = (step: keyof typeof usual, subject: string, ms: number): void => {
    durationMs[step] = (what) => (what === subject ? ms : usual[step](what));
  };
  const fault = (['none', 'failure', 'time-out', 'check', 'fetch', 'republish'] as const)[random(6)]!;
  if (fault === 'failure') rig.failing.add(broken);
  else if (fault === 'time-out') stall('read', broken, MINUTE_MS);
  else if (fault !== 'none') stall(fault, 'b', STALL_MS);
  const spared = MEMBERS.flatMap((repo) => FOLDS.map(({ name }) => `${repo}:${name}`)).filter((cell) =>
    fault === 'failure' || fault === 'time-out' ? cell !== broken : fault === 'none' || cell.startsWith('a:'),
  );
  const boundMs = FOLD_BOUND_MS + (fault === 'time-out' ? 2 * FOLD_TIMEOUT_MS : 0);
  const firstJobId = rig.jobs({ limit: 1 })[0]?.id ?? 0;

  rig.setBusy(random(2) === 0);
  rig.folded.length = 0;
  const [startMs, firstSeen] = [clock.now(), rig.seen.length];
  const foldedAtMs = new Map(spared.map((cell) => [cell, startMs]));
  for (let n = 2; clock.now() < startMs + 2 * boundMs; n++) {
    for (const repo of MEMBERS) rig.push(repo, `${n * 10}/${n}`);
    await clock.advance(1 + random(4 * LONGEST_STEP_MS));
    for (const cell of rig.folded.splice(0)) foldedAtMs.set(cell, clock.now());
    for (const cell of spared)
      assert.ok(clock.now() - foldedAtMs.get(cell)! <= boundMs, `${cell} starves beside a ${fault}`);

    const { member, cells } = rig.ledgerOf('a');
    const { files = '0' } = JSON.parse((storedRows.get('lens_2')!.get('a') as string | undefined) ?? '{}');
    const unfolded = rig.seen
      .slice(firstSeen)
      .find(({ repo, head }) => repo === 'a' && Number(head.split('/')[0]) > Math.max(10, Number(files)));
    for (const since of [member.behindSince, cells[2]!.staleSince])
      assert.ok(unfolded === undefined || Date.parse(since!) <= unfolded.atMs, 'the lag of a is understated');
    for (const since of [member.behindSince, ...cells.map(({ staleSince }) => staleSince)])
      assert.ok(
        !since || clock.now() - Math.max(startMs, Date.parse(since)) <= boundMs,
        'the lag of a grows',
      );
  }
  const timeOuts = rig
    .jobs({ status: 'failed' })
    .filter(({ id, reason }) => id > firstJobId && reason!.includes('time limit'));
  assert.ok(timeOuts.length <= MAX_STRIKES, 'a fold keeps running to its time limit');
  Object.assign(durationMs, usual);
}

/** One life of the chain: random faults, then endless pushes beside a lasting one, then quiet. It throws if a rule is broken. */
export async function simulate(seed: number): Promise<void> {
  const random = seededRandom(seed);
  const pick = <T>(choices: readonly T[]): T => choices[random(choices.length)]!;
  const operator = { cause: 'operator', operator: 'operator' } as const;
  const step = (): number => pick([0, random(LONGEST_STEP_MS)]);
  const stepOrStall = (): number => (random(20) === 0 ? STALL_MS : step());
  let gateHolder = new AbortController();
  reset();
  const { clock } = rig;
  rig.durationMs = {
    check: step,
    fetch: stepOrStall,
    republish: stepOrStall,
    read: step,
    fold: () => (random(30) === 0 ? MINUTE_MS : step()),
  };
  rig.boot();
  starved = undefined;
  watchOvertaking();
  clock.afterStep = checkStep;

  const deploy = (names: string[]): void => {
    rig.deployed = { ...rig.workspace, members: toyWorkspace(names).members };
  };
  /** What an operator presses is refused while control.db cannot be written. */
  const unlessRefused = (press: () => void): void => {
    try {
      press();
    } catch (error) {
      if (!String(error).includes('Cannot write')) throw error;
    }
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
    () => unlessRefused(() => setPause(random(4) === 0)),
    () => {
      deploy(pick([MEMBERS, MEMBERS, MEMBERS, ['a']]));
      // Or else the next poll finds it.
      if (random(2) === 0) rig.refresh();
    },
    () =>
      pick([
        () => rig.mirrors.delete(pick(MEMBERS)),
        () => {
          rig.warehouseLosses += 1;
          emptyWarehouse();
          rig.standing.setWarehouse({ publications: [], stamps: [] });
          rig.catchUp('retry');
        },
      ])(),
    () =>
      pick([
        () => setWritable(true),
        () => setWritable(false),
        () => rig.writer.write(() => rig.control.exec('INSERT INTO epochs VALUES (NULL, NULL)')),
        () => {
          setWritable(false);
          for (let n = 0; n < MAX_BACKLOG; n++)
            rig.writer.write(() => n > 0 || rig.control.exec('DELETE FROM owner'));
        },
      ])(),
    () => clock.jump(pick([-DAY_MS, DAY_MS, -SECOND_MS])),
    () => rig.chain.retry(withAwaitedFeeds(rig.standing, pick(rig.standing.cells())), operator),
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
    () =>
      unlessRefused(() => {
        const [running] = rig.jobs({ kind: 'repopulate', status: 'running' });
        if (rig.writer.error !== null) return void rig.repopulator.start(null, 'operator');
        const answer = rig.repopulator.start(pick([null, 'a']), 'operator');
        assert.equal(
          answer.accepted ? undefined : answer.runningJobId,
          running?.id,
          'only a Repopulate refuses a Repopulate',
        );
      }),
    async () => {
      gateHolder = new AbortController();
      await clock.advance(0);
      // What control.db could not take dies with the process.
      if (rig.writer.error !== null) rig.seen.length = 0;
      setWritable(true);
      await rig.crash();
      watchOvertaking();
    },
  ];
  for (let action = 0; action < ACTIONS; action++) {
    await pick(actions)();
    await clock.advance(random(2 * LONGEST_STEP_MS));
  }

  /** An operator retries what was cancelled or set aside, as the ledger tells them to. */
  const endFaults = async (): Promise<void> => {
    Object.assign(rig.durationMs, { fetch: step, republish: step, fold: step });
    rig.failing.clear();
    setWritable(true);
    gateHolder.abort();
    setPause(false);
    deploy(MEMBERS);
    rig.refresh();
    for (const repo of MEMBERS) void rig.keeper.fetch(repo, { cause: 'push' });
    await clock.advance(2 * STALL_MS + 2 * VISIT_MS);
    const { standing, chain } = rig;
    chain.retry(
      standing.cells().filter((cell) => standing.cancellationOf(cell) ?? standing.faultOf(cell)),
      operator,
    );
  };
  await endFaults();
  if (seed % 4 === 0) {
    await storm(random);
    await endFaults();
  }

  rig.setBusy(false);
  for (const repo of MEMBERS) void rig.keeper.fetch(repo, { cause: 'push' });
  await clock.advance(2 * VISIT_MS + DRAIN_MS);
  const behind = rig
    .cells()
    .flatMap(({ cell, state, reason }) => (state === 'current' ? [] : `${cell.key}: ${reason}`));
  assert.deepEqual(behind, [], 'not all is current one drain after the faults ended');
  assert.deepEqual(openEpisodes.all(), [], 'a push still waits, although all is current');
  assert.deepEqual(rig.jobs({ status: 'running' }), [], 'a job runs on after the drain');
}
