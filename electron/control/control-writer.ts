import type { Clock } from '../../shared/clock.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import type { Database } from '../sqlite/database.ts';

const RETRY_MS = 5000;
const MAX_BACKLOG = 200_000;

type Write = () => unknown;

/**
 * Groups the writes of one turn into one commit. While control.db cannot be written (a full disk), they wait here in
 * order, so the engine's memory stays ahead of the file and never disagrees with it.
 */
export class ControlWriter {
  readonly db: Database;
  /** Why the backlog cannot be written. */
  error: string | null = null;
  readonly #clock: Clock;
  readonly #onErrorChanged: () => void;
  readonly #apply: (writes: Write[]) => void;
  #backlog: Write[] = [];
  #cancelRetry: (() => void) | null = null;

  constructor(db: Database, clock: Clock, onErrorChanged: () => void = () => undefined) {
    this.db = db;
    this.#clock = clock;
    this.#onErrorChanged = onErrorChanged;
    this.#apply = db.transaction((writes: Write[]) => writes.forEach((write) => write()));
  }

  write(write: Write): void {
    if (this.#backlog.length >= MAX_BACKLOG) throw this.#unwritable();
    if (this.#backlog.push(write) === 1) queueMicrotask(() => this.flush());
  }

  /** For what an operator is told was accepted: the writes of `change` are committed now, or dropped with an error. */
  commit<T>(change: () => T): T {
    const before = this.#backlog.length;
    const result = change();
    this.#tryBacklog();
    if (this.error === null) return result;
    this.#backlog.length = before;
    throw this.#unwritable();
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
    this.#cancelRetry?.();
    this.#cancelRetry = null;
    try {
      this.#apply(this.#backlog);
      this.#backlog = [];
      this.error = null;
    } catch (error) {
      this.error = messageOf(error);
      if (this.db.open) this.#cancelRetry = this.#clock.after(RETRY_MS, () => this.#tryBacklog());
    }
    if (this.error !== before) this.#onErrorChanged();
  }

  #unwritable(): ConsoleError {
    return new ConsoleError(
      'failed',
      `Cannot write ${this.db.name}: ${this.error}. Check the free space of its disk.`,
    );
  }
}
