import { describeHold } from '../../shared/describe.ts';
import type { CellRef } from '../chain/cells.ts';
import type { Gates } from '../jera/gates.ts';
import type { Worker } from '../jera/worker.ts';
import { CHANGES_OFF } from '../workspace/finding-settings.ts';
import type { Reach } from './list-changes.ts';
import { MemberChanges, type MemberParts } from './member-changes.ts';
import { QUIET_MS, StormWatch } from './storm.ts';

interface Parts extends MemberParts {
  gates: Gates;
  worker: Worker<CellRef>;
  /** Whether it works without being asked. */
  isEager: boolean;
  onChanged(): void;
}

interface Waiter {
  repos: readonly string[];
  resolve(heldBy: string | null): void;
}

/** Has changes worked out behind the chain: a slice at a time, and only while the chain has nothing to do. */
export class ChangeKeeper {
  readonly #parts: Parts;
  /** The published members, with the `sequence` of each one's publication. */
  readonly #members = new Map<string, { changes: MemberChanges; sequence: number }>();
  readonly #waiters = new Set<Waiter>();
  readonly #storm = new StormWatch();
  #running: AbortController | null = null;
  #wakeUp: { delayMs: number; cancel(): void } | null = null;
  #isStopped = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#follow(parts.standing.repos());
    parts.standing.on('changed', (repos) => this.#follow(repos));
    parts.worker.on('changed', () => this.#wakeAfter(0));
  }

  /** By member: why its last slice failed. */
  problems(): Map<string, string> {
    return new Map(
      [...this.#members].flatMap(([repo, { changes }]) =>
        changes.trouble ? [[repo, changes.trouble.message] as const] : [],
      ),
    );
  }

  /** Resolves when these members' changes are worked out back to `reach`, or with what holds that up. */
  workOut(repos: readonly string[], reach: Reach | null, signal: AbortSignal): Promise<string | null> {
    const { promise, resolve } = Promise.withResolvers<string | null>();
    const waiter = { repos, resolve };
    if (reach) for (const repo of repos) this.#members.get(repo)?.changes.reachBack(reach);
    const leave = (): void => resolve('The request was given up.');
    signal.addEventListener('abort', leave);
    this.#waiters.add(waiter);
    this.#wakeAfter(0);
    return promise.finally(() => {
      signal.removeEventListener('abort', leave);
      this.#waiters.delete(waiter);
    });
  }

  stop(): void {
    this.#isStopped = true;
    this.#wakeUp?.cancel();
    this.#running?.abort();
    for (const { resolve } of this.#waiters) resolve('The engine was stopped.');
  }

  #follow(repos: readonly string[]): void {
    const { standing, clock } = this.#parts;
    for (const repo of repos) {
      const [known, sequence] = [this.#members.get(repo), standing.publicationOf(repo)?.sequence];
      if (sequence === undefined) this.#members.delete(repo);
      else
        this.#members.set(repo, {
          changes: known?.changes ?? new MemberChanges(repo, this.#parts),
          sequence,
        });
      if (known && known.sequence !== sequence) this.#storm.notePush(repo, clock.now());
    }
    this.#wakeAfter(0);
  }

  #wakeAfter(delayMs: number): void {
    const isWanted = this.#parts.isEager || this.#waiters.size > 0;
    if (this.#isStopped || !isWanted || this.#wakeUp?.delayMs === 0) return;
    this.#wakeUp?.cancel();
    this.#wakeUp = { delayMs, cancel: this.#parts.clock.after(delayMs, () => this.#wake()) };
  }

  #wake(): void {
    const { clock, standing, gates, work, isEager } = this.#parts;
    this.#wakeUp = null;
    const nowMs = clock.now();
    const hold = standing.workspace.changes.enabled
      ? gates.firmHold && describeHold(gates.firmHold, nowMs)
      : CHANGES_OFF;
    const isBusy = this.#isChainBusy();
    for (const waiter of this.#waiters) this.#review(waiter, hold, isBusy);
    if (hold !== null) return this.#running?.abort();
    if (this.#running !== null) return;
    if (this.#storm.isRaging(nowMs) && this.#waiters.size === 0) {
      work.restChanges();
      return this.#wakeAfter(QUIET_MS);
    }
    if (isBusy) return;

    const asked = [...this.#waiters].flatMap(({ repos }) => repos);
    // Of two with one rank the earlier goes on, so that a member's past is worked out with its tree in memory.
    const due = this.#dueAmong([...new Set([...asked, ...(isEager ? standing.repos() : [])])]);
    const readyAtMs = ({ trouble }: MemberChanges): number => trouble?.retryAtMs ?? nowMs;
    const [next] = due
      .filter((each) => readyAtMs(each) <= nowMs)
      .sort((a, b) => Number(a.rank) - Number(b.rank));
    if (next) void this.#run(next);
    else if (due.length > 0) this.#wakeAfter(Math.min(...due.map(readyAtMs)) - nowMs);
  }

  #dueAmong(repos: readonly string[]): MemberChanges[] {
    return repos
      .filter((repo) => this.#parts.standing.cellsOf(repo).length > 0)
      .flatMap((repo) => this.#members.get(repo)?.changes ?? [])
      .filter(({ rank }) => rank !== null);
  }

  #review({ repos, resolve }: Waiter, hold: string | null, isBusy: boolean): void {
    const due = this.#dueAmong(repos);
    const [first] = due;
    if (hold !== null) resolve(first ? hold : null);
    else if (!isBusy && due.every(({ trouble }) => trouble !== null))
      resolve(first?.trouble?.message ?? null);
  }

  /** A member's first fetch counts, since the others' requirements are held against its own. */
  #isChainBusy(): boolean {
    const { standing, worker } = this.#parts;
    const isOnItsWay = (repo: string): boolean =>
      standing.activityOf(repo) === 'republishing' ||
      (standing.activityOf(repo) === 'fetching' &&
        !this.#members.has(repo) &&
        !standing.statusOf(repo).fetchTrouble);
    return worker.hasWork || standing.repos().some(isOnItsWay);
  }

  async #run(member: MemberChanges): Promise<void> {
    this.#running = new AbortController();
    await member.runSlice(this.#running.signal);
    this.#running = null;
    if (!this.#isStopped) this.#parts.onChanged();
    this.#wakeAfter(0);
  }
}
