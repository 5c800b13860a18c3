import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { File } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';

export interface StoredFile extends File {
  /** Set on each file that was parsed. */
  parseKey: string | null;
}

export function readStoredFiles(db: Database, repo: string): StoredFile[] {
  return db
    .prepare<[string], StoredFile>(
      `SELECT path, blob, bytes, lines, language, skipped, problem, parse_key AS parseKey
       FROM files WHERE repo = ? ORDER BY path`,
    )
    .all(repo);
}

/** Turns the stored rows, `before`, into `after`. A row that is the same object in both is not written. */
export function writeStoredFiles(
  db: Database,
  repo: string,
  before: ReadonlyMap<string, StoredFile>,
  after: ReadonlyMap<string, StoredFile>,
): void {
  const remove = db.prepare('DELETE FROM files WHERE repo = ? AND path = ?');
  const write = db.prepare(
    'REPLACE INTO files VALUES (?, @path, @blob, @bytes, @lines, @language, @skipped, @problem, @parseKey)',
  );
  for (const path of before.keys()) if (!after.has(path)) remove.run(repo, path);
  for (const [path, file] of after) if (file !== before.get(path)) write.run(repo, file);
}

export function toFile({ path, blob, bytes, lines, language, skipped, problem }: StoredFile): File {
  return { path, blob, bytes, lines, language, skipped, problem };
}

export function readManifestDeps(db: Database, repo: string): ManifestDep[] {
  return db
    .prepare<[string], string>('SELECT dep FROM manifest_deps WHERE repo = ? ORDER BY ord')
    .pluck()
    .all(repo)
    .map((dep) => JSON.parse(dep) as ManifestDep);
}

export function writeManifestDeps(db: Database, repo: string, deps: readonly ManifestDep[]): void {
  db.prepare('DELETE FROM manifest_deps WHERE repo = ?').run(repo);
  const insert = db.prepare('INSERT INTO manifest_deps VALUES (?, ?, ?)');
  deps.forEach((dep, ord) => insert.run(repo, ord, JSON.stringify(dep)));
}
