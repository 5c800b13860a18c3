import Sqlite from 'better-sqlite3';
import type { Clock } from '../../shared/clock.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { type Database, isDamage } from '../sqlite/database.ts';

const RETRY_MS = 5000;
const MAX_BACKLOG = 200_000;

/** SQLite's errors about the file, which would meet any write. Every other error is the fault of one write. */
const ABOUT_THE_FILE =
  /^SQLITE_(FULL|IOERR|READONLY|PERM|CANTOPEN|BUSY|LOCKED|PROTOCOL|NOMEM|CORRUPT|NOTADB)/;

type Write = () => unknown;

interface Options {
  /** How many writes may wait. */
  maxBacklog?: number;
  onErrorChanged?(): void;
  /** Writes were given up: one that can never succeed, or those for which the backlog had no room. */
  onLoss?(text: string): void;
}

/**
 * Groups the writes of one turn into one commit. While control.db cannot be written (a full disk), they wait here in
 * order, so the engine's memory stays ahead of the file and never disagrees with it.
 */
export class ControlWriter {
  readonly db: Database;
  /** Why the backlog cannot be written, and what to do. */
  error: string | null = null;
  readonly #clock: Clock;
  readonly #options: Options;
  /** Inside another transaction it is a savepoint. */
  readonly #atomically: (writes: Write[]) => void;
  #backlog: Write[] = [];
  /** Behind a full backlog: the last write about each subject. */
  readonly #overflow = new Map<string, Write>();
  #hasDropped = false;
  /** The writes of the `commit` that is being made. */
  #committing: Write[] | null = null;
  #cancelRetry: (() => void) | null = null;

  constructor(db: Database, clock: Clock, options: Options = {}) {
    this.db = db;
    this.#clock = clock;
    this.#options = options;
    this.#atomically = db.transaction((writes: Write[]) => writes.forEach((write) => write()));
  }

  /**
   * Never throws, since the work that it records goes on. Once the backlog is full, only the last write about each
   * `subject` is kept; one with none is mere history, and is dropped. False says that it was.
   */
  write(write: Write, subject?: string): boolean {
    if (this.#committing !== null) this.#committing.push(write);
    else if (this.#backlog.length < (this.#options.maxBacklog ?? MAX_BACKLOG)) {
      if (this.#backlog.push(write) === 1) queueMicrotask(() => this.flush());
    } else if (subject !== undefined) this.#overflow.set(subject, write);
    else {
      if (!this.#hasDropped)
        this.#options.onLoss?.('control.db could not be written for so long that the job history has a gap.');
      this.#hasDropped = true;
      return false;
    }
    return true;
  }

  /** For what an operator is told was accepted: the writes of `change` are committed now, or dropped with an error. */
  commit<T>(change: () => T): T {
    this.#tryBacklog();
    if (this.error !== null) throw new ConsoleError('failed', this.error);
    const writes: Write[] = (this.#committing = []);
    try {
      const result = change();
      this.#atomically(writes);
      return result;
    } catch (error) {
      throw error instanceof Sqlite.SqliteError ? new ConsoleError('failed', this.#explain(error)) : error;
    } finally {
      this.#committing = null;
    }
  }

  flush(): void {
    if (this.#cancelRetry === null && this.#backlog.length > 0) this.#tryBacklog();
  }

  close(): void {
    this.#tryBacklog();
    this.#cancelRetry?.();
    this.#backlog = [];
    this.db.close();
  }

  #tryBacklog(): void {
    const before = this.error;
    let refusals: unknown[] = [];
    this.#cancelRetry?.();
    this.#cancelRetry = null;
    try {
      refusals = this.#apply([...this.#backlog, ...this.#overflow.values()]);
      this.#backlog = [];
      this.#overflow.clear();
      this.#hasDropped = false;
      this.error = null;
    } catch (error) {
      this.error = this.#explain(error);
      if (this.db.open) this.#cancelRetry = this.#clock.after(RETRY_MS, () => this.#tryBacklog());
    }
    if (this.error !== before) this.#options.onErrorChanged?.();
    for (const error of refusals) {
      this.#options.onLoss?.(
        `control.db refused a write, which was dropped, so the job history may be wrong: ${messageOf(error)}`,
      );
    }
  }

  /** Commits all but the writes that can never succeed, and returns their errors. It throws those about the file. */
  #apply(writes: Write[]): unknown[] {
    const refusals: unknown[] = [];
    const attempt = (some: Write[]): boolean => {
      try {
        this.#atomically(some);
        return true;
      } catch (error) {
        if (error instanceof Sqlite.SqliteError && ABOUT_THE_FILE.test(error.code)) throw error;
        refusals.push(error);
        return false;
      }
    };
    if (attempt(writes)) return [];
    refusals.length = 0;
    this.#atomically(writes.map((write) => () => attempt([write])));
    return refusals;
  }

  #explain(error: unknown): string {
    const code = error instanceof Sqlite.SqliteError ? error.code : '';
    const remedy = isDamage(error)
      ? ' It is damaged: stop the engine, and restore it from a backup.'
      : code === 'SQLITE_FULL'
        ? ' Free some space.'
        : ABOUT_THE_FILE.test(code)
          ? ' Check its permissions, and its disk.'
          : '';
    return `Cannot write ${this.db.name}: ${messageOf(error)}.${remedy}`;
  }
}
