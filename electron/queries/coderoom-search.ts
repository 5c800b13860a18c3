import type { Result } from '../../shared/contract.ts';
import { ANONYMOUS } from '../facts/source-facts.ts';
import { derivedFromRaw } from './coderoom-raw.ts';
import { contains, joinConditions, ofMembers, wordsOf } from './lenses-selection.ts';
import type { QueryContext } from './query-context.ts';

type Found = Result<'coderoom.search'>;

const MAX_FILES = 30;
const MAX_FUNCTIONS = 100;

const functionsOf = derivedFromRaw(
  ['symbol_facts'],
  500_000,
  (read) =>
    read('symbol_facts').flatMap(({ path, facts }) => {
      const lowerPath = path.toLowerCase();
      return facts
        .filter(({ name }) => name !== ANONYMOUS)
        .map(({ name, owner, line, isTest }) => ({
          path,
          lowerPath,
          name,
          lowerName: name.toLowerCase(),
          owner,
          line,
          isTest,
        }));
    }),
  (functions) => functions.length,
);

/** 0 for a name that is one of the words, 1 if it starts with one, 2 if it holds one, else 3. */
function distance(name: string, words: string[]): number {
  let least = 3;
  for (const word of words) {
    const at = name.indexOf(word);
    if (at !== -1) least = Math.min(least, at > 0 ? 2 : name === word ? 0 : 1);
  }
  return least;
}

function best<Item>(ranked: { item: Item; rank: number }[], limit: number): { total: number; items: Item[] } {
  const first = ranked.sort((a, b) => a.rank - b.rank).slice(0, limit);
  return { total: ranked.length, items: first.map(({ item }) => item) };
}

/** Closer matches first, then what is in the lenses and no test, then the shorter. */
const rankOf = (away: number, isAside: boolean, length: number): number =>
  (2 * away + Number(isAside)) * 1e6 + length;

function searchFiles(words: string[], { warehouse, workspace }: QueryContext): Found['files'] {
  const where = joinConditions(
    [ofMembers('repo', workspace.members), ...words.map((word) => contains(`repo || '/' || path`, word))],
    'AND',
  );
  const files = warehouse
    .prepare<unknown[], [string, string, string | null]>(
      `SELECT repo, path, skipped FROM files WHERE ${where.sql}`,
    )
    .raw()
    .all(where.params);
  const ranked = files.map(([repo, path, skipped]) => {
    const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
    const away = Math.min(distance(name, words), distance(name.replace(/\.[^.]*$/, ''), words));
    return { item: { repo, path }, rank: rankOf(away, skipped !== null, path.length) };
  });
  return best(ranked, MAX_FILES);
}

/** One word must be in the function's name. The others may narrow it by owner, path or member. */
function searchFunctions(words: string[], { warehouse, workspace }: QueryContext): Found['functions'] {
  const ranked = [];
  for (const repo of workspace.members) {
    const rest = words.filter((word) => !repo.toLowerCase().includes(word));
    for (const { path, lowerPath, name, lowerName, owner, line, isTest } of functionsOf(warehouse, repo)) {
      const away = distance(lowerName, words);
      if (away === 3) continue;
      const holds = (word: string): boolean =>
        lowerName.includes(word) || lowerPath.includes(word) || (owner ?? '').toLowerCase().includes(word);
      if (rest.every(holds))
        ranked.push({ item: { repo, path, name, owner, line }, rank: rankOf(away, isTest, name.length) });
    }
  }
  return best(ranked, MAX_FUNCTIONS);
}

export function search(query: string, context: QueryContext): Found {
  const lower = query.toLowerCase();
  // `Type::name` and `Type.name` mean the function `name` of that owner.
  const nameWords = wordsOf(lower.replace(/::|[.()]/g, ' '));
  const pathWords = wordsOf(lower);
  return {
    files: pathWords.length === 0 ? { total: 0, items: [] } : searchFiles(pathWords, context),
    functions: searchFunctions(nameWords, context),
  };
}
