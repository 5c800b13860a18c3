import { crc32 } from 'node:zlib';
import { seededRandom } from '../../shared/seeded-random.ts';
import { type AgentPlan, agentModules, agentSteps } from './agent-work.ts';
import {
  FIELDS,
  LIST_FIELDS,
  type Module,
  type Routine,
  type SourceFiles,
  type Step,
  fileOf,
  importsOf,
  inWords,
} from './code-model.ts';
import { go } from './dialects/go.ts';
import { python } from './dialects/python.ts';
import { rust } from './dialects/rust.ts';
import { typescript } from './dialects/typescript.ts';

const DIALECTS = { rust, typescript, python, go };

/** All that decides a made-up history. */
export interface Project {
  /** A valid package name in its language. */
  name: string;
  language: keyof typeof DIALECTS;
  /** How many modules it grows to. Tests and a few other files come on top. */
  files: number;
  /** Version requirements by package. */
  requires: Record<string, string>;
  agents: AgentPlan;
}

export type Hands = 'people' | 'agents';

export interface InventedCommit {
  subject: string;
  author: string;
  /** Only an agent's commit has one. */
  trailer?: string;
  /** New text by path; null deletes. Call it before taking the next commit, or not at all. */
  files(): Record<string, string | null>;
}

const AREAS = ['core', 'storage', 'transport', 'scheduling', 'billing'];
const MODULES_AN_AREA = 12;
const TOPICS =
  'queue lease session cursor budget backoff route cache batch window ledger token shard replica invoice quota heartbeat snapshot journal throttle tenant channel digest rollout upload mailbox deadline cluster manifest signal'.split(
    ' ',
  );
const VERBS = 'score estimate weigh rank settle drain merge trim renew probe'.split(' ');
const SUFFIXES = ['rules', 'policy', 'limits'];
const PASSERS_BY = ['On-call Engineer', 'Platform Engineer', 'New Starter'];
const MAX_STEPS = 22;
const MAX_TESTS = 8;

/**
 * A project's commits without end, the same each time. A few modules draw most of the work and the fixes, and each
 * area has its owner. Along the way come a paste, an import cycle and routines that nothing calls.
 * The agents' commits may come anywhere after the first, and change nothing in what the people do.
 */
export function inventHistory(project: Project): Record<Hands, Generator<InventedCommit, never>> {
  const requires = { ...project.requires };
  const dialect = DIALECTS[project.language](project.name, requires);
  const below = seededRandom(crc32(project.name));
  const random = (): number => below(2 ** 32) / 2 ** 32;
  const pick = <T>(items: readonly T[], skew = 1): T =>
    items[Math.floor(random() ** skew * items.length)] as T;
  const numbered = (names: string[], at: number): string =>
    `${names[at % names.length]}${at < names.length ? '' : Math.floor(at / names.length) + 1}`;

  const areaCount = Math.max(
    Math.min(AREAS.length, Math.ceil(project.files / 4)),
    Math.ceil(project.files / MODULES_AN_AREA),
  );
  const areas = Array.from({ length: areaCount }, (_, at) => numbered(AREAS, at));
  const topics = TOPICS.map((topic) => ({ topic, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ topic }) => topic);
  const modules: Module[] = [];
  let ofAgents: Module[] = [];
  let minor = 1;
  const frame = (): SourceFiles => dialect.frame([...modules, ...ofAgents]);
  const sourcesOf = (some: Module[]): SourceFiles =>
    Object.fromEntries(some.map((one) => [dialect.pathOf(one), dialect.module(one)]));

  function newStep(): Step {
    const [field, other, bound] = [pick(FIELDS), pick(FIELDS), 2 + below(500)];
    const kind = pick(['guard', 'scale', 'clamp', 'scan', 'branch', 'branch', 'largest'] as const);
    if (kind === 'largest') return { kind, field: pick(LIST_FIELDS) };
    return kind === 'branch' ? { kind, field, other, bound } : { kind, field, bound };
  }

  function addRoutine(module: Module, isPublic: boolean, steps = [newStep(), newStep()]): Routine {
    const verb = VERBS[(modules.indexOf(module) + module.routines.length) % VERBS.length];
    const routine = { name: `${verb}_${module.topic}`, isPublic, steps };
    module.routines.push(routine);
    return routine;
  }

  /** First routines are called and call no other module, so nothing recurses. */
  function addCaller(module: Module, callee: Module): void {
    const call: Step = { kind: 'call', module: callee, routine: callee.routines[0] as Routine };
    addRoutine(module, true, [newStep(), call, newStep()]);
  }

  function commit(
    subject: string,
    touched: Module[],
    more: () => Record<string, string | null> = () => ({}),
  ): InventedCommit {
    const area = touched[0]?.area.replace(/^./, (first) => first.toUpperCase());
    const author =
      area === undefined ? 'Release Bot' : random() < 0.75 ? `${area} Maintainer` : pick(PASSERS_BY, 2);
    return { subject, author, files: () => ({ ...sourcesOf(touched), ...more() }) };
  }

  const testsOf = (module: Module): SourceFiles =>
    module.tests.length > 0 ? { [dialect.testPathOf(module)]: dialect.tests(module) } : {};

  function addModule(): InventedCommit {
    const at = modules.length;
    const topic = numbered(topics, at);
    const area = areas[at % areas.length] as string;
    const module: Module = { area, topic, stem: topic, routines: [], tests: at % 3 === 1 ? [] : [10] };
    // Areas are layers: a module builds on its own and on those below.
    const beneath = modules.filter((other) => areas.indexOf(other.area) <= areas.indexOf(area));
    const neighbour = modules[at - areas.length];
    modules.push(module);
    addRoutine(module, true);
    if (beneath.length > 0) addCaller(module, neighbour ?? pick(beneath));
    if (at % 5 === 2) addRoutine(module, false);
    if (at % 7 === 5) {
      const pasted = Array.from({ length: 5 }, newStep);
      for (const one of [module, neighbour ?? module]) addRoutine(one, true, structuredClone(pasted));
    }
    if (neighbour && at % 6 === 0) addCaller(neighbour, module);
    const touched = neighbour ? [module, neighbour] : [module];
    return commit(`Add the ${topic} to ${area}`, touched, () => ({
      ...frame(),
      ...testsOf(module),
    }));
  }

  function grow(routine: Routine, step: Step): void {
    const oldest = routine.steps.findIndex(({ kind }) => kind !== 'call');
    if (routine.steps.length >= MAX_STEPS) routine.steps.splice(oldest, 1);
    routine.steps.push(step);
  }

  function fix(module: Module): InventedCommit {
    const [routine, field] = [pick(module.routines, 2), pick(FIELDS)];
    grow(routine, { kind: pick(['guard', 'clamp'] as const), field, bound: 2 + below(500) });
    if (module.tests.length > 0)
      module.tests = [...module.tests, (module.tests.at(-1) ?? 0) + 1 + below(40)].slice(-MAX_TESTS);
    const fault = pick([
      `overflow of ${field}`,
      `an off-by-one in ${field}`,
      `a crash on negative ${field}`,
      `stale ${field}`,
    ]);
    return commit(`Fix ${fault} in the ${module.topic}`, [module], () => testsOf(module));
  }

  function extend(module: Module): InventedCommit {
    // Modules come in pairs, and work on one tends to drag in the other.
    const partner = modules[modules.indexOf(module) ^ 1];
    const touched = partner && random() < 0.6 ? [module, partner] : [module];
    for (const one of touched) grow(pick(one.routines, 2), newStep());
    const [field, { topic }] = [pick(FIELDS), module];
    return commit(
      pick([
        `Take ${field} into account in the ${topic}`,
        `Weigh the ${topic} by ${field}`,
        `Let the ${topic} react to ${field}`,
      ]),
      touched,
    );
  }

  function split(module: Module): InventedCommit {
    const routine = pick(module.routines, 2);
    if (module.routines.length >= 6 || routine.steps.length < 6) return extend(module);
    const part = addRoutine(module, false, routine.steps.splice(-3));
    routine.steps.push({ kind: 'call', module, routine: part });
    return commit(`Split up "${inWords(routine.name)}"`, [module]);
  }

  function rename(module: Module): InventedCommit {
    const [from, before] = [dialect.pathOf(module), module.stem];
    module.stem = `${module.topic}_${pick(SUFFIXES.filter((suffix) => !before.endsWith(suffix)))}`;
    const users = modules.filter((other) => importsOf(other).some(([used]) => used === module));
    return commit(`Rename ${before} to ${module.stem}`, [module, ...users], () => ({
      [from]: null,
      ...frame(),
      ...testsOf(module),
    }));
  }

  function sweep(): InventedCommit {
    const start = below(modules.length);
    const touched = modules.slice(start, start + 8);
    for (const module of touched) for (const routine of module.routines) grow(routine, newStep());
    return commit(`Rework how ${pick(FIELDS)} is counted`, touched);
  }

  function* byPeople(): Generator<InventedCommit, never> {
    yield commit(`Start ${project.name}`, [], () => ({
      'README.md': fileOf(
        `# ${project.name}\n\nMade-up code, generated for Nornir Console. It is not meant to run.`,
      ),
      ...dialect.manifest(minor),
      ...frame(),
    }));
    for (;;) {
      const roll = random();
      if (modules.length < Math.min(2, project.files) || (modules.length < project.files && random() < 0.25))
        yield addModule();
      else if (roll < 0.3) yield fix(pick(modules, 4));
      else if (roll < 0.87) yield extend(pick(modules, 3));
      else if (roll < 0.95) yield split(pick(modules, 2));
      else if (roll < 0.96) yield rename(pick(modules));
      else if (roll < 0.975) yield sweep();
      else yield commit(`Release 0.${++minor}.0`, [], () => dialect.manifest(minor));
    }
  }

  function* byAgents(): Generator<InventedCommit, never> {
    // Go's compiler refuses a cycle.
    const steps = agentSteps(project.agents, project.language !== 'go');
    for (;;) {
      const { open, ...about } = steps.next().value;
      ofAgents = agentModules(open);
      Object.assign(requires, project.requires, open.has('downgrade') ? project.agents.older : {});
      const tests = ofAgents.map(
        (one) => [dialect.testPathOf(one), one.tests.length > 0 ? dialect.tests(one) : null] as const,
      );
      yield {
        ...about,
        files: () => ({
          ...sourcesOf(ofAgents),
          ...Object.fromEntries(tests),
          ...frame(),
          ...dialect.manifest(minor),
        }),
      };
    }
  }

  return { people: byPeople(), agents: byAgents() };
}
