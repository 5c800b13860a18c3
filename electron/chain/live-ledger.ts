import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../shared/clock.ts';
import type { Chain as ChainState, Ledger, LedgerChange, Cell } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';
import { type Throttle, throttle } from '../dispatch/throttle.ts';
import type { Gates } from '../jera/gates.ts';
import type { Worker } from '../jera/worker.ts';
import type { CellRef } from './cells.ts';
import { type MemberLedger, ledgerOf, memberLedgerOf, splitByMember, offlineChain } from './ledger.ts';
import type { Notices } from './notices.ts';
import type { Repopulator } from './repopulate.ts';
import type { Standing } from './standing.ts';

interface Options {
  clock: Clock;
  standing: Standing;
  gates: Gates;
  worker: Worker<CellRef>;
  repopulator: Repopulator;
  /** The last ledger of the engine before, so that what was stale then has been stale since. */
  inherited: Ledger | null;
  /** False in a host that only records a verb's effect: to whoever asks, no engine runs. */
  runsChain: boolean;
  notices: Notices;
  onChange(change: LedgerChange): void;
}

/** Keeps the ledger in memory, works out again only the members that changed, and announces the difference. */
export class LiveLedger {
  readonly #options: Options;
  readonly #throttle: Throttle;
  readonly #dirty: Set<string>;
  #parts: Map<string, MemberLedger>;
  #ledger: Ledger | null = null;
  #pending = true;
  #lastInstantMs = 0;
  #offline: boolean;

  constructor(options: Options) {
    const { clock, standing, worker, repopulator, notices } = options;
    this.#options = options;
    this.#offline = !options.runsChain;
    this.#parts = splitByMember(options.inherited);
    this.#dirty = new Set(standing.repos());
    this.#throttle = throttle(clock, () => this.#update());
    const review = (repos: readonly string[] = []): void => {
      for (const repo of repos) this.#dirty.add(repo);
      this.#pending = true;
      this.#throttle.request();
    };
    standing.on('changed', review);
    worker.on('changed', (cell) => review(cell && [cell.repo]));
    // The last job's end is what everyone waits for, and nothing follows that it could be announced with.
    worker.on('ended', () => worker.queued === 0 && this.#throttle.hurry());
    repopulator.on('changed', review);
    notices.on('changed', review);
  }

  /** Every later change is recorded at a later instant than this ledger's `takenAt`. */
  now(): Ledger {
    const ledger = this.#update();
    this.#lastInstantMs = Math.max(this.#lastInstantMs, this.#options.clock.now());
    return { ...ledger, takenAt: toIso(this.#lastInstantMs) };
  }

  /** Announces the last ledger, in which nothing runs. */
  stop(): void {
    const { standing } = this.#options;
    this.#offline = true;
    this.#pending = true;
    for (const repo of standing.repos()) standing.setActivity(repo, 'idle');
    this.#throttle.stop();
    this.#update();
  }

  #chainState(): ChainState {
    const { gates, worker, repopulator } = this.#options;
    const { hold } = gates;
    const { running, queued } = worker;
    if (this.#offline) return offlineChain(hold?.state === 'paused' ? hold : null);
    return {
      state: hold?.state ?? (running === null ? 'idle' : 'draining'),
      hold,
      queued,
      running: running && { jobId: running.id, key: running.key },
      repopulate: repopulator.progress,
    };
  }

  #update(): Ledger {
    if (this.#ledger !== null && !this.#pending) return this.#ledger;
    const { clock, standing, worker, notices, onChange } = this.#options;
    const nowMs = clock.now();
    const before = this.#ledger;
    const partsBefore = this.#parts;
    const activityOf = (key: string): Cell['activity'] => (this.#offline ? 'idle' : worker.activityOf(key));
    const parts = standing.workspace.members.map((member) => {
      const part = partsBefore.get(member.name);
      return part === undefined || this.#dirty.has(member.name)
        ? memberLedgerOf(standing, member, { nowMs, before: part, activityOf })
        : part;
    });
    // Later than any instant that was handed out, so that a past ledger is never ambiguous.
    const takenAtMs = Math.max(nowMs, this.#lastInstantMs + 1);
    const ledger = ledgerOf(standing, parts, {
      takenAtMs,
      chain: this.#chainState(),
      notices: notices.list(),
    });
    this.#parts = new Map(parts.map((part) => [part.member.name, part]));
    this.#ledger = ledger;
    this.#dirty.clear();
    this.#pending = false;

    const change: LedgerChange = { ...ledger, memberNames: [...this.#parts.keys()], members: [], cells: [] };
    for (const { member, cells } of parts) {
      const old = before === null ? undefined : partsBefore.get(member.name);
      if (!isDeepStrictEqual(member, old?.member)) change.members.push(member);
      change.cells.push(...cells.filter((cell, place) => !isDeepStrictEqual(cell, old?.cells[place])));
    }
    const same =
      change.members.length + change.cells.length === 0 &&
      isDeepStrictEqual(
        [ledger.chain, ledger.notices, change.memberNames],
        [before?.chain, before?.notices, [...partsBefore.keys()]],
      );
    if (!same) {
      this.#lastInstantMs = takenAtMs;
      onChange(change);
    }
    return ledger;
  }
}
