import { isDeepStrictEqual } from 'node:util';
import type { Chain as ChainState, Ledger, LedgerChange, Notice } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';
import { throttle } from '../dispatch/throttle.ts';
import type { Chain } from './chain.ts';
import { type LedgerLine, ledgerOf, lineOf, linesOf, offlineChain } from './ledger.ts';
import type { Repopulator } from './repopulate.ts';

interface Options {
  chain: Chain;
  repopulator: Repopulator;
  /** The last ledger of the engine before, so that what was stale then has been stale since. */
  inherited: Ledger | null;
  /** False in a host that only records a verb's effect: to whoever asks, no engine runs. */
  runsChain: boolean;
  notices(): Notice[];
  onChange(change: LedgerChange): void;
}

/** Keeps the ledger in memory, works out again only the members that changed, and announces the difference. */
export class LiveLedger {
  readonly #options: Options;
  readonly #throttle: ReturnType<typeof throttle>;
  readonly #dirty: Set<string>;
  #lines: Map<string, LedgerLine>;
  #ledger: Ledger | null = null;
  #pending = true;
  #lastInstantMs = 0;
  #offline: boolean;

  constructor(options: Options) {
    const { chain } = options;
    this.#options = options;
    this.#offline = !options.runsChain;
    this.#lines = linesOf(options.inherited);
    this.#dirty = new Set(chain.standing.chains.keys());
    this.#throttle = throttle(chain.clock, () => this.#update());
    chain.on('changed', (repos) => {
      for (const repo of repos) this.#dirty.add(repo);
      this.#pending = true;
      this.#throttle.request();
    });
  }

  now(): Ledger {
    const ledger = this.#update();
    this.#lastInstantMs = Math.max(this.#lastInstantMs, this.#options.chain.clock.now());
    return { ...ledger, takenAt: toIso(this.#lastInstantMs) };
  }

  /** Announces the last ledger, in which nothing runs. */
  stop(): void {
    const { chain } = this.#options;
    this.#offline = true;
    chain.standing.activities.clear();
    chain.emit('changed', [...chain.standing.chains.keys()]);
    this.#throttle.stop();
    this.#update();
  }

  #chainState(): ChainState {
    const { chain, repopulator } = this.#options;
    const { hold } = chain.gates;
    const { running, queued } = chain.worker;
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
    const { chain, notices, onChange } = this.#options;
    const { standing } = chain;
    const nowMs = chain.clock.now();
    const before = this.#ledger;
    const linesBefore = this.#lines;
    const activityOf = (key: string): ReturnType<Chain['activityOf']> =>
      this.#offline ? 'idle' : chain.activityOf(key);
    const lines = standing.workspace.members.map((member) => {
      const line = linesBefore.get(member.name);
      return line === undefined || this.#dirty.has(member.name)
        ? lineOf(standing, member, { nowMs, before: line, activityOf })
        : line;
    });
    // Later than any instant that was handed out, so that a past ledger is never ambiguous.
    const takenAtMs = Math.max(nowMs, this.#lastInstantMs + 1);
    const ledger = ledgerOf(standing, lines, { takenAtMs, chain: this.#chainState(), notices: notices() });
    this.#lines = new Map(lines.map((line) => [line.member.name, line]));
    this.#ledger = ledger;
    this.#dirty.clear();
    this.#pending = false;

    const change: LedgerChange = { ...ledger, memberNames: [...this.#lines.keys()], members: [], cells: [] };
    for (const { member, cells } of lines) {
      const old = before === null ? undefined : linesBefore.get(member.name);
      if (!isDeepStrictEqual(member, old?.member)) change.members.push(member);
      change.cells.push(...cells.filter((cell, place) => !isDeepStrictEqual(cell, old?.cells[place])));
    }
    const same =
      change.members.length + change.cells.length === 0 &&
      isDeepStrictEqual(
        [ledger.chain, ledger.notices, change.memberNames],
        [before?.chain, before?.notices, [...linesBefore.keys()]],
      );
    if (!same) {
      this.#lastInstantMs = takenAtMs;
      onChange(change);
    }
    return ledger;
  }
}
