import { MAX_CHANGES_LISTED } from '../../shared/contract/changes.ts';
import type { Commit } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import type { Publication } from '../warehouse/publication.ts';
import type { ChangeSettings } from '../workspace/finding-settings.ts';
import { Commits, authorsOf } from './commits.ts';
import { type Line, countChanges, readLine, readLink, readOldestLink } from './stored-changes.ts';

const WHY_WITHDRAWN = {
  gone: 'The branch no longer has this commit: it was force-pushed away.',
  aside:
    "A merge took this commit off the branch's line of first parents, and that merge's change now holds it.",
};

/** How far back the past is wanted: it ends at whichever comes first. */
export interface Reach {
  sinceMs: number;
  commits: number;
}

/** Lists one member's changes, without working them out. Use it within one transaction that writes. */
export class ChangeLister {
  readonly #db: Database;
  readonly #publication: Publication;
  readonly #commits: Commits;
  readonly #line: Line;

  constructor(db: Database, publication: Publication) {
    this.#db = db;
    this.#publication = publication;
    this.#commits = new Commits(db, publication.repo);
    this.#line = readLine(db, publication.repo) as Line;
  }

  /** Brings the list to the published head, and back to `reach`. Says whether it listed any of the past. */
  list(settings: ChangeSettings, reach: Reach | null): boolean {
    const { repo, head } = this.#publication;
    const line = this.#line;
    if (line.head !== head || !line.isFilled) this.#listPushed(settings);
    const firstMs = this.#commits.find(line.base)?.committedAtMs ?? 0;
    let listed = line.isFilled
      ? 0
      : this.#listPast({ sinceMs: firstMs - settings.fill_for, commits: settings.fill_commits });
    if (reach) listed += this.#listPast({ ...reach, commits: reach.commits - countChanges(this.#db, repo) });
    statement(this.#db, 'UPDATE change_lines SET base = ?, head = ?, is_filled = 1 WHERE repo = ?').run(
      line.base,
      head,
      repo,
    );
    return listed > 0;
  }

  #listPushed(settings: ChangeSettings): void {
    const db = this.#db;
    const { repo, head, partialHistory } = this.#publication;
    const line = this.#line;
    const first = readOldestLink(db, repo)?.position ?? 0;
    const pushed: Commit[] = [];
    /** The position of the first that is pushed. */
    let start: number | undefined;
    for (const commit of this.#commits.firstParents(head)) {
      const known = readLink(db, repo, commit.id);
      if (known || commit.id === line.base) {
        start = known ? known.position + 1 : first;
        break;
      }
      if (pushed.push(commit) > MAX_CHANGES_LISTED) break;
      if (commit.isRoot && line.base === null && !partialHistory) start = first;
    }
    this.#withdrawFrom(start ?? first);
    // A history that does not lead back to the listed one is a new member's.
    if (start === undefined) Object.assign(line, { base: head, isFilled: 0 });
    else for (const [at, commit] of pushed.reverse().entries()) this.#insert(commit, start + at, false);
    this.#prune(settings);
  }

  #listPast({ sinceMs, commits }: Reach): number {
    const { repo, partialHistory } = this.#publication;
    const first = readOldestLink(this.#db, repo)?.position ?? 0;
    let listed = 0;
    for (const commit of this.#commits.firstParents(this.#line.base)) {
      this.#line.base = commit.id;
      // Where a shallow clone ends, a commit only seems to add every file.
      if (listed >= commits || commit.committedAtMs < sinceMs || (commit.isRoot && partialHistory)) break;
      this.#insert(commit, first - ++listed, true);
      if (commit.isRoot) this.#line.base = null;
    }
    // Ids and open findings are handed on from the oldest change.
    if (listed > 0) statement(this.#db, 'UPDATE changes SET terms = NULL WHERE repo = ?').run(repo);
    return listed;
  }

  /** One that comes back keeps its `sequence`, so that it is not announced again. */
  #insert(commit: Commit, position: number, isFilledIn: boolean): void {
    const { authors, kind } = authorsOf([commit]);
    statement(
      this.#db,
      `INSERT INTO changes (repo, id, position, committed_at, subject, authors, kind, filled_in) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET position = excluded.position, withdrawn = NULL, terms = NULL`,
    ).run(
      this.#publication.repo,
      commit.id,
      position,
      commit.committedAtMs,
      commit.subject,
      JSON.stringify(authors),
      kind,
      Number(isFilledIn),
    );
  }

  #withdrawFrom(position: number): void {
    statement(
      this.#db,
      `UPDATE changes SET carried = NULL, withdrawn = iif(
         EXISTS (SELECT 1 FROM commits INDEXED BY commits_by_id WHERE repo = changes.repo AND id = changes.id), @aside, @gone)
       WHERE repo = @repo AND withdrawn IS NULL AND position >= @position`,
    ).run({ ...WHY_WITHDRAWN, repo: this.#publication.repo, position });
  }

  /** The oldest go once they are past `keep`, but for as many as a new member would get. */
  #prune({ keep, fill_commits }: ChangeSettings): void {
    const db = this.#db;
    const { repo, head } = this.#publication;
    const [latest, oldest] = [readLink(db, repo, head ?? ''), readOldestLink(db, repo)];
    if (!latest || !oldest || oldest.committedAtMs >= latest.committedAtMs - keep) return;
    const firstKept = statement<number>(
      db,
      'SELECT min(position) FROM changes WHERE repo = ? AND withdrawn IS NULL AND (committed_at >= ? OR sequence IS NULL)',
    )
      .pluck()
      .get(repo, latest.committedAtMs - keep) as number;
    const gone = statement<{ id: string; position: number; withdrawn: string | null }>(
      db,
      'DELETE FROM changes WHERE repo = ? AND position < ? RETURNING id, position, withdrawn',
    ).all(repo, Math.min(firstKept - 1, latest.position - fill_commits));
    for (const { id, withdrawn } of gone.sort((a, b) => a.position - b.position)) {
      statement(db, 'DELETE FROM change_findings WHERE repo = ? AND change = ?').run(repo, id);
      if (withdrawn === null) this.#line.base = id;
    }
  }
}
