import pLimit from 'p-limit';
import type { Clock } from '../../shared/clock.ts';
import type { EngineEvent, Result } from '../../shared/contract.ts';
import type { Build, binaryRequests } from '../../shared/contract/binaries.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
import type { Notice } from '../../shared/contract/ledger.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';
import { openThreadPool } from '../threads/thread-pool.ts';
import { mirrorDir, readMirror } from '../workspace/mirror-state.ts';
import { type Workspace, type WorkspaceMember, requireMember } from '../workspace/workspace.ts';
import { BinariesFile } from './binaries-file.ts';
import {
  type Recording,
  addBuild,
  findBuildOverPruned,
  listBuilds,
  pruneBuilds,
  readBuiltCommits,
  readLayers,
  readTopStack,
  replaceLayers,
  writeAncestors,
  writeOnBranch,
} from './build-rows.ts';
import type { BuildTasks, FactsSource } from './build-thread.ts';
import { describeCommit, findOnBranch, recount, resolveRef, sortByBranch } from './locate-commit.ts';
import { Uploads } from './uploads.ts';
import { type FileWatcher, watchBinaries } from './watch-binaries.ts';

/** The thread holds on to the memory of its largest binary, so it goes soon. */
const IDLE_MS = 3 * SECOND_MS;

interface Parts {
  clock: Clock;
  dataDir: string;
  workspace(): Workspace;
  emit(event: EngineEvent): void;
  notices: { set(subject: string, level: Notice['level'], text: string | null): void };
  /** Brings the member's mirror up to date, or says why it cannot. */
  fetch(repo: string, operator: string): Promise<string | null>;
}

export interface Builds extends FileWatcher {
  handlers: Handlers<typeof binaryRequests, Caller>;
  checkFile(): void;
  latest(): Build[];
  prune(limit: number): Promise<number>;
  stop(): Promise<void>;
}

/** Records builds, from a client's upload or a member's `binaries`. Queries read binaries.db by themselves. */
export function startBuilds({ clock, dataDir, workspace, emit, notices, fetch }: Parts): Builds {
  const announce = (): void => {
    emit({ name: 'binaries.changed', payload: {} });
    // The findings of binary_growth follow from the builds.
    emit({ name: 'changes.changed', payload: {} });
  };
  const repos = (): string[] => workspace().members.map(({ name }) => name);
  const file = new BinariesFile({
    dataDir,
    onProblem(text) {
      notices.set('binaries.db', 'error', text);
      announce();
    },
    onLoss(text) {
      notices.set('binaries.db loss', 'warning', text);
      announce();
    },
  });
  const thread = openThreadPool<BuildTasks>({
    entry: 'builds/build-thread',
    dataDir,
    threads: 1,
    tasksPerThread: 1,
    idleMs: { oldest: IDLE_MS, others: IDLE_MS },
  });
  const uploads = new Uploads();
  // A layer fits only the stack that it was packed for, so nothing else may write meanwhile.
  const inTurn = pLimit(1);

  function record(
    what: Pick<Recording, 'repo' | 'name' | 'commit' | 'recordedBy'>,
    source: FactsSource,
    confirm?: () => Promise<void>,
  ): Promise<Result<'binaries.add'>> {
    return inTurn(async () => {
      const mirror = mirrorDir(dataDir, what.repo);
      const located = await describeCommit(mirror, what.commit);
      const built = file.use((db) => readBuiltCommits(db, what.repo));
      const sorted = await sortByBranch(
        mirror,
        built.map(({ commit }) => commit),
      );
      const held = new Set(sorted.held);
      const recounted = await recount(
        mirror,
        built.filter(({ commit }) => held.has(commit)),
      );
      const [packedFor, stack] = file.use((db) => [db, readTopStack(db, what)] as const);
      const packed = await thread.run('pack', { source, stack });
      await confirm?.();
      const added = file.use((db) => {
        if (db !== packedFor)
          throw new ConsoleError('failed', `${db.name} was replaced just now. Try again.`);
        writeOnBranch(db, what.repo, sorted);
        writeAncestors(db, what.repo, recounted);
        return addBuild(db, { ...what, ...located, recordedAtMs: clock.now() }, packed);
      });
      announce();
      return added;
    });
  }

  async function prune(limit: number): Promise<number> {
    const beforeMs = clock.now() - workspace().retention.binaries;
    const pruned = file.useIfWhole((db) => pruneBuilds(db, repos(), beforeMs, limit)) ?? 0;
    if (pruned > 0) announce();
    for (;;) {
      const found = file.useIfWhole((db) => {
        const id = findBuildOverPruned(db);
        return id === undefined ? null : { db, id, layers: readLayers(db, id) };
      });
      if (found === null) return pruned;
      const merged = await thread.run('mergeLayers', found.layers);
      file.use((db) => {
        if (db === found.db) replaceLayers(db, found.id, merged);
      });
    }
  }

  /** An id that the mirror holds needs no fetch. Any other ref means what it does at the source now. */
  async function locate(member: WorkspaceMember, ref: string, { operator, signal }: Caller): Promise<string> {
    const mirror = mirrorDir(dataDir, member.name);
    const isHeldId = /^[\da-f]{7,64}$/.test(ref) && (await readMirror(mirror))?.head;
    const held = isHeldId ? await findOnBranch(mirror, ref) : null;
    if (held !== null) return held;
    const trouble = await fetch(member.name, operator);
    if (trouble !== null)
      throw new ConsoleError(
        'failed',
        `${member.name} cannot be fetched, so "${ref}" is not known: ${trouble}`,
      );
    return resolveRef(member, mirror, ref, { timeoutMs: workspace().fetchTimeoutMs, signal });
  }

  return {
    ...watchBinaries({
      workspace,
      file,
      record,
      onProblem: (text) => notices.set('binaries', 'warning', text),
    }),
    handlers: {
      'binaries.upload'({ upload, piece }, { signal }) {
        uploads.append(signal, upload, Buffer.from(piece, 'base64'));
        return {};
      },
      async 'binaries.add'({ upload, repo, name, commit }, caller) {
        const source = { upload: uploads.take(caller.signal, upload) };
        requireMember(workspace(), repo);
        const member = workspace().members.find((each) => each.name === repo) as WorkspaceMember;
        return record(
          { repo, name, commit: await locate(member, commit, caller), recordedBy: caller.operator },
          source,
        );
      },
    },
    checkFile: () => file.check(),
    latest: () => file.useIfWhole((db) => listBuilds(db, repos(), { latest: true }).builds) ?? [],
    prune: (limit) => inTurn(prune, limit),
    stop() {
      file.close();
      return thread.close();
    },
  };
}
