import { DEFAULT_PEOPLE, type PeopleSettings } from '../facts/authors.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';

/** How a member's commits are to be read. */
export interface HistoryRules {
  people: PeopleSettings;
  /** The ords of the commits that `.git-blame-ignore-revs` lists, ascending. */
  ignored: number[];
}

export function readHistoryRules(db: Database, repo: string): HistoryRules {
  const row = statement<Record<keyof HistoryRules, string>>(
    db,
    'SELECT people, ignored FROM history_rules WHERE repo = ?',
  ).get(repo);
  if (row === undefined) return { people: DEFAULT_PEOPLE, ignored: [] };
  return { people: JSON.parse(row.people) as PeopleSettings, ignored: JSON.parse(row.ignored) as number[] };
}

/** Says whether they change the meaning of any of the first `kept` commits. */
export function writeHistoryRules(db: Database, repo: string, rules: HistoryRules, kept: number): boolean {
  const before = readHistoryRules(db, repo);
  const differUpTo = (end: number): boolean => {
    const [a, b] = [before, rules].map(({ people, ignored }) =>
      JSON.stringify([people, ignored.filter((ord) => ord < end)]),
    );
    return a !== b;
  };
  if (differUpTo(Infinity))
    statement(db, 'REPLACE INTO history_rules VALUES (?, ?, ?)').run(
      repo,
      JSON.stringify(rules.people),
      JSON.stringify(rules.ignored),
    );
  return differUpTo(kept);
}
