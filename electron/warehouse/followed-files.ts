import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

// The tables that follow each file through its renames. incremental-schema.ts says what each column means.

export interface Followed {
  epoch: number;
  sequence: number;
  commits: number;
  rereadAt: number;
}

export interface Identity {
  kin: number;
  file: number;
  today: string;
  atHead: boolean;
  skipped: boolean;
}

/** A stretch of a file's life under one path. */
export interface Stay {
  id: number;
  path: string;
  since: number;
  /** Null if this only marks that the path's file was renamed away. */
  continues: number[] | null;
  stored: Identity | null;
}

/** For each change: its commit's ord, its time, the id of its one person's address or a list of ids, and its count of files. */
export type RevisionNumbers = (number | number[])[];

const TABLES = ['followed', 'followed_commits', 'stays', 'revisions', 'addresses', 'unrevised_paths'];
const IDENTITY = 'kin, file, today, at_head, skipped';

type IdentityRow = [kin: number, file: number, today: string, atHead: number, skipped: number];

function toIdentity([kin, file, today, atHead, skipped]: IdentityRow): Identity {
  return { kin, file, today, atHead: atHead === 1, skipped: skipped === 1 };
}

/** One member's rows in those tables. */
export class FollowedFiles {
  readonly #db: Database;
  readonly #repo: string;

  constructor(db: Database, repo: string) {
    this.#db = db;
    this.#repo = repo;
  }

  deleteAll(): void {
    for (const table of TABLES) this.#run(`DELETE FROM ${table} WHERE repo = ?`);
  }

  readState(): Followed | undefined {
    return statement<Followed>(
      this.#db,
      'SELECT epoch, sequence, commits, reread_at AS rereadAt FROM followed WHERE repo = ?',
    ).get(this.#repo);
  }

  writeState(state: Followed | null): void {
    if (state === null) this.#run('DELETE FROM followed WHERE repo = ?');
    else
      this.#run(
        'REPLACE INTO followed VALUES (?, ?, ?, ?, ?)',
        state.epoch,
        state.sequence,
        state.commits,
        state.rereadAt,
      );
  }

  readReach(ord: number): { floor: number; base: number } {
    return statement(this.#db, 'SELECT floor, base FROM followed_commits WHERE repo = ? AND ord = ?').get(
      this.#repo,
      ord,
    ) as never;
  }

  /** For each commit from `from` up to but without `to`, the stay of each of its changes. */
  readCommits(from: number, to: number): number[][] {
    return this.#values<string>(
      'SELECT stays FROM followed_commits WHERE repo = ? AND ord >= ? AND ord < ? ORDER BY ord',
      from,
      to,
    ).map((stays) => JSON.parse(stays) as number[]);
  }

  writeCommit(ord: number, { floor, base }: { floor: number; base: number }, stays: readonly number[]): void {
    this.#run('INSERT INTO followed_commits VALUES (?, ?, ?, ?, ?)', ord, floor, base, JSON.stringify(stays));
  }

  nextId(table: 'stays' | 'addresses'): number {
    return this.#values<number>(`SELECT coalesce(max(id) + 1, 0) FROM ${table} WHERE repo = ?`)[0] ?? 0;
  }

  readKin(path: string): Stay[] {
    const [kin] = this.#values<number>(
      'SELECT kin FROM stays INDEXED BY stays_by_path WHERE repo = ? AND path = ? LIMIT 1',
      path,
    );
    return statement<[number, string, number, string | null, ...IdentityRow]>(
      this.#db,
      `SELECT id, path, since, continues, ${IDENTITY} FROM stays INDEXED BY stays_by_kin WHERE repo = ? AND kin = ? ORDER BY id`,
    )
      .raw()
      .all(this.#repo, kin ?? -1)
      .map(([id, ofPath, since, continues, ...identity]) => ({
        id,
        path: ofPath,
        since,
        continues: JSON.parse(continues ?? 'null') as Stay['continues'],
        stored: toIdentity(identity),
      }));
  }

  readIdentity(stay: number): Identity {
    const select = statement<IdentityRow>(
      this.#db,
      `SELECT ${IDENTITY} FROM stays WHERE repo = ? AND id = ?`,
    );
    return toIdentity(select.raw().get(this.#repo, stay) as IdentityRow);
  }

  writeStay({ id, path, since, continues }: Stay, { kin, file, today, atHead, skipped }: Identity): void {
    const values = [
      id,
      path,
      since,
      continues && JSON.stringify(continues),
      kin,
      file,
      today,
      Number(atHead),
      Number(skipped),
    ];
    this.#run('REPLACE INTO stays VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values);
  }

  /** The changes of the file at this path today. `file` picks one that may be gone from the head. */
  readRevisions(today: string, file: number | null): RevisionNumbers {
    const lists = this.#values<string>(
      `SELECT numbers FROM stays INDEXED BY stays_by_today CROSS JOIN revisions ON revisions.repo = stays.repo AND stay = id
       WHERE stays.repo = ? AND today = ? AND coalesce(file = ?, at_head)`,
      today,
      file,
    );
    return JSON.parse(`[${lists.join()}]`) as RevisionNumbers;
  }

  writeRevisions(stay: number, numbers: RevisionNumbers): void {
    this.#run(
      'INSERT INTO revisions VALUES (?, ?, ?, ?)',
      stay,
      numbers[0],
      JSON.stringify(numbers).slice(1, -1),
    );
  }

  readUnrevised(): string[] {
    return this.#values<string>('SELECT path FROM unrevised_paths WHERE repo = ?');
  }

  /** Of the paths `among`, exactly `unrevised` are so. */
  writeUnrevised(among: readonly string[], unrevised: readonly string[]): void {
    this.#run(
      'DELETE FROM unrevised_paths WHERE repo = ? AND path IN (SELECT value FROM json_each(?))',
      JSON.stringify(among),
    );
    for (const path of unrevised) this.#run('INSERT INTO unrevised_paths VALUES (?, ?)', path);
  }

  #run(sql: string, ...values: unknown[]): void {
    statement(this.#db, sql).run(this.#repo, ...values);
  }

  #values<T>(sql: string, ...values: unknown[]): T[] {
    return statement<T>(this.#db, sql)
      .pluck()
      .all(this.#repo, ...values);
  }
}
