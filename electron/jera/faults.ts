import type { Database } from 'better-sqlite3';
import type { ControlWriter } from '../control/control-writer.ts';

/** A key that was running at this many crashes in a row is left alone until an operator retries it. */
export const MAX_CRASHES = 3;

export interface Fault {
  /** Null while it has only been caught in crashes, and not yet in too many. */
  error: string | null;
  failures: number;
  crashes: number;
}

export function readFaults(db: Database): Map<string, Fault> {
  const rows = db
    .prepare<[], Fault & { key: string }>('SELECT key, error, failures, crashes FROM faults')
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
    return (this.byKey.get(key)?.crashes ?? 0) >= MAX_CRASHES;
  }

  /** Returns how many times in a row it has failed. */
  fail(key: string, error: string): number {
    const failures = (this.byKey.get(key)?.failures ?? 0) + 1;
    this.#save(key, { error, failures, crashes: 0 });
    return failures;
  }

  /** Lets it run again, and starts its back-off anew. Its error shows until a run goes well. */
  forgive(key: string): void {
    const fault = this.byKey.get(key);
    if (fault !== undefined) this.#save(key, { error: fault.error, failures: 0, crashes: 0 });
  }

  clear(key: string): void {
    if (this.byKey.delete(key))
      this.#writer.write(() => this.#writer.db.prepare('DELETE FROM faults WHERE key = ?').run(key));
  }

  #save(key: string, fault: Fault): void {
    this.byKey.set(key, fault);
    this.#writer.write(() =>
      this.#writer.db
        .prepare('REPLACE INTO faults VALUES (@key, @error, @failures, @crashes)')
        .run({ key, ...fault }),
    );
  }
}
