import type { Build } from '../../shared/contract/binaries.ts';
import type { BinaryFormat } from '../../shared/contract/binary-facts.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';
import type { CountedCommit, LocatedCommit } from './locate-commit.ts';

/** What is recorded, where, and by whom. */
export interface Recording extends LocatedCommit {
  repo: string;
  name: string;
  recordedAtMs: number;
  recordedBy: string | null;
}

/** Facts that are packed for the top of their binary's stack. */
export interface Packed {
  format: BinaryFormat;
  fileBytes: number;
  digest: string;
  /** It begins a new stack. */
  isFirst: boolean;
  packed: Uint8Array;
}

interface Row extends Omit<Build, 'committedAt' | 'recordedAt' | 'isSuperseded' | 'previous'> {
  committedAt: number;
  recordedAt: number;
  isSuperseded: number;
  previous: string | null;
}

const SAME_BINARY = 'other.repo = build.repo AND other.name = build.name';
const NEWEST_FIRST = 'on_branch DESC, ancestors DESC, id DESC';
const LATEST = `(SELECT id FROM builds other WHERE ${SAME_BINARY} ORDER BY ${NEWEST_FIRST} LIMIT 1)`;
const SELECT = `
  SELECT id, repo, name, commit_id AS "commit", committed_at AS committedAt, subject, recorded_at AS recordedAt,
    recorded_by AS recordedBy, format, file_bytes AS fileBytes,
    NOT on_branch OR EXISTS (SELECT 1 FROM builds other WHERE ${SAME_BINARY} AND other.on_branch = 1
      AND other.ancestors = build.ancestors AND other.commit_id = build.commit_id AND other.id > build.id) AS isSuperseded,
    (SELECT json_object('id', id, 'commit', commit_id, 'fileBytes', file_bytes) FROM builds other
      WHERE ${SAME_BINARY} AND other.on_branch = 1 AND other.ancestors < build.ancestors
      ORDER BY ${NEWEST_FIRST} LIMIT 1) AS previous
  FROM builds build`;

function toBuild(row: Row): Build {
  return {
    ...row,
    committedAt: toIso(row.committedAt),
    recordedAt: toIso(row.recordedAt),
    isSuperseded: row.isSuperseded === 1,
    previous: JSON.parse(row.previous ?? 'null') as Build['previous'],
  };
}

export function listBuilds(
  db: Database,
  repos: readonly string[],
  { name, latest = false, limit = -1 }: { name?: string; latest?: boolean; limit?: number } = {},
): { builds: Build[]; total: number } {
  const where = `WHERE repo IN (SELECT value FROM json_each(:repos)) AND name = coalesce(:name, name)
    ${latest ? `AND id = ${LATEST}` : ''}`;
  const params = { repos: JSON.stringify(repos), name: name ?? null, limit };
  const rows = db.prepare<unknown[], Row>(
    `${SELECT} ${where} ORDER BY repo, name, ${NEWEST_FIRST} LIMIT :limit`,
  );
  const count = db.prepare<unknown[], number>(`SELECT count(*) FROM builds build ${where}`).pluck();
  return { builds: rows.all(params).map(toBuild), total: count.get(params) ?? 0 };
}

export function requireBuild(db: Database, id: number): Build {
  const row = db.prepare<[number], Row>(`${SELECT} WHERE id = ?`).get(id);
  if (row !== undefined) return toBuild(row);
  throw new ConsoleError(
    'usage',
    `There is no build #${id}. \`nornir-console binary list\` gives those that are kept.`,
  );
}

/** Changes whenever a build is added, pruned, recounted, or taken off its branch or put back. */
export function stateOf(db: Database): unknown {
  return db
    .prepare(
      `SELECT count(*), max(id), max(recorded_at), total(ancestors),
         group_concat(id) FILTER (WHERE NOT on_branch) FROM builds`,
    )
    .raw()
    .get();
}

/** Builds with one digest have the same facts. */
export function digestOf(db: Database, id: number): string {
  return db.prepare<[number], string>('SELECT digest FROM builds WHERE id = ?').pluck().get(id) as string;
}

/** The layers that give a build's facts. */
export function readLayers(db: Database, id: number): Buffer[] {
  return db
    .prepare<[number], Buffer>(
      `SELECT packed FROM builds JOIN layers USING (stack) WHERE id = ? AND layers.level <= builds.level
       ORDER BY layers.level`,
    )
    .pluck()
    .all(id);
}

const TOP_STACK = '(SELECT max(stack) FROM builds WHERE repo = :repo AND name = :name)';

/** The stack that a binary's next build goes onto. */
export function readTopStack(db: Database, { repo, name }: Pick<Recording, 'repo' | 'name'>): Buffer[] {
  return db
    .prepare<unknown[], Buffer>(`SELECT packed FROM layers WHERE stack = ${TOP_STACK} ORDER BY level`)
    .pluck()
    .all({ repo, name });
}

/** Adds the build, unless the last one of that binary and commit has the same facts. */
export function addBuild(
  db: Database,
  recording: Recording,
  facts: Packed,
): { build: Build; isNew: boolean } {
  const row = { ...recording, ...facts };
  const last = db
    .prepare<unknown[], { id: number; digest: string }>(
      'SELECT id, digest FROM builds WHERE repo = :repo AND name = :name AND commit_id = :commit ORDER BY id DESC',
    )
    .get(row);
  if (last?.digest === facts.digest) return { build: requireBuild(db, last.id), isNew: false };
  const place = facts.isFirst
    ? 'coalesce(max(stack), 0) + 1, 0, :packed FROM layers'
    : `stack, max(level) + 1, :packed FROM layers WHERE stack = ${TOP_STACK}`;
  const layer = db
    .prepare<unknown[], object>(`INSERT INTO layers SELECT ${place} RETURNING stack, level`)
    .get(row);
  const { lastInsertRowid } = db
    .prepare(
      `INSERT INTO builds VALUES (NULL, :repo, :name, :commit, :ancestors, :committedAtMs, :subject, :recordedAtMs,
         :recordedBy, :format, :fileBytes, :digest, :stack, :level, 1)`,
    )
    .run({ ...row, ...layer });
  return { build: requireBuild(db, Number(lastInsertRowid)), isNew: true };
}

/** The last to be recorded comes first. */
export function readBuiltCommits(db: Database, repo: string): CountedCommit[] {
  return db
    .prepare<[string], CountedCommit>(
      'SELECT commit_id AS "commit", ancestors FROM builds WHERE repo = ? GROUP BY commit_id ORDER BY max(id) DESC',
    )
    .all(repo);
}

export function writeAncestors(db: Database, repo: string, commits: CountedCommit[]): void {
  const update = db.prepare(
    'UPDATE builds SET ancestors = :ancestors WHERE repo = :repo AND commit_id = :commit',
  );
  for (const counted of commits) update.run({ repo, ...counted });
}

/** Notes which commits the branch holds, so that a build is not compared with one that was force-pushed away. */
export function writeOnBranch(
  db: Database,
  repo: string,
  { held, gone }: Record<'held' | 'gone', string[]>,
): void {
  const update = db.prepare(
    `UPDATE builds SET on_branch = :isHeld
     WHERE repo = :repo AND on_branch <> :isHeld AND commit_id IN (SELECT value FROM json_each(:commits))`,
  );
  update.run({ repo, isHeld: 1, commits: JSON.stringify(held) });
  update.run({ repo, isHeld: 0, commits: JSON.stringify(gone) });
}

/** Deletes one batch of the builds recorded before `beforeMs`, but the latest of each binary of `repos`. */
export function pruneBuilds(db: Database, repos: readonly string[], beforeMs: number, limit: number): number {
  const { changes } = db
    .prepare(
      `DELETE FROM builds WHERE id IN (SELECT id FROM builds build WHERE recorded_at < ?
         AND (id <> ${LATEST} OR repo NOT IN (SELECT value FROM json_each(?))) LIMIT ?)`,
    )
    .run(beforeMs, JSON.stringify(repos), limit);
  if (changes > 0) db.exec('DELETE FROM layers WHERE stack NOT IN (SELECT stack FROM builds)');
  return changes;
}

/** A build that is the lowest of its stack, and still lies on the layers of pruned ones. */
export function findBuildOverPruned(db: Database): number | undefined {
  return db
    .prepare<[], number>(
      `SELECT id FROM (SELECT id, stack, min(level) AS lowest FROM builds GROUP BY stack) build
       WHERE EXISTS (SELECT 1 FROM layers WHERE stack = build.stack AND level < lowest)`,
    )
    .pluck()
    .get();
}

/** Puts one layer in place of all those that give this build's facts. The levels above stay as they are. */
export function replaceLayers(db: Database, id: number, packed: Uint8Array): void {
  const place = db.prepare<[number], object>('SELECT stack, level FROM builds WHERE id = ?').get(id);
  db.prepare('DELETE FROM layers WHERE stack = :stack AND level <= :level').run(place);
  db.prepare('INSERT INTO layers VALUES (:stack, :level, :packed)').run({ ...place, packed });
}

export function readSeenStamp(db: Database, repo: string, path: string): string | undefined {
  return db
    .prepare<unknown[], string>('SELECT stamp FROM seen_files WHERE repo = ? AND path = ?')
    .pluck()
    .get(repo, path);
}

export function writeSeenStamp(db: Database, repo: string, path: string, stamp: string): void {
  db.prepare('INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?)').run(repo, path, stamp);
}
