import type { Database } from 'better-sqlite3';
import type { ControlWriter } from '../control/control-writer.ts';

/** A key whose runs ended in this many crashes or time-outs in a row is set aside until an operator retries it. */
export const MAX_STRIKES = 3;
export const SET_ASIDE = `That makes ${MAX_STRIKES} crashes or time-outs in a row, so it is left alone until you press Retry.`;

export interface Fault {
  /** Null while it has only been caught in crashes, and not yet in too many. */
  error: string | null;
  failures: number;
  /** Crashes and time-outs in a row, stored in the column `crashes`. */
  strikes: number;
}

export function readFaults(db: Database): Map<string, Fault> {
  const rows = db
    .prepare<[], Fault & { key: string }>('SELECT key, error, failures, crashes AS strikes FROM faults')
    .all();
  return new Map(rows.map(({ key, ...fault }) => [key, fault]));
}

/** The keys whose last run went wrong, kept across restarts. */
export class Faults {
  readonly byKey: Map<string, Fault>;
  readonly #writer: ControlWriter;

  constructor(writer: ControlWriter) {
    this.#writer = writer;
    this.byKey = readFaults(writer.db);
  }

  isQuarantined(key: string): boolean {
    return (this.byKey.get(key)?.strikes ?? 0) >= MAX_STRIKES;
  }

  /** Returns how many times in a row it has failed. */
  fail(key: string, error: string, timedOut: boolean): number {
    const before = this.byKey.get(key);
    const failures = (before?.failures ?? 0) + 1;
    const strikes = timedOut ? (before?.strikes ?? 0) + 1 : 0;
    this.#save(key, { error: strikes < MAX_STRIKES ? error : `${error} ${SET_ASIDE}`, failures, strikes });
    return failures;
  }

  /** Lets it run again, and starts its back-off anew. Its error shows until a run goes well. */
  forgive(key: string): void {
    const fault = this.byKey.get(key);
    if (fault !== undefined) this.#save(key, { error: fault.error, failures: 0, strikes: 0 });
  }

  clear(key: string): void {
    if (this.byKey.delete(key))
      this.#writer.write(
        () => this.#writer.db.prepare('DELETE FROM faults WHERE key = ?').run(key),
        `fault:${key}`,
      );
  }

  #save(key: string, fault: Fault): void {
    this.byKey.set(key, fault);
    this.#writer.write(
      () =>
        this.#writer.db
          .prepare('REPLACE INTO faults VALUES (@key, @error, @failures, @strikes)')
          .run({ key, ...fault }),
      `fault:${key}`,
    );
  }
}
