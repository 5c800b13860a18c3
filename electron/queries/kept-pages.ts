import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Result } from '../../shared/contract.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { pack, unpack } from '../past/packed-json.ts';

type Page = Result<'lenses.rows'>;

/**
 * The pages that each export has yet to collect, by offset. They are compressed copies: a read transaction that
 * waited for a slow client would keep the WAL from being checkpointed.
 */
const kept = new LRUCache<string, Map<number, Buffer>>({
  max: 16,
  ttl: 2 * MINUTE_MS,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

/** Reads the page at `offset`, and keeps those after it for `takePage`. Call it within one read transaction. */
export function readAndKeepRest(offset: number, limit: number, readPage: (offset: number) => Page): Page {
  const first = readPage(offset);
  const rest = new Map<number, Buffer>();
  for (let next = offset + limit; next < first.total; next += limit)
    rest.set(next, pack(JSON.stringify(readPage(next))));
  if (rest.size === 0) return first;
  const cursor = randomUUID();
  kept.set(cursor, rest);
  return { ...first, cursor };
}

export function takePage(cursor: string, offset: number): Page {
  const rest = kept.get(cursor);
  const packed = rest?.get(offset);
  if (rest === undefined || packed === undefined)
    throw new ConsoleError('failed', 'The rest of these rows is no longer kept. Read them again.');
  rest.delete(offset);
  if (rest.size === 0) kept.delete(cursor);
  return unpack(packed) as Page;
}
