import { LRUCache } from 'lru-cache';
import type { RawTable } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { readPublication } from '../warehouse/publication.ts';
import { type RawReader, createRawReader } from '../warehouse/raw-reader.ts';

const readers = new WeakMap<Database, RawReader>();

export function rawReaderOf(db: Database): RawReader {
  const reader = readers.get(db) ?? createRawReader(db);
  readers.set(db, reader);
  return reader;
}

/** Rows worked out from a member's raw tables, kept until one of `tables` moves. An unpublished member has none. */
export function derivedFromRaw<Row>(
  tables: readonly RawTable[],
  maxRows: number,
  derive: (reader: RawReader, repo: string) => readonly Row[],
): (db: Database, repo: string) => readonly Row[] {
  const cache = new LRUCache<string, readonly Row[]>({
    maxSize: maxRows,
    sizeCalculation: (rows) => rows.length + 1,
  });
  return (db, repo) =>
    db.transaction(() => {
      const contents = readPublication(db, repo)?.contents;
      if (contents === undefined) return [];
      const key = tables.map((table) => contents[table]?.id).join();
      const rows = cache.get(key) ?? derive(rawReaderOf(db), repo);
      cache.set(key, rows);
      return rows;
    })();
}
