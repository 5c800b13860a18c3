import { EventEmitter, setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../shared/clock.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { MINUTE_MS, SECOND_MS, formatDuration } from '../../shared/time.ts';
import type { Chain } from '../chain/chain.ts';
import {
  type MemberStatus,
  type Trouble,
  hasNewSource,
  sourceOf,
  writeStatus,
} from '../chain/member-status.ts';
import type { Pushes } from '../chain/pushes.ts';
import type { Standing } from '../chain/standing.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import type { JobRows, Origin } from '../jera/job-rows.ts';
import { fingerprintOf } from '../republish/fingerprint.ts';
import type { Publication } from '../warehouse/publication.ts';
import { FetchError } from '../workspace/fetch-error.ts';
import type { Mirror } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { type Lanes, REPUBLISH_SLOTS, createLanes } from './lanes.ts';

/** A push's republish needs the box only if it lasts this long. Yielding to each would starve the chain in a storm. */
const BRIEF_REPUBLISH_MS = 2 * SECOND_MS;
const REPUBLISH_LIMIT_MS = 60 * MINUTE_MS;

/** The work on one member that touches git and the warehouse. */
export interface MemberWork {
  readMirror(member: WorkspaceMember): Promise<Mirror | null>;
  mirrorBytes(member: WorkspaceMember): Promise<number>;
  checkSource(member: WorkspaceMember, signal: AbortSignal): Promise<Pick<Mirror, 'head' | 'branch'>>;
  fetchMirror(
    member: WorkspaceMember,
    tip: Pick<Mirror, 'head' | 'branch'>,
    signal: AbortSignal,
  ): Promise<Mirror>;
  republish(member: WorkspaceMember, mirror: Mirror, signal: AbortSignal): Promise<Publication>;
}

interface Parts {
  clock: Clock;
  writer: ControlWriter;
  rows: JobRows;
  standing: Standing;
  pushes: Pushes;
  chain: Pick<Chain, 'republished'>;
  work: MemberWork;
  /** Awaited before each visit, so that it acts on the workspace file and the data folder as they are now. */
  refresh(): Promise<void>;
  /** Called when `machineBusy` may have changed. */
  wakeWorker(): void;
}

/** One fetch of a member, if `fetch` is set, and the republish that follows it. */
interface Visit {
  fetch: boolean;
  origin: Origin;
  /** True if the member was republished. */
  done: Promise<boolean>;
}

/** Fetches and republishes each member: one visit at a time for a member, and members side by side. */
export class MemberKeeper extends EventEmitter<{
  fetched: [repo: string, head: string | null];
  fetchFailed: [repo: string];
}> {
  readonly #parts: Parts;
  readonly #stopping = new AbortController();
  readonly #lanes: Lanes;
  /** By member: the end of its last visit, and the visit that has not begun. */
  readonly #last = new Map<string, Promise<unknown>>();
  readonly #waiting = new Map<string, Visit>();
  /** Job ids of the republishes that read a whole member, and of those of a push that have not been brief. */
  readonly #builds = new Set<number>();
  readonly #slowRepublishes = new Set<number>();

  constructor(parts: Parts) {
    super();
    this.#parts = parts;
    this.#lanes = createLanes(parts.clock);
    setMaxListeners(0, this.#stopping.signal);
  }

  /** A republish that needs the box. Those of whole members get it while they queue for a slot, and no push waits to be folded. */
  machineBusy(): number | null {
    const [slow] = this.#slowRepublishes;
    const [build] = this.#parts.pushes.awaitFolds || this.#builds.size <= REPUBLISH_SLOTS ? [] : this.#builds;
    return slow ?? build ?? null;
  }

  /** Served by a fetch that starts after this call. True if the member was republished. */
  fetch(repo: string, origin: Origin): Promise<boolean> {
    return this.#request(repo, true, origin);
  }

  /** Republishes the member if it has moved, without asking its source. */
  catchUp(repo: string, origin: Origin): Promise<boolean> {
    return this.#request(repo, false, origin);
  }

  /** Resolves when the visits in flight have given up. */
  async stop(): Promise<void> {
    this.#stopping.abort(new ConsoleError('failed', 'The engine was stopped.'));
    await Promise.all(this.#last.values());
  }

  #request(repo: string, fetch: boolean, origin: Origin): Promise<boolean> {
    const waiting = this.#waiting.get(repo);
    if (waiting !== undefined) {
      waiting.fetch ||= fetch;
      if (origin.operator !== undefined) waiting.origin = origin;
      return waiting.done;
    }
    const visit: Visit = {
      fetch,
      origin,
      done: Promise.resolve(this.#last.get(repo)).then(async () => {
        this.#waiting.delete(repo);
        await this.#parts.refresh();
        return this.#makeVisit(repo, visit);
      }),
    };
    this.#waiting.set(repo, visit);
    this.#last.set(
      repo,
      visit.done.catch(() => undefined),
    );
    return visit.done;
  }

  async #makeVisit(repo: string, { fetch, origin }: Visit): Promise<boolean> {
    const { standing, pushes } = this.#parts;
    const member = standing.workspace.members.find(({ name }) => name === repo);
    this.#stopping.signal.throwIfAborted();
    if (member === undefined) return false;
    // Read at each visit, as it may have been deleted or found damaged. The next fetch then clones it anew.
    const found = await this.#parts.work.readMirror(member).catch(() => null);
    const known = standing.statusOf(repo).mirror;
    if (known && !found) pushes.mirrorLost(repo, known.head);
    if (!isDeepStrictEqual(found, known)) this.#update(repo, { mirror: found });
    if (fetch) await this.#fetch(member, origin);
    const { mirror } = standing.statusOf(repo);
    if (mirror === null) return false;
    if (standing.hasMoved(member)) return this.#republish(member, mirror, origin);
    pushes.published(repo);
    return false;
  }

  async #fetch(member: WorkspaceMember, origin: Origin): Promise<void> {
    const { standing, rows, clock, pushes } = this.#parts;
    const { signal } = this.#stopping;
    const repo = member.name;
    const { mirror: before, source, fetchTrouble } = standing.statusOf(repo);
    const startedAtMs = clock.now();
    const begin = (): number => rows.begin(this.#subject('workspace_fetch', repo), origin, startedAtMs);
    let jobId: number | undefined;
    signal.throwIfAborted();
    if (origin.operator !== undefined) standing.setActivity(repo, 'fetching');
    try {
      const tip = await this.#lanes.check(() => this.#parts.work.checkSource(member, signal));
      const seenAtMs = clock.now();
      const see = ({ head }: Pick<Mirror, 'head'>): void => {
        // The head of a new source or branch is no push.
        if (!hasNewSource({ source }, sourceOf(member))) pushes.seen(repo, head, seenAtMs);
      };
      see(tip);
      let mirror = before;
      // A shallow source can deepen without its head moving.
      if (
        before?.head !== tip.head ||
        before.branch !== tip.branch ||
        (before.boundary !== null && origin.cause !== 'push')
      ) {
        jobId = begin();
        standing.setActivity(repo, 'fetching');
        const lane = before === null ? this.#lanes.clone : this.#lanes.fetch;
        mirror = await lane(() => this.#parts.work.fetchMirror(member, tip, signal));
        rows.end(jobId, 'done');
        // The branch may have moved again since it was listed.
        see(mirror);
      }
      this.#update(repo, { mirror, source: sourceOf(member), checkedAtMs: clock.now(), fetchTrouble: null });
      pushes.fetched(repo);
      this.emit('fetched', repo, mirror?.head ?? null);
    } catch (error) {
      signal.throwIfAborted();
      const trouble = this.#troubleOf(error, fetchTrouble);
      this.emit('fetchFailed', repo);
      // A remote that stays down gets one row, not one a poll.
      if (trouble.message !== fetchTrouble?.message || origin.operator !== undefined) jobId ??= begin();
      if (jobId !== undefined) rows.end(jobId, 'failed', trouble.message);
      this.#update(repo, { fetchTrouble: trouble });
    } finally {
      standing.setActivity(repo, 'idle');
    }
  }

  async #republish(member: WorkspaceMember, mirror: Mirror, origin: Origin): Promise<boolean> {
    const { standing, rows, clock, wakeWorker } = this.#parts;
    const repo = member.name;
    this.#stopping.signal.throwIfAborted();
    const jobId = rows.begin(this.#subject('workspace_republish', repo), origin);
    const isBuild = standing.publicationOf(repo)?.fingerprint !== fingerprintOf(member, mirror);
    const cancelTake = isBuild
      ? undefined
      : clock.after(BRIEF_REPUBLISH_MS, () => {
          this.#slowRepublishes.add(jobId);
          wakeWorker();
        });
    if (isBuild) this.#builds.add(jobId);
    standing.setActivity(repo, 'republishing');
    wakeWorker();
    try {
      const work = (): Promise<Publication> => this.#republishInTime(member, mirror);
      const publication = await (isBuild
        ? this.#lanes.build(work, await this.#parts.work.mirrorBytes(member))
        : this.#lanes.republish(work));
      rows.end(jobId, 'done');
      this.#parts.chain.republished(publication, origin);
      this.#update(repo, { republishTrouble: null });
      return true;
    } catch (error) {
      this.#stopping.signal.throwIfAborted();
      const trouble = this.#troubleOf(error, standing.statusOf(repo).republishTrouble);
      rows.end(jobId, 'failed', trouble.message);
      this.#update(repo, { republishTrouble: trouble });
      return false;
    } finally {
      cancelTake?.();
      this.#builds.delete(jobId);
      this.#slowRepublishes.delete(jobId);
      standing.setActivity(repo, 'idle');
      wakeWorker();
    }
  }

  async #republishInTime(member: WorkspaceMember, mirror: Mirror): Promise<Publication> {
    const { clock, work } = this.#parts;
    const limit = new AbortController();
    const cancelLimit = clock.after(REPUBLISH_LIMIT_MS, () =>
      limit.abort(new Error(`It ran past its time limit of ${formatDuration(REPUBLISH_LIMIT_MS)}.`)),
    );
    try {
      return await work.republish(member, mirror, AbortSignal.any([limit.signal, this.#stopping.signal]));
    } catch (error) {
      limit.signal.throwIfAborted();
      throw error;
    } finally {
      cancelLimit();
    }
  }

  #subject<Kind extends string>(kind: Kind, repo: string): { kind: Kind; key: string; repo: string } {
    return { kind, key: `${kind}:${this.#parts.standing.workspace.name}:${repo}`, repo };
  }

  #troubleOf(error: unknown, before: Trouble | null): Trouble {
    return {
      message: messageOf(error),
      remedy:
        error instanceof FetchError
          ? error.remedy
          : 'It is tried again at each poll. Press Fetch now to try at once.',
      sinceMs: before?.sinceMs ?? this.#parts.clock.now(),
    };
  }

  #update(repo: string, change: Partial<MemberStatus>): void {
    const { standing, writer } = this.#parts;
    const status = { ...standing.statusOf(repo), ...change };
    standing.setStatus(repo, status);
    writeStatus(writer, repo, status);
  }
}
