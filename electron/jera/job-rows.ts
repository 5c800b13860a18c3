import type { Database, Statement } from 'better-sqlite3';
import type { Clock } from '../../shared/clock.ts';
import type { JobCause, JobKind, JobStatus } from '../../shared/contract/jobs.ts';
import type { ControlWriter } from '../control/control-writer.ts';

/** Why a job exists. */
export interface Origin {
  cause: JobCause;
  operator?: string;
}

export interface Subject {
  kind: JobKind;
  key: string;
  repo: string | null;
}

export type EndStatus = Exclude<JobStatus, 'queued' | 'running'>;

/** Writes the `jobs` table. Ids are handed out here, so that a job has one before its row is on disk. */
export class JobRows {
  readonly #writer: ControlWriter;
  readonly #clock: Clock;
  readonly #onChange: () => void;
  readonly #insert: Statement;
  readonly #start: Statement;
  readonly #end: Statement;
  /** Open jobs whose row was dropped, as control.db could not be written for too long. */
  readonly #unrecorded = new Set<number>();
  #lastId: number;

  constructor(writer: ControlWriter, clock: Clock, onChange: () => void = () => undefined) {
    const { db } = writer;
    this.#writer = writer;
    this.#clock = clock;
    this.#onChange = onChange;
    this.#insert = db.prepare(
      `INSERT INTO jobs (id, kind, key, repo, status, cause, operator, queued_at) VALUES (?, ?, ?, ?, 'queued', ?, ?, ?)`,
    );
    this.#start = db.prepare(`UPDATE jobs SET status = 'running', started_at = ? WHERE id = ?`);
    this.#end = db.prepare('UPDATE jobs SET status = ?, reason = ?, ended_at = ? WHERE id = ?');
    this.#lastId =
      db.prepare<[], number>(`SELECT seq FROM sqlite_sequence WHERE name = 'jobs'`).pluck().get() ?? 0;
  }

  queue({ kind, key, repo }: Subject, { cause, operator }: Origin, atMs = this.#clock.now()): number {
    const id = ++this.#lastId;
    const insert = (): unknown => this.#insert.run(id, kind, key, repo, cause, operator ?? null, atMs);
    if (!this.#writer.write(insert)) this.#unrecorded.add(id);
    this.#onChange();
    return id;
  }

  start(id: number, atMs = this.#clock.now()): void {
    this.#update(id, 'start', () => this.#start.run(atMs, id));
  }

  /** A job that never waits in the queue. */
  begin(subject: Subject, origin: Origin, atMs = this.#clock.now()): number {
    const id = this.queue(subject, origin, atMs);
    this.start(id, atMs);
    return id;
  }

  end(id: number, status: EndStatus, reason: string | null = null): void {
    const atMs = this.#clock.now();
    this.#update(id, 'end', () => this.#end.run(status, reason, atMs, id));
    this.#unrecorded.delete(id);
  }

  /** A job that has a row keeps its start and its end, however full the backlog is. */
  #update(id: number, step: string, write: () => unknown): void {
    if (!this.#unrecorded.has(id)) this.#writer.write(write, `job:${id}:${step}`);
    this.#onChange();
  }
}

/** Deletes one batch of the jobs and holds that ended before `beforeMs`, and says how many. */
export function pruneJobs(db: Database, beforeMs: number, limit: number): number {
  return ['jobs', 'holds'].reduce(
    (pruned, table) =>
      pruned +
      db
        .prepare(`DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE ended_at < ? LIMIT ?)`)
        .run(beforeMs, limit - pruned).changes,
    0,
  );
}
