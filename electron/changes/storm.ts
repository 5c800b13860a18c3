import { MINUTE_MS, SECOND_MS } from '../../shared/time.ts';

/** A storm begins when so many members are pushed within `QUIET_MS`, and ends when none is for that long. */
const MEMBERS = 4;
export const QUIET_MS = 2 * SECOND_MS;
const LONGEST_MS = 15 * MINUTE_MS;

/** Tells when pushes come so thick that the chain needs the whole machine. */
export class StormWatch {
  readonly #pushedAtMs = new Map<string, number>();
  #sinceMs: number | null = null;

  notePush(repo: string, nowMs: number): void {
    this.#pushedAtMs.set(repo, nowMs);
  }

  /** One that goes on for too long stops counting, so that no change waits for ever. */
  isRaging(nowMs: number): boolean {
    for (const [repo, atMs] of this.#pushedAtMs)
      if (Math.abs(nowMs - atMs) >= QUIET_MS) this.#pushedAtMs.delete(repo);
    const isStorm = this.#pushedAtMs.size >= (this.#sinceMs === null ? MEMBERS : 1);
    this.#sinceMs = isStorm ? (this.#sinceMs ?? nowMs) : null;
    return this.#sinceMs !== null && nowMs - this.#sinceMs < LONGEST_MS;
  }
}
