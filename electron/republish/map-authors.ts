import { mapPeople } from '../git/map-people.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import type { BuiltHistory } from './build-history.ts';
import type { Source } from './source.ts';

export const MAILMAP = '.mailmap';

/** Asking git about an author costs less than looking further back for them. */
const RECENT_COMMITS = 1000;

/** Each has a `contact` as it was written, and the `author` that it is mapped to. */
const TABLES = ['commits', 'credits'];

export interface Mailmaps {
  /** The blob of `.mailmap`, as last published and at the head. */
  before: string | null;
  after: string | null;
}

/** By `Name <email>` as committed, the author under the head's mailmap: of the new commits, and of all if it changed. */
export async function mapAuthors(
  db: Database,
  { repo, mirrorDir }: Source,
  { kept, placements }: BuiltHistory,
  { before, after }: Mailmaps,
): Promise<Map<string, string>> {
  const authors = new Map<string, string>();
  const contacts = new Set<string>();
  for (const { contact, credits } of placements) {
    contacts.add(contact);
    for (const [, named] of credits) contacts.add(named);
  }
  for (const table of TABLES) {
    if (before !== after) {
      const stored = statement<string>(
        db,
        `SELECT DISTINCT contact FROM ${table} WHERE repo = ? AND ord < ?`,
      ).pluck();
      for (const contact of stored.all(repo, kept)) contacts.add(contact);
    } else if (after !== null) {
      const recent = statement<string>(
        db,
        `SELECT author FROM ${table} WHERE repo = ? AND ord < ? AND ord >= ? AND contact = ? ORDER BY ord DESC LIMIT 1`,
      ).pluck();
      for (const contact of contacts) {
        const author = authors.get(contact) ?? recent.get(repo, kept, kept - RECENT_COMMITS, contact);
        if (author !== undefined) authors.set(contact, author);
      }
    }
  }
  const unknown = [...contacts].filter((contact) => !authors.has(contact));
  const mapped = await mapPeople(mirrorDir, after, unknown);
  unknown.forEach((contact, at) => authors.set(contact, mapped[at] ?? contact));
  return authors;
}

/** Gives the stored commits these authors, and says whether any had another. */
export function rewriteAuthors(db: Database, repo: string, authors: ReadonlyMap<string, string>): boolean {
  const rewritten = TABLES.map((table) =>
    statement(
      db,
      `WITH mapped AS MATERIALIZED (SELECT value ->> 0 AS contact, value ->> 1 AS author FROM json_each(?))
       UPDATE ${table} SET author = mapped.author FROM mapped
       WHERE repo = ? AND ${table}.contact = mapped.contact AND ${table}.author <> mapped.author`,
    ).run(JSON.stringify([...authors]), repo),
  );
  return rewritten.some(({ changes }) => changes > 0);
}
