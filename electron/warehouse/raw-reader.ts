import { LRUCache } from 'lru-cache';
import type { Language, OfFile, RawTable, RawTables } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { followFiles } from './follow-files.ts';
import { readPublication } from './publication.ts';
import { readManifestDeps, readStoredFiles, toFile } from './stored-files.ts';
import { readStoredCommits, toCommit } from './stored-history.ts';
import { FACT_TABLES, type FactTable, type StoredFacts, decodeFacts } from './stored-parses.ts';

export interface RawReader {
  /** Call it inside a read transaction. The rows are shared between calls: never change them. */
  read<T extends RawTable>(table: T, repo: string): RawTables[T];
}

type Rows = readonly unknown[];

// Sizes are rough: a decoded row takes about this much, and decoded facts about what their JSON does.
const ROW_BYTES = 160;
const TABLE_CACHE_BYTES = 24 * 2 ** 20;
const FACT_CACHE_BYTES = 40 * 2 ** 20;

/** Reads raw tables as folds see them. Its caches are keyed by content, so none can go stale. */
export function createRawReader(db: Database): RawReader {
  const tables = new LRUCache<string, Rows>({
    maxSize: TABLE_CACHE_BYTES,
    sizeCalculation: (rows) => (rows.length + 1) * ROW_BYTES,
  });
  // One member's worth: its folds run in a row, and share what they derive from the same array.
  const lastFactTables = new LRUCache<string, Rows>({ max: FACT_TABLES.length });
  const factsByDigest = new LRUCache<string, object>({ maxSize: FACT_CACHE_BYTES });

  function readFacts(table: FactTable, repo: string): OfFile<object>[] {
    const readOne = db.prepare<[number], StoredFacts>(`SELECT facts FROM ${table} WHERE parse = ?`).pluck();
    return db
      .prepare<[string], [string, Language, number, string]>(
        `SELECT path, language, id, parses.${table} FROM files JOIN parses ON key = parse_key
         WHERE repo = ? ORDER BY path`,
      )
      .raw()
      .all(repo)
      .map(([path, language, parse, digest]) => {
        const key = `${table}:${digest}`;
        let facts = factsByDigest.get(key);
        if (!facts) {
          const stored = readOne.get(parse) as StoredFacts;
          facts = decodeFacts(stored) as object;
          factsByDigest.set(key, facts, { size: stored.length + ROW_BYTES });
        }
        return { path, language, facts };
      });
  }

  function cached(table: RawTable, repo: string, load: () => Rows, cache = tables): Rows {
    const content = readPublication(db, repo)?.contents[table];
    if (!content) throw new Error(`${repo} has not been published`);
    const key = `${table}:${content.id}`;
    const rows = cache.get(key) ?? load();
    cache.set(key, rows);
    return rows;
  }

  function read(table: RawTable, repo: string): Rows {
    switch (table) {
      case 'commits':
        return cached(table, repo, () => readStoredCommits(db, repo).map(toCommit));
      case 'file_changes':
        return cached(table, repo, () =>
          followFiles(
            readStoredCommits(db, repo),
            db.prepare<[string], string>('SELECT path FROM files WHERE repo = ?').pluck().all(repo),
          ),
        );
      case 'files':
        return cached(table, repo, () => readStoredFiles(db, repo).map(toFile));
      case 'manifest_deps':
        return cached(table, repo, () => readManifestDeps(db, repo));
      default:
        return cached(table, repo, () => readFacts(table, repo), lastFactTables);
    }
  }

  return { read: read as RawReader['read'] };
}
