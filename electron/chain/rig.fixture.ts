import type { Job, JobCause } from '../../shared/contract/jobs.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { VirtualClock } from '../../shared/virtual-clock.fixture.ts';
import { ControlWriter } from '../control/control-writer.ts';
import { CONTROL_MIGRATIONS } from '../control/control.ts';
import { type ChainParts, assembleChain } from '../engine/assemble-chain.ts';
import type { Fold } from '../facts/define-fold.ts';
import { Folder } from '../folding/fold-cell.ts';
import { readStamps } from '../folding/stamps.ts';
import type { MemberWork } from '../members/member-keeper.ts';
import { listJobs } from '../queries/jobs.ts';
import { DEFAULT_PEOPLE } from '../facts/authors.ts';
import { fingerprintOf } from '../republish/fingerprint.ts';
import { openDatabase } from '../sqlite/database.ts';
import { readDerivedRows } from '../warehouse/derived-rows.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import { readPublications, writePublication, type Publication } from '../warehouse/publication.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import type { Mirror } from '../workspace/mirror.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Derived } from './chain.ts';
import { freshnessOf } from './freshness.ts';
import { type MemberLedger, memberLedgerOf } from './ledger.ts';

// The real jera, chain and member keeper on real SQLite, with a virtual clock. Git is reduced to a head such as
// "12/1": the number of its code, then that of its manifests. Each raw table holds just its number.

/** Small, so that a test can fill it. */
export const MAX_BACKLOG = 1000;

function toyFold(
  kind: Fold['kind'],
  name: string,
  rest: Partial<Fold>,
  text: (input: never) => unknown,
): Fold {
  const base = { version: 1, question: '', howToRead: '', inputs: ['files'], feeds: [], across: [] } as const;
  const fold = (input: never) => ({ rows: [{ text: JSON.stringify(text(input)) }], whyEmpty: '' });
  return { kind, name, ...base, columns: { text: 'text' }, fold, ...rest };
}

/** A feed's rows move with every tenth number. `lens_1` reads the feeds, and the last lens every member's manifests. */
export function toyFolds(feedCount: number, lensCount: number): Fold[] {
  const feeds = Array.from({ length: feedCount }, (_, index) =>
    toyFold('feed', `feed_${index + 1}`, {}, ({ files }: { files: string }) =>
      Math.floor(Number(files) / 10),
    ),
  );
  const lenses = Array.from({ length: lensCount }, (_, index) => {
    const reads: Partial<Fold> =
      index === 0 ? { feeds } : index === lensCount - 1 ? { inputs: [], across: ['manifest_deps'] } : {};
    return toyFold('lens', `lens_${index + 1}`, reads, (input) => input);
  });
  return [...feeds, ...lenses];
}

export function toyWorkspace(names: string[], settings: Partial<Workspace> = {}): Workspace {
  const members = names.map((name) => ({
    name,
    git: name,
    path: null,
    branch: null,
    exclude: [],
    people: DEFAULT_PEOPLE,
    shown: { name },
  }));
  return {
    name: 'ws',
    members,
    lenses: {},
    warnings: [],
    maxDeferMs: 10 * MINUTE_MS,
    foldTimeoutMs: 5 * MINUTE_MS,
    ...settings,
  } as Workspace;
}

/** It keeps its statements: with work this small, compiling them again would be two fifths of a simulation. */
function inMemory(migrations: readonly string[]) {
  const db = openDatabase(':memory:', migrations);
  const prepare = db.prepare.bind(db);
  const statements = new Map<string, unknown>();
  db.prepare = (sql) => (statements.get(sql) ?? statements.set(sql, prepare(sql)).get(sql)) as never;
  return db;
}

export class Rig {
  clock = new VirtualClock();
  readonly control = inMemory(CONTROL_MIGRATIONS);
  readonly warehouse = inMemory(WAREHOUSE_MIGRATIONS);
  readonly sources = new Map<string, string>();
  readonly mirrors = new Map<string, Mirror>();
  /** Each head that a source has told the engine, in order. */
  readonly seen: { repo: string; head: string; atMs: number }[] = [];
  /** A workspace file that the engine has yet to look at. */
  deployed: Workspace | null = null;
  /** Raising it fails the work that is in flight on the warehouse. */
  warehouseLosses = 0;
  /** Names of what goes wrong: `check:a`, `fetch:a`, `republish:a`, `reply:a` (after its commit), `a:lens_1`. */
  readonly failing = new Set<string>();
  /** `a:lens_1`, for each fold that was computed. */
  readonly folded: string[] = [];
  /** What the control writer gave up. */
  readonly losses: string[] = [];
  readonly ledgers = new Map<string, MemberLedger>();
  /** How long each step takes. A fold commits between `read` and `fold`; it is given `a:lens_1`. */
  durationMs: Record<'check' | 'fetch' | 'republish' | 'read' | 'fold', (subject: string) => number> = {
    check: () => 0,
    fetch: () => 0,
    republish: () => 0,
    read: () => 0,
    fold: () => 1000,
  };
  /** Stands in for a republish that does not end. */
  busy = false;
  workspace: Workspace;
  readonly folds: Fold[];
  writer!: ControlWriter;
  standing!: ChainParts['standing'];
  rows!: ChainParts['rows'];
  gates!: ChainParts['gates'];
  worker!: ChainParts['worker'];
  pushes!: ChainParts['pushes'];
  chain!: ChainParts['chain'];
  keeper!: ChainParts['keeper'];
  repopulator!: ChainParts['repopulator'];

  constructor(workspace: Workspace, folds: Fold[]) {
    this.workspace = workspace;
    this.folds = folds;
    ensureDerivedTables(this.warehouse, folds);
  }

  boot(): void {
    const { clock, control, warehouse, folds } = this;
    const tables = { read: (table: string, { contents }: Publication) => contents[table]!.id };
    const folder = new Folder(
      { raw: warehouse, derived: warehouse },
      folds,
      () => ({ ...tables, bytes: 0 }) as never,
    );
    const step = async (
      kind: keyof Rig['durationMs'],
      subject: string,
      fault: string,
      signal?: AbortSignal,
    ) => {
      const { warehouseLosses } = this;
      await clock.sleep(this.durationMs[kind](subject), signal);
      if (kind !== 'check' && kind !== 'fetch' && warehouseLosses !== this.warehouseLosses)
        throw new Error('Its thread ended');
      if (this.failing.has(fault)) throw new Error(`${fault} is broken`);
    };
    let lane: Promise<unknown> = Promise.resolve();
    const inOrder = <T>(work: () => T | Promise<T>): Promise<T> => {
      const result = lane.then(work);
      lane = result.catch(() => undefined);
      return result;
    };

    const derived: Derived = {
      fold: (task, signal) =>
        inOrder(async () => {
          const cell = `${task.repo}:${task.name}`;
          signal.throwIfAborted();
          await step('read', cell, cell, signal);
          const outcome = folder.fold(task);
          if (outcome.status === 'skipped') return outcome;
          this.folded.push(cell);
          await step('fold', cell, '', signal);
          return outcome;
        }),
    };
    const work: MemberWork = {
      readMirror: async ({ name }) => this.mirrors.get(name) ?? null,
      mirrorBytes: async ({ name }) => name.length,
      checkSource: async ({ name }) => {
        const head = this.sources.get(name) ?? '0/0';
        await step('check', name, `check:${name}`);
        this.seen.push({ repo: name, head, atMs: clock.now() });
        return { head, branch: 'main' };
      },
      fetchMirror: async ({ name }, tip) => {
        await step('fetch', name, `fetch:${name}`);
        return this.mirrors.set(name, { ...tip, boundary: null }).get(name)!;
      },
      republish: async (member, mirror) => {
        const { name } = member;
        const { head } = mirror;
        await step('republish', name, `republish:${name}`);
        const [code, manifests] = head!.split('/');
        const contents = { files: { id: code!, head }, manifest_deps: { id: manifests!, head } };
        const publication = {
          repo: name,
          head,
          fingerprint: fingerprintOf(member, mirror),
          partialHistory: false,
          sequence: 1,
          census: {},
          rewrittenAt: 1,
          contents,
        };
        writePublication(warehouse, publication);
        await step('read', name, `reply:${name}`);
        return publication;
      },
    };
    const writer = (this.writer = new ControlWriter(control, clock, {
      maxBacklog: MAX_BACKLOG,
      onLoss: (text) => this.losses.push(text),
    }));
    Object.assign(
      this,
      assembleChain({
        clock,
        writer,
        workspace: this.workspace,
        folds,
        derived,
        work,
        refresh: async () => this.refresh(),
        onJobsChanged() {},
      }),
    );
    this.standing.setWarehouse({ publications: readPublications(warehouse), stamps: readStamps(warehouse) });
    const machineBusy = this.keeper.machineBusy.bind(this.keeper);
    this.keeper.machineBusy = () => (this.busy ? 0 : machineBusy());
    this.chain.start();
    this.catchUp('boot');
  }

  /** The engine looks at the workspace file. */
  refresh(): void {
    if (this.deployed === null) return;
    [this.workspace, this.deployed] = [this.deployed, null];
    this.chain.setWorkspace(this.workspace);
    this.catchUp('config');
  }

  catchUp(cause: JobCause): void {
    for (const { name } of this.workspace.members) void this.keeper.catchUp(name, { cause });
  }

  /** The process dies, and a new one starts on the same files. */
  async crash(): Promise<void> {
    await this.clock.advance(0);
    this.clock.dropTimers();
    this.boot();
  }

  /** The source moves, and a poll sees it. */
  push(repo: string, head: string): void {
    this.sources.set(repo, head);
    void this.keeper.fetch(repo, { cause: 'push' });
  }

  setBusy(busy: boolean): void {
    this.busy = busy;
    this.worker.wake();
  }

  cell(repo: string, name: string) {
    return this.cells().find(({ cell }) => cell.repo === repo && cell.fold.name === name)!;
  }

  cells() {
    return this.standing.workspace.members.flatMap((member) => freshnessOf(this.standing, member));
  }

  /** The member's part of the ledger. Each call builds on the last, as the live ledger does. */
  ledgerOf(repo: string): MemberLedger {
    const member = this.standing.workspace.members.find(({ name }) => name === repo)!;
    const part = memberLedgerOf(this.standing, member, {
      nowMs: this.clock.now(),
      before: this.ledgers.get(repo),
      activityOf: (key) => this.worker.activityOf(key),
    });
    return this.ledgers.set(repo, part).get(repo)!;
  }

  allCurrent(): boolean {
    return this.cells().every(({ state }) => state === 'current');
  }

  rowsOf(repo: string, fold: Fold) {
    return readDerivedRows(this.warehouse, fold, repo);
  }

  /** `a:lens_1`, in run order. */
  queue(): string[] {
    return this.worker.inRunOrder().map(({ work }) => `${work.repo}:${work.fold.name}`);
  }

  /** Oldest first. */
  jobs(filter: Partial<Parameters<typeof listJobs>[0]> = {}): Job[] {
    this.writer.flush();
    return listJobs({ limit: 100_000, ...filter }, this).reverse();
  }
}

/** A booted rig with 3 feeds and 13 lenses, in which each fold takes a second, and all is current. */
export async function currentRig(
  members = ['a'],
  { feeds = 3, ...settings }: Partial<Workspace> & { feeds?: number } = {},
): Promise<Rig> {
  const rig = new Rig(toyWorkspace(members, settings), toyFolds(feeds, 13));
  rig.boot();
  for (const member of members) rig.push(member, '0/0');
  await rig.clock.advance(members.length * 30_000);
  rig.folded.length = 0;
  return rig;
}
