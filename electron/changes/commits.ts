import type { Change } from '../../shared/contract/changes.ts';
import { addressOf } from '../facts/authors.ts';
import type { Commit } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { readHistoryRules } from '../warehouse/history-rules.ts';
import { CommitReader, findCommit, readStoredCommits } from '../warehouse/stored-history.ts';

const MAX_AUTHORS = 20;

/** A member's published commits, by id. */
export class Commits {
  readonly #db: Database;
  readonly #repo: string;
  readonly #reader: CommitReader;

  constructor(db: Database, repo: string) {
    this.#db = db;
    this.#repo = repo;
    this.#reader = new CommitReader(readHistoryRules(db, repo));
  }

  find(id: string | null): Commit | undefined {
    const [commit] = this.firstParents(id);
    return commit;
  }

  /** The commit itself, its first parent, and so on. Read them within one transaction. */
  *firstParents(id: string | null): Generator<Commit & { isRoot: boolean }> {
    for (let ord = id === null ? undefined : findCommit(this.#db, this.#repo, id); ord !== undefined;) {
      const [stored] = readStoredCommits(this.#db, this.#repo, ord, ord + 1);
      if (!stored) return;
      [ord] = JSON.parse(stored.parents) as number[];
      yield { ...this.#reader.read(stored), isRoot: ord === undefined };
    }
  }
}

/** Of a change that stands for these commits. */
export function authorsOf(commits: readonly Commit[]): Pick<Change, 'authors' | 'kind'> {
  const all = [
    ...new Map(commits.flatMap(({ authors }) => authors).map((each) => [addressOf(each), each])).values(),
  ];
  return {
    authors: all.slice(0, MAX_AUTHORS).map(({ name, kind }) => ({ name, kind })),
    kind: all.some(({ kind }) => kind === 'agent') ? 'agent' : (all[0]?.kind ?? 'person'),
  };
}
