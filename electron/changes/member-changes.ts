import type { Clock } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { MINUTE_MS, SECOND_MS, formatDuration } from '../../shared/time.ts';
import type { Standing } from '../chain/standing.ts';
import { THREAD_ENDED } from '../threads/thread-pool.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import type { ChangeTask, Left } from './change-worker.ts';
import type { Reach } from './list-changes.ts';
import { settingsOf, termsOf } from './terms.ts';

const SLICE_MS = 500;
const RETRY_MS = { first: SECOND_MS, longest: 5 * MINUTE_MS };
/** A change that has ended its thread, or run out of time, so often is unreadable. */
const MAX_CRASHES = 3;

export interface ChangeWork {
  /** Must reject soon after `signal` aborts. */
  workOutChanges(task: ChangeTask, signal: AbortSignal): Promise<Left>;
  /** Gives back the memory of the work, at the cost of a slower next change. */
  restChanges(): void;
}

export interface MemberParts {
  clock: Clock;
  standing: Standing;
  work: ChangeWork;
}

/** What the main thread knows of the work on one published member's changes. */
export class MemberChanges {
  trouble: { message: string; count: number; crashes: number; retryAtMs: number } | null = null;
  readonly #repo: string;
  readonly #parts: MemberParts;
  /** Its `#version()` when the last slice began, and what that slice left. */
  #last: { version: string; left: Left } | null = null;
  #reach: Reach | null = null;

  constructor(repo: string, parts: MemberParts) {
    this.#repo = repo;
    this.#parts = parts;
  }

  /** The lower, the sooner: a member that has moved, then pushed changes, then the past. Null if it needs nothing. */
  get rank(): number | null {
    if (this.#last?.version !== this.#version() || this.#reach !== null) return 0;
    return this.#last.left && { pushed: 1, past: 2 }[this.#last.left];
  }

  reachBack(reach: Reach): void {
    const { sinceMs, commits } = this.#reach ?? reach;
    this.#reach = { sinceMs: Math.min(sinceMs, reach.sinceMs), commits: Math.max(commits, reach.commits) };
  }

  /** It never rejects: a failure becomes its `trouble`. */
  async runSlice(stopped: AbortSignal): Promise<void> {
    const { clock, standing, work } = this.#parts;
    const { foldTimeoutMs } = standing.workspace;
    const [version, task, wasLeft] = [this.#version(), this.#task(), this.#last?.left];
    const limit = new AbortController();
    const cancelLimit = clock.after(foldTimeoutMs, () => limit.abort());
    try {
      this.#last = {
        version,
        left: await work.workOutChanges(task, AbortSignal.any([stopped, limit.signal])),
      };
      this.trouble = null;
      // Only a member that is pushed to is worth the memory of its tree.
      if (wasLeft === 'past' && this.#last.left === null) work.restChanges();
      if (this.#reach === task.reach) this.#reach = null;
    } catch (error) {
      if (stopped.aborted) return;
      const { count = 0, crashes = 0 } = this.trouble ?? {};
      this.trouble = {
        message: limit.signal.aborted
          ? `It took over ${formatDuration(foldTimeoutMs)}, which is fold_timeout.`
          : messageOf(error),
        count: count + 1,
        crashes: crashes + Number(messageOf(error).startsWith(THREAD_ENDED)),
        retryAtMs: clock.now() + Math.min(RETRY_MS.first * 2 ** count, RETRY_MS.longest),
      };
    } finally {
      cancelLimit();
    }
  }

  #version(): string {
    const { standing } = this.#parts;
    const { sequence, head } = standing.publicationOf(this.#repo) ?? {};
    return [sequence, head, standing.epochOf(this.#repo), settingsOf(standing.workspace)].join();
  }

  #task(): ChangeTask {
    const { clock, standing } = this.#parts;
    const { workspace } = standing;
    const member = workspace.members.find(({ name }) => name === this.#repo) as WorkspaceMember;
    const { trouble } = this;
    return {
      terms: termsOf(workspace, member),
      settings: settingsOf(workspace),
      epoch: standing.epochOf(this.#repo),
      changes: workspace.changes,
      others: workspace.members
        .filter((other) => other !== member)
        .map(({ name, exclude, fixtures }) => ({ name, exclude, fixtures })),
      reach: this.#reach,
      nowMs: clock.now(),
      // After a failure one change is tried at a time, so that the crashes that are counted are those of one.
      sliceMs: trouble ? 0 : SLICE_MS,
      whyGiveUp: trouble && trouble.crashes >= MAX_CRASHES ? trouble.message : null,
    };
  }
}
