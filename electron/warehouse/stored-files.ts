import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { File, Language } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import type { FactTable } from './stored-parses.ts';

export interface StoredFile extends File {
  /** Set on each file that was parsed. */
  parseKey: string | null;
  /** JSON: what `.gitattributes` says of it. */
  linguist: string;
}

const COLUMNS = 'path, blob, bytes, lines, language, skipped, problem, parse_key AS parseKey, linguist';

/** In order of path: all of the member's files, or those among `paths`. */
export function readStoredFiles(db: Database, repo: string, paths?: Iterable<string>): StoredFile[] {
  return selectFiles(db, `${COLUMNS} FROM files`, repo, paths);
}

/** A parsed file, with the id of its parse and the digest of its facts in one table. */
export interface ParsedFile {
  path: string;
  language: Language;
  parse: number;
  digest: string;
}

/** Those of `readStoredFiles` that were parsed. */
export function readParsedFiles(
  db: Database,
  table: FactTable,
  repo: string,
  paths?: Iterable<string>,
): ParsedFile[] {
  // A file whose parse is lost must fail its reader, and not go missing.
  const from = '(SELECT * FROM files WHERE parse_key IS NOT NULL) LEFT JOIN parses ON key = parse_key';
  return selectFiles(db, `path, language, id AS parse, ${table} AS digest FROM ${from}`, repo, paths);
}

function selectFiles<Row>(db: Database, what: string, repo: string, paths?: Iterable<string>): Row[] {
  const select = (only: string): string => `SELECT ${what} WHERE repo = ? ${only} ORDER BY path`;
  return paths === undefined
    ? statement<Row>(db, select('')).all(repo)
    : statement<Row>(db, select('AND path IN (SELECT value FROM json_each(?))')).all(
        repo,
        JSON.stringify([...paths]),
      );
}

export function readAttributeFiles(db: Database, repo: string): Pick<File, 'path' | 'blob'>[] {
  return statement<Pick<File, 'path' | 'blob'>>(
    db,
    `SELECT path, blob FROM files WHERE repo = ? AND (path = '.gitattributes' OR path GLOB '*/.gitattributes')
     AND coalesce(skipped, '') NOT IN ('symlink', 'submodule')`,
  ).all(repo);
}

export function countFiles(db: Database, repo: string): number {
  return statement<number>(db, 'SELECT count(*) FROM files WHERE repo = ?').pluck().get(repo) ?? 0;
}

/** Turns the stored rows `before` into `after`, and logs each path. A row that is the same object in both is left alone. */
export function writeStoredFiles(
  db: Database,
  { repo, sequence }: { repo: string; sequence: number },
  before: ReadonlyMap<string, StoredFile>,
  after: ReadonlyMap<string, StoredFile>,
): void {
  const remove = statement(db, 'DELETE FROM files WHERE repo = ? AND path = ?');
  const write = statement(
    db,
    'REPLACE INTO files VALUES (?, @path, @blob, @bytes, @lines, @language, @skipped, @problem, @parseKey, @linguist)',
  );
  const log = statement(db, 'REPLACE INTO changed_paths VALUES (?, ?, ?)');
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const file = after.get(path);
    if (file === before.get(path)) continue;
    if (file === undefined) remove.run(repo, path);
    else write.run(repo, file);
    log.run(repo, path, sequence);
  }
}

/** The paths whose row was written or deleted by a republish after `sequence`. */
export function readChangedPaths(db: Database, repo: string, sequence: number): string[] {
  return statement<string>(
    db,
    'SELECT path FROM changed_paths INDEXED BY changed_paths_by_sequence WHERE repo = ? AND sequence > ?',
  )
    .pluck()
    .all(repo, sequence);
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
