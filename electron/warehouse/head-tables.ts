import { comparePaths } from '../facts/compare-paths.ts';
import type { HeadTable, OfFile, RawTables } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from './publication.ts';
import {
  readChangedPaths,
  readManifestDeps,
  readParsedFiles,
  readStoredFiles,
  toFile,
} from './stored-files.ts';
import { type FactTable, decodeFacts, readFacts } from './stored-parses.ts';

type Rows = readonly { path: string }[];

/** By path: the facts last decoded. */
type Decoded = Map<string, { digest: string; bytes: number; row: OfFile<unknown> }>;

// Rough: a decoded row takes about this much, and decoded facts twice their JSON.
const ROW_BYTES = 250;

/**
 * One member's raw tables of the head, as folds see them. A table that has been read follows each republish by reading
 * only the changed files; the rows of the others stay the same objects. Read within the transaction of `publication`.
 */
export class HeadTables {
  readonly #db: Database;
  readonly #tables = new Map<HeadTable, { sequence: number; contentId: string | undefined; rows: Rows }>();
  readonly #decoded: Partial<Record<FactTable, Decoded>> = {};
  #factBytes = 0;

  constructor(db: Database) {
    this.#db = db;
  }

  /** About how much memory it holds. */
  get bytes(): number {
    return this.#tables.values().reduce((sum, { rows }) => sum + rows.length * ROW_BYTES, this.#factBytes);
  }

  read<T extends HeadTable>(table: T, { repo, sequence, contents }: Publication): RawTables[T] {
    const known = this.#tables.get(table);
    const contentId = contents[table]?.id;
    let rows: Rows;
    if (known !== undefined && known.contentId === contentId) rows = known.rows;
    else if (known === undefined || table === 'manifest_deps') rows = this.#load(table, repo);
    else {
      const changed = new Set(readChangedPaths(this.#db, repo, known.sequence));
      rows = [
        ...known.rows.filter(({ path }) => !changed.has(path)),
        ...this.#load(table, repo, changed),
      ].sort((a, b) => comparePaths(a.path, b.path));
    }
    this.#tables.set(table, { sequence, contentId, rows });
    return rows as RawTables[T];
  }

  /** The rows of these files alone. */
  readPaths<T extends HeadTable>(table: T, { repo }: Publication, paths: ReadonlySet<string>): RawTables[T] {
    return this.#load(table, repo, paths) as RawTables[T];
  }

  #load(table: HeadTable, repo: string, paths?: ReadonlySet<string>): Rows {
    if (table === 'manifest_deps') return readManifestDeps(this.#db, repo);
    if (table === 'files') return readStoredFiles(this.#db, repo, paths).map(toFile);
    const decoded: Decoded = (this.#decoded[table] ??= new Map());
    const parsed = readParsedFiles(this.#db, table, repo, paths);
    for (const path of paths?.difference(new Set(parsed.map((file) => file.path))) ?? []) {
      this.#factBytes -= decoded.get(path)?.bytes ?? 0;
      decoded.delete(path);
    }
    return parsed.map(({ path, language, parse, digest }) => {
      const known = decoded.get(path);
      if (known?.digest === digest && known.row.language === language) return known.row;
      const stored = readFacts(this.#db, table, parse);
      const bytes = stored.length * (typeof stored === 'string' ? 2 : 1);
      const row = { path, language, facts: decodeFacts(stored) };
      decoded.set(path, { digest, bytes, row });
      this.#factBytes += bytes - (known?.bytes ?? 0);
      return row;
    });
  }
}
