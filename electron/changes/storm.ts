import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';

/** A storm begins when so many members are pushed within `QUIET_MS`, and ends when that has not happened for as long. */
const MEMBERS = 4;
export const QUIET_MS = 2 * SECOND_MS;
const LONGEST_MS = 15 * MINUTE_MS;

const isRecent = (atMs: number, nowMs: number): boolean => Math.abs(nowMs - atMs) < QUIET_MS;

/** Tells when pushes come so thick that the chain needs the whole machine. */
export class StormWatch {
  readonly #pushedAtMs = new Map<string, number>();
  #storm = { sinceMs: 0, lastMs: -Infinity };

  notePush(repo: string, nowMs: number): void {
    this.#pushedAtMs.set(repo, nowMs);
    for (const [other, atMs] of this.#pushedAtMs) if (!isRecent(atMs, nowMs)) this.#pushedAtMs.delete(other);
    if (this.#pushedAtMs.size < MEMBERS) return;
    const { sinceMs, lastMs } = this.#storm;
    this.#storm = { sinceMs: isRecent(lastMs, nowMs) ? sinceMs : nowMs, lastMs: nowMs };
  }

  /** One that goes on for too long stops counting, so that no change waits for ever. */
  isRaging(nowMs: number): boolean {
    const { sinceMs, lastMs } = this.#storm;
    return isRecent(lastMs, nowMs) && nowMs - sinceMs < LONGEST_MS;
  }
}
