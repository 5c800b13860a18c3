import { existsSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { type PinnedDatabase, pinDatabase } from '../control/pin-database.ts';
import { type Database, isDamage } from '../sqlite/database.ts';
import { binariesFile, explainBinariesError, openBinaries } from './binaries-db.ts';

interface Options {
  dataDir: string;
  /** Why the file cannot be used, or null once it can. */
  onProblem(text: string | null): void;
  /** It was deleted or replaced, and this says where its rows are. */
  onLoss(text: string): void;
}

/**
 * The engine's connection to binaries.db, which only the main thread writes. Like control.db it is never replaced,
 * but no lens depends on it, so the engine goes on without it.
 */
export class BinariesFile {
  readonly #options: Options;
  readonly #file: string;
  #open: { db: Database; pinned: PinnedDatabase } | null = null;
  #problem: string | null = null;
  #closed = false;

  constructor(options: Options) {
    this.#options = options;
    this.#file = binariesFile(options.dataDir);
    this.check();
  }

  /** Rescues the rows of a file that was deleted or replaced, and opens whatever file is there now. */
  check(): void {
    if (this.#closed) return;
    try {
      if (this.#open?.pinned.isLost()) this.#rescue(this.#open);
      if (this.#open !== null) return;
      if (existsSync(this.#file)) this.#connect();
      this.#report(null);
    } catch (error) {
      this.#report(messageOf(this.#explain(error)));
    }
  }

  /** Runs `work` in one transaction, and makes the file if there is none. */
  use<T>(work: (db: Database) => T): T {
    if (this.#closed) throw new ConsoleError('failed', 'The engine was stopped.');
    this.check();
    try {
      const db = this.#connect();
      return db.transaction(work)(db);
    } catch (error) {
      if (isDamage(error)) this.#report(messageOf(this.#explain(error)));
      throw this.#explain(error);
    }
  }

  /** For what must go on without the file: null while there is none, or it has a problem. */
  useIfWhole<T>(work: (db: Database) => T): T | null {
    try {
      return this.#open === null ? null : this.use(work);
    } catch (error) {
      if (this.#problem === null) throw error;
      return null;
    }
  }

  close(): void {
    this.#closed = true;
    this.#open?.db.close();
    this.#open = null;
  }

  #report(problem: string | null): void {
    if (problem !== this.#problem) this.#options.onProblem((this.#problem = problem));
  }

  #connect(): Database {
    if (this.#open !== null) return this.#open.db;
    const db = openBinaries(this.#file);
    this.#open = { db, pinned: pinDatabase(db) };
    return db;
  }

  #rescue({ db, pinned }: { db: Database; pinned: PinnedDatabase }): void {
    const saved = pinned.describeRescue();
    this.#open = null;
    pinned.rescue(() => db.close());
    this.#options.onLoss(
      `${this.#file} was deleted or replaced while the engine ran. What it held is ${saved}.`,
    );
  }

  #explain(error: unknown): unknown {
    const explained = explainBinariesError(error, this.#file);
    if (!(explained instanceof Sqlite.SqliteError)) return explained;
    return new ConsoleError(
      'failed',
      `Cannot use ${this.#file}: ${explained.message}. Check its permissions and its disk.`,
    );
  }
}
