import { LRUCache } from 'lru-cache';
import type { HeadTable, RawTables } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { HeadTables } from '../warehouse/head-tables.ts';
import { readPublication } from '../warehouse/publication.ts';

/**
 * What is worked out from a member's raw tables, kept until one of `tables` moves. An unpublished member's are empty.
 * All that is kept holds at most `maxRows`, as `countRows` counts them.
 */
export function derivedFromRaw<Value extends object>(
  tables: readonly HeadTable[],
  maxRows: number,
  derive: (read: <T extends HeadTable>(table: T) => RawTables[T]) => Value,
  countRows: (value: Value) => number,
): (db: Database, repo: string) => Value {
  const cache = new LRUCache<string, Value>({
    maxSize: maxRows,
    sizeCalculation: (value) => countRows(value) + 1,
  });
  return (db, repo) =>
    db.transaction(() => {
      const publication = readPublication(db, repo);
      if (publication === null) return derive(() => []);
      const key = tables.map((table) => publication.contents[table]?.id).join();
      const value = cache.get(key) ?? derive((table) => new HeadTables(db).read(table, publication));
      cache.set(key, value);
      return value;
    })();
}
