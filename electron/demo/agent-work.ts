import type { Module, Routine, Step } from './code-model.ts';

/** The subjects of the commit that makes each mistake, and of the one that mends it. */
const MISTAKES = {
  paste: ['Weigh the jitter as a retry is weighed', 'Take the copy of the retry plan out of the jitter'],
  complex: ['Handle every kind of event in the delay', 'Take the special cases out of the delay'],
  cycle: ['Soften a retry with jitter', 'Stop the retry depending on the jitter'],
  downgrade: ['Pin an older release to get the build through', 'Go back to the newer release'],
  dead: ['Prepare a fallback for the retry', 'Remove the fallback that nothing calls'],
  untest: ['Remove the flaky tests of the retry', 'Bring back the tests of the retry'],
} as const;
export type Mistake = keyof typeof MISTAKES;

export interface AgentPlan {
  firstMistake: Mistake;
  /** The requirements that a downgrade puts in place. */
  older: Record<string, string>;
}

export interface AgentStep {
  subject: string;
  author: string;
  trailer: string;
  /** The mistakes that stand after it. */
  open: ReadonlySet<Mistake>;
}

const LEFT_OPEN = 2;
/** So many steps make every mistake once. From then on, each two make one and mend one. */
export const STEPS_A_ROUND = 1 + 2 * Object.keys(MISTAKES).length - LEFT_OPEN;

/** What the agents do, without end: they add their modules, make each mistake in turn, and mend it a little later. */
export function* agentSteps({ firstMistake }: AgentPlan, canCycle: boolean): Generator<AgentStep, never> {
  const kinds = (Object.keys(MISTAKES) as Mistake[]).filter((kind) => canCycle || kind !== 'cycle');
  const generated = { author: 'Platform Engineer', trailer: 'Generated-by: Coding Agent' };
  const assisted = { author: 'On-call Engineer', trailer: 'Assisted-by: Review Agent' };
  const open: Mistake[] = [];
  yield { subject: 'Add the retry and the jitter to recovery', ...generated, open: new Set() };
  for (let turn = kinds.indexOf(firstMistake); ; turn++) {
    const made = kinds[turn % kinds.length] as Mistake;
    open.push(made);
    yield { subject: MISTAKES[made][0], ...generated, open: new Set(open) };
    for (const mended of open.splice(0, open.length - LEFT_OPEN))
      yield { subject: MISTAKES[mended][1], ...(turn % 2 === 0 ? generated : assisted), open: new Set(open) };
  }
}

const PLAN: Step[] = [
  { kind: 'guard', field: 'attempts', bound: 12 },
  { kind: 'scan', field: 'latency', bound: 250 },
  { kind: 'branch', field: 'backlog', other: 'depth', bound: 64 },
  { kind: 'scale', field: 'attempts', bound: 3 },
  { kind: 'clamp', field: 'quota', bound: 4 },
];

const SPECIAL_CASES = ['priority', 'weight', 'age', 'depth', 'quota'].flatMap((field, at): Step[] => [
  { kind: 'scan', field, bound: 610 + at },
  { kind: 'branch', field, other: 'latency', bound: 720 + at },
]);

/** The agents' own modules, which nobody else edits. */
export function agentModules(open: ReadonlySet<Mistake>): Module[] {
  const given = <T>(mistake: Mistake, ...items: T[]): T[] => (open.has(mistake) ? items : []);
  const scale = (field: string, bound: number): Step => ({ kind: 'scale', field, bound });
  const exported = (name: string, ...steps: Step[]): Routine => ({ name, isPublic: true, steps });
  const moduleOf = (topic: string, tests: number[]): Module => ({
    area: 'recovery',
    stem: topic,
    topic,
    routines: [],
    tests,
  });

  const retry = moduleOf('retry', open.has('untest') ? [] : [1, 5, 10, 50, 100, 500]);
  const jitter = moduleOf('jitter', [2, 20]);
  const plan = exported('plan_retry', ...PLAN);
  const spread = exported('spread_jitter', scale('age', 7), ...given('paste', ...PLAN));
  retry.routines = [
    plan,
    ...given('cycle', exported('soften_retry', { kind: 'call', module: jitter, routine: spread })),
    ...given('dead', { name: 'fall_back', isPublic: false, steps: [scale('weight', 9), scale('depth', 2)] }),
  ];
  jitter.routines = [
    spread,
    exported(
      'delay_jitter',
      { kind: 'call', module: retry, routine: plan },
      ...given('complex', ...SPECIAL_CASES),
    ),
  ];
  return [retry, jitter];
}
