import { LRUCache } from 'lru-cache';
import type { HeadTable, RawTables } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { HeadTables } from '../warehouse/head-tables.ts';
import { readPublication } from '../warehouse/publication.ts';

/** Rows worked out from a member's raw tables, kept until one of `tables` moves. An unpublished member has none. */
export function derivedFromRaw<Row>(
  tables: readonly HeadTable[],
  maxRows: number,
  derive: (read: <T extends HeadTable>(table: T) => RawTables[T]) => readonly Row[],
): (db: Database, repo: string) => readonly Row[] {
  const cache = new LRUCache<string, readonly Row[]>({
    maxSize: maxRows,
    sizeCalculation: (rows) => rows.length + 1,
  });
  return (db, repo) =>
    db.transaction(() => {
      const publication = readPublication(db, repo);
      if (publication === null) return [];
      const key = tables.map((table) => publication.contents[table]?.id).join();
      const rows = cache.get(key) ?? derive((table) => new HeadTables(db).read(table, publication));
      cache.set(key, rows);
      return rows;
    })();
}
