import { comparePaths } from '../facts/compare-paths.ts';
import type { HeadTable, Language, OfFile, RawTables } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from './publication.ts';
import { readChangedPaths, readManifestDeps, readStoredFiles, toFile } from './stored-files.ts';
import {
  type FactTable,
  type ParseDigests,
  decodeFacts,
  readFacts,
  readParseDigests,
} from './stored-parses.ts';

type Rows = readonly { path: string }[];

// Rough: a decoded row takes about this much, and decoded facts twice their JSON.
const ROW_BYTES = 250;

/**
 * One member's raw tables of the head, as folds see them. A table that has been read follows each republish by reading
 * only the changed files; the rows of the others stay the same objects. Read within the transaction of `publication`.
 */
export class HeadTables {
  readonly #db: Database;
  readonly #tables = new Map<HeadTable, { sequence: number; contentId: string | undefined; rows: Rows }>();
  /** By table and path: the facts last decoded. */
  readonly #facts = new Map<string, { digest: string; bytes: number; row: OfFile<unknown> }>();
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
    const files = readStoredFiles(this.#db, repo, paths);
    if (table === 'files') return files.map(toFile);
    const parsed = files.filter(({ parseKey }) => parseKey !== null);
    for (const path of paths?.difference(new Set(parsed.map((file) => file.path))) ?? [])
      this.#forget(`${table} ${path}`);
    return parsed.map(({ path, language, parseKey }) =>
      this.#factsOf(table, path, language as Language, parseKey as string),
    );
  }

  #factsOf(table: FactTable, path: string, language: Language, parseKey: string): OfFile<unknown> {
    const { id, [table]: digest } = readParseDigests(this.#db, parseKey) as ParseDigests;
    const place = `${table} ${path}`;
    const known = this.#facts.get(place);
    if (known?.digest === digest && known.row.language === language) return known.row;
    const stored = readFacts(this.#db, table, id);
    const [row, bytes] = [
      { path, language, facts: decodeFacts(stored) },
      stored.length * (typeof stored === 'string' ? 2 : 1),
    ];
    this.#forget(place);
    this.#facts.set(place, { digest, bytes, row });
    this.#factBytes += bytes;
    return row;
  }

  #forget(place: string): void {
    this.#factBytes -= this.#facts.get(place)?.bytes ?? 0;
    this.#facts.delete(place);
  }
}
