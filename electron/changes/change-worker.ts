import { LRUCache } from 'lru-cache';
import { TreeReader } from '../findings/tree-reader.ts';
import type { Terms } from '../findings/tree.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import type { Database } from '../sqlite/database.ts';
import { readPublication } from '../warehouse/publication.ts';
import type { ChangeSettings } from '../workspace/finding-settings.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import { ChangeLister, type Reach } from './list-changes.ts';
import { type Other, OtherMembers } from './other-members.ts';
import { type Line, countDue, readFirstDue, readLine } from './stored-changes.ts';
import { termsIdOf } from './terms.ts';
import { type Bench, giveUp, settle, workOut } from './work-out.ts';

/** Of the members' trees that are kept for their next change. One that is larger is kept, alone. */
const MAX_TREE_BYTES = 64 * 2 ** 20;

/** One slice of work on one member. */
export interface ChangeTask {
  terms: Terms;
  /** `settingsOf` the workspace. */
  settings: string;
  epoch: number;
  changes: ChangeSettings;
  others: Other[];
  reach: Reach | null;
  nowMs: number;
  /** After this long it begins no further change. */
  sliceMs: number;
  /** Why the next change is to be listed as unreadable, untried. */
  whyGiveUp: string | null;
}

/** What is left of a member's work: changes that were pushed, others, or nothing. */
export type Left = 'pushed' | 'past' | null;

/** Lists and works out changes, oldest first. Each is one transaction, so a kill loses only the one in hand. */
export class ChangeWorker {
  readonly #db: Database;
  readonly #dataDir: string;
  readonly #others: OtherMembers;
  /** By member and terms. */
  readonly #readers = new LRUCache<string, TreeReader>({
    maxSize: MAX_TREE_BYTES,
    dispose: (reader, _, why) => (why === 'evict' ? reader[Symbol.dispose]() : undefined),
  });

  constructor(db: Database, dataDir: string) {
    this.#db = db;
    this.#dataDir = dataDir;
    this.#others = new OtherMembers(db, dataDir);
  }

  async work(task: ChangeTask): Promise<Left> {
    const db = this.#db;
    const { repo } = task.terms;
    const listed = db
      .transaction(() => {
        const publication = readPublication(db, repo);
        return (
          publication && {
            publication,
            hasListedPast: new ChangeLister(db, publication).list(task.changes, task.reach),
          }
        );
      })
      .immediate();
    if (listed === null) return null;
    const { head } = listed.publication;
    const termsId = termsIdOf(db, task.settings, listed.publication, task.epoch);
    const left = (): Left => {
      const [{ all, pushed }, line] = [countDue(db, repo, termsId), readLine(db, repo) as Line];
      if (pushed > 0) return 'pushed';
      return all > 0 || line.openAt !== head || line.openTerms !== termsId ? 'past' : null;
    };
    // Every member's past is listed before any is worked out.
    if (listed.hasListedPast || left() === null) return left();

    const gitDir = mirrorDir(this.#dataDir, repo);
    await using objects = new ObjectReader(gitDir);
    const key = `${repo} ${termsId}`;
    const reader = this.#readers.get(key) ?? new TreeReader(task.terms, db);
    const othersAt: Bench['othersAt'] = (timeMs) => this.#others.at(task.others, timeMs);
    const bench = {
      db,
      repo,
      head,
      termsId,
      repository: { gitDir, objects },
      reader,
      othersAt,
      nowMs: task.nowMs,
    };
    const endAt = performance.now() + task.sliceMs;
    try {
      do {
        const due = readFirstDue(db, repo, termsId);
        if (due === undefined) await settle(bench);
        else if (task.whyGiveUp === null) await workOut(bench, due);
        else giveUp(bench, due, task.whyGiveUp);
      } while (task.whyGiveUp === null && left() !== null && performance.now() < endAt);
    } finally {
      this.#readers.delete(key);
      this.#readers.set(key, reader, { size: Math.min(reader.bytes, MAX_TREE_BYTES) });
    }
    return left();
  }
}
