import type { Mutation } from './mutation.ts';

const QUEUE = { file: 'electron/jera/chain-queue.ts', tests: 'electron/jera/chain-queue.test.ts' };
const WORKER = 'electron/jera/worker.test.ts';
const GATES = { file: 'electron/jera/gates.ts', tests: WORKER };
const CHAIN = 'electron/chain/chain.test.ts';
const REPOPULATE = { file: 'electron/chain/repopulate.ts', tests: 'electron/chain/repopulate.test.ts' };
const LOCK = 'if (this.#run !== null) return { accepted: false, runningJobId: this.#run.jobId };';

export const chainMutations: Mutation[] = [
  {
    rule: 'A running key re-arms',
    ...QUEUE,
    tests: WORKER,
    test: 're-arm exactly once',
    find: 'this.#rearmed = true;',
    replace: '',
  },
  {
    rule: 'It re-arms only once',
    ...QUEUE,
    tests: WORKER,
    test: 're-arm exactly once',
    find: 'this.#rearmed = true;',
    replace: 'this.#rearmed = Boolean(create());',
  },
  {
    rule: 'The ceiling counts across jobs',
    ...GATES,
    test: 'never goes false',
    find: 'Math.min(this.#busySinceMs ?? nowMs, nowMs)',
    replace: 'Math.min(waitingSinceMs === null ? nowMs : (this.#busySinceMs ?? nowMs), nowMs)',
  },
  {
    rule: 'The backstop',
    ...GATES,
    test: 'flaps',
    find: 'waitingSinceMs + 2 * maxDeferMs',
    replace: 'Infinity',
  },
  {
    rule: 'The exclusive gate has no expiry',
    ...GATES,
    test: 'outlasts max_defer',
    find: 'this.#exclusive = hold;',
    replace:
      'this.#exclusive = hold;\n    this.#options.clock.after(this.#options.maxDeferMs(), () => (this.#exclusive = null));',
  },
  {
    rule: 'A key has no generation',
    file: 'electron/chain/chain.ts',
    tests: CHAIN,
    test: 'a key has no generation',
    find: 'worker.submit(this.#published(cells), origin)',
    replace:
      'worker.submit(this.#published(cells).map((cell) => ({ ...cell, key: cell.key + JSON.stringify(this.#parts.standing.basisOf(cell)) })), origin)',
  },
  {
    rule: 'A duplicate keeps its place',
    ...QUEUE,
    test: 'lens 2 is at the head',
    find: "if (this.#lanes[kind].has(key)) return 'duplicate';",
    replace: 'this.#lanes[kind].delete(key);',
  },
  {
    rule: 'A job stamps the generation that it started at',
    file: 'electron/chain/fold-cell.ts',
    tests: CHAIN,
    test: 'stamps the generation',
    find: 'generation: generationOf(found.basis),',
    replace: 'generation: generationOf(found.before?.basis ?? found.basis),',
  },
  {
    rule: 'A job skips a generation that is held',
    file: 'electron/chain/fold-cell.ts',
    tests: CHAIN,
    test: 'skips when',
    find: 'stamp?.generation === generationOf(basis)',
    replace: 'false',
  },
  {
    rule: 'A feed overtakes a lens at most once',
    ...QUEUE,
    test: 'lens 13',
    find: '> lens.step',
    replace: '> Infinity',
  },
  {
    rule: 'A fetch does not refuse Repopulate',
    ...REPOPULATE,
    test: 'it is accepted during',
    find: LOCK,
    replace: `${LOCK}\n    if (this.#parts.standing.activityOf('a') === 'fetching') return { accepted: false, runningJobId: 0 };`,
  },
  {
    rule: 'A republish does not refuse Repopulate',
    ...REPOPULATE,
    test: 'it is accepted during',
    find: LOCK,
    replace: `${LOCK}\n    if (this.#parts.gates.busySinceMs !== null) return { accepted: false, runningJobId: 0 };`,
  },
  {
    rule: 'Another Repopulate does',
    ...REPOPULATE,
    test: 'refused only by another',
    find: LOCK,
    replace: '',
  },
  {
    rule: 'A cell behind a failed feed has settled',
    ...REPOPULATE,
    file: 'electron/chain/settle.ts',
    test: 'when a feed fails',
    find: "activity === 'idle' || activity === 'retrying'",
    replace: 'standing.stampOf({ repo, fold }) !== undefined',
  },
  {
    rule: 'A new epoch rewrites the rows',
    ...REPOPULATE,
    file: 'electron/chain/stamps.ts',
    test: 'keeps nothing derived',
    find: ' && stamp.basis.epoch === epoch',
    replace: '',
  },
  {
    rule: 'A lens never reads a feed of an older epoch',
    ...REPOPULATE,
    file: 'electron/chain/fold-cell.ts',
    test: 'keeps nothing derived',
    find: 'outdated !== undefined',
    replace: 'false',
  },
  {
    rule: 'A member that has moved is stale',
    file: 'electron/chain/freshness.ts',
    tests: CHAIN,
    test: 'republish failed',
    find: "if (whyMoved !== null) return ['stale', whyMoved];",
    replace: '',
  },
  {
    rule: 'Orphans are stopped',
    file: 'electron/jera/orphans.ts',
    tests: WORKER,
    test: 'stopped at boot',
    find: "stopOpenWork(db, nowMs, 'Its process is gone: the engine was killed or crashed.');",
    replace: '',
  },
];
