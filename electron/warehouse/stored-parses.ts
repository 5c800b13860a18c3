import { digest } from '../facts/digest.ts';
import { problemOf } from '../facts/parse-problem.ts';
import type { ParsedSource, Tokens } from '../facts/source-facts.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

export const FACT_TABLES = ['symbol_facts', 'call_edges', 'imports', 'tokens'] as const;
export type FactTable = (typeof FACT_TABLES)[number];

/**
 * JSON, or for tokens all the hashes and then all the lines, 32 bits each. Any `tests` follow, and then their length,
 * which makes the number of words odd.
 */
export type StoredFacts = string | Uint8Array;

export interface EncodedParse {
  key: string;
  problem: string | null;
  facts: Record<FactTable, StoredFacts>;
}

export function encodeParse(key: string, parsed: ParsedSource): EncodedParse {
  const { hashes, lines, tests } = parsed.tokens;
  const trailer = tests ? [...tests, tests.length] : [];
  const words = new Uint32Array(hashes.length * 2 + trailer.length);
  words.set(hashes);
  words.set(lines, hashes.length);
  words.set(trailer, hashes.length * 2);
  return {
    key,
    problem: problemOf(parsed),
    facts: {
      symbol_facts: JSON.stringify(parsed.symbols),
      call_edges: JSON.stringify(parsed.calls),
      imports: JSON.stringify(parsed.imports),
      tokens: new Uint8Array(words.buffer),
    },
  };
}

export function decodeFacts(stored: StoredFacts): unknown {
  if (typeof stored === 'string') return JSON.parse(stored);
  // Each blob that SQLite gives has a buffer of its own, so its bytes are aligned.
  const words = new Uint32Array(
    stored.buffer,
    stored.byteOffset,
    stored.length / Uint32Array.BYTES_PER_ELEMENT,
  );
  const end = words.length % 2 === 0 ? words.length : words.length - 1 - (words.at(-1) as number);
  return {
    hashes: words.subarray(0, end / 2),
    lines: words.subarray(end / 2, end),
    ...(end < words.length && { tests: words.subarray(end, -1) }),
  } satisfies Tokens;
}

/** Stores a batch in one transaction. A parse that another member has stored meanwhile stays as it is. */
export function writeParses(db: Database, parses: readonly EncodedParse[]): void {
  if (parses.length === 0) return;
  const insertParse = statement(
    db,
    'INSERT INTO parses VALUES (NULL, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
  );
  const inserts = FACT_TABLES.map((table) => ({
    table,
    insert: statement(db, `INSERT INTO ${table} VALUES (?, ?)`),
  }));
  db.transaction(() => {
    for (const { key, problem, facts } of parses) {
      const result = insertParse.run(key, problem, ...FACT_TABLES.map((table) => digest(facts[table])));
      if (result.changes === 0) continue;
      for (const { table, insert } of inserts) insert.run(result.lastInsertRowid, facts[table]);
    }
  }).immediate();
}

/** A parse's id, and the digest of its row in each table of facts. */
export type ParseDigests = { id: number } & Record<FactTable, string>;

export function readParseDigests(db: Database, key: string): ParseDigests | undefined {
  return statement<ParseDigests>(db, `SELECT id, ${FACT_TABLES.join()} FROM parses WHERE key = ?`).get(key);
}

export function readFacts(db: Database, table: FactTable, parse: number): StoredFacts {
  return statement(db, `SELECT facts FROM ${table} WHERE parse = ?`).pluck().get(parse) as StoredFacts;
}

/** Copies whatever parses one warehouse has of these blobs into another. */
export function copyParses(from: Database, to: Database, blobs: Iterable<string>): void {
  const select = statement<Pick<EncodedParse, 'key' | 'problem'> & { id: number }>(
    from,
    "SELECT id, key, problem FROM parses WHERE key > @blob || ':' AND key < @blob || ';'",
  );
  const copy = (): void => {
    for (const blob of blobs) {
      for (const { id, key, problem } of select.all({ blob })) {
        const facts = Object.fromEntries(FACT_TABLES.map((table) => [table, readFacts(from, table, id)]));
        writeParses(to, [{ key, problem, facts: facts as EncodedParse['facts'] }]);
      }
    }
  };
  from.transaction(to.transaction(copy))();
}

export function deleteParses(db: Database, ids: readonly number[]): void {
  const list = JSON.stringify(ids);
  statement(db, 'DELETE FROM parses WHERE id IN (SELECT value FROM json_each(?))').run(list);
  for (const table of FACT_TABLES) {
    statement(db, `DELETE FROM ${table} WHERE parse IN (SELECT value FROM json_each(?))`).run(list);
  }
}

/** Keeps these parses, stored or not yet, from being collected, in place of those that the member pinned before. */
export function pinParses(db: Database, repo: string, keys: readonly string[]): void {
  db.transaction(() => {
    statement(db, 'DELETE FROM parse_holds WHERE repo = ?').run(repo);
    statement(db, 'INSERT INTO parse_holds SELECT DISTINCT ?, value FROM json_each(?)').run(
      repo,
      JSON.stringify(keys),
    );
  }).immediate();
}
