import { digest } from '../facts/digest.ts';
import type { HeadTable } from '../facts/raw-tables.ts';
import { buildFiles } from '../republish/build-files.ts';
import { compareFiles } from '../republish/compare-files.ts';
import { fileContentIds } from '../republish/content-ids.ts';
import { ALL_REUSABLE } from '../republish/fingerprint.ts';
import type { Source } from '../republish/source.ts';
import { type Database, openDatabase } from '../sqlite/database.ts';
import { HeadTables } from '../warehouse/head-tables.ts';
import {
  type Publication,
  collectParses,
  readPublication,
  writePublication,
} from '../warehouse/publication.ts';
import { writeManifestDeps, writeStoredFiles } from '../warehouse/stored-files.ts';
import { copyParses, pinParses } from '../warehouse/stored-parses.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import { type FoldMemory, type Tables, type Terms, Tree } from './tree.ts';

const TABLES: readonly HeadTable[] = [
  'files',
  'symbol_facts',
  'call_edges',
  'imports',
  'tokens',
  'manifest_deps',
];
/** To SQLite, no limit. */
const ALL = -1;
/** Of its database's caches. */
const OWN_BYTES = 2 * 2 ** 20;

/** Where a member's commits are read from. */
export interface Repository extends Pick<Source, 'objects' | 'spareThread'> {
  gitDir: string;
}

/**
 * Reads a member at any commit, as a republish would, into a temporary warehouse of its own. Going from one commit to
 * the next costs what differs between them.
 */
export class TreeReader implements Disposable {
  readonly terms: Terms;
  readonly #lender: Database | null;
  readonly #db: Database;
  readonly #tables: HeadTables;
  readonly #memory: FoldMemory = new Map();
  #publication: Publication | null;
  #last: Tree | null = null;

  /**
   * A blob that the `lender` has a parse of is not parsed again. It goes on from `saved`, which must be of the same
   * member, exclusions and extractors; the commit that it stood at need not exist any more.
   */
  constructor(terms: Terms, lender: Database | null, saved?: Buffer) {
    this.terms = terms;
    this.#lender = lender;
    this.#db = openDatabase(saved ?? '', WAREHOUSE_MIGRATIONS);
    this.#tables = new HeadTables(this.#db);
    this.#publication = readPublication(this.#db, terms.repo);
  }

  /** That of the last tree that it read. Undefined before the first. */
  get commit(): string | null | undefined {
    return this.#publication?.head;
  }

  /** Its files, with the parses of the last two trees. */
  save(): Buffer {
    if (this.#publication) writePublication(this.#db, this.#publication);
    return this.#db.serialize();
  }

  /** About how much memory it holds. */
  get bytes(): number {
    return OWN_BYTES + this.#tables.bytes;
  }

  /** A tree stays whole when the next is read. Null is the empty one before the first commit. */
  async read({ gitDir, objects, spareThread }: Repository, commit: string | null): Promise<Tree> {
    if (this.#last?.commit === commit) return this.#last;
    const { repo, exclude } = this.terms;
    const db = this.#db;
    const before = this.#publication;
    const source = { repo, mirrorDir: gitDir, head: commit, objects, spareThread };
    const differing = await compareFiles(db, source, before?.head ?? null);
    if (this.#lender) {
      const fresh = differing.tree
        .values()
        .filter(({ path, blob }) => differing.stored.get(path)?.blob !== blob);
      copyParses(
        this.#lender,
        db,
        fresh.map(({ blob }) => blob),
      );
    }
    const { files, stored, deps } = await buildFiles(db, source, exclude, differing, ALL_REUSABLE);

    const ids = {
      ...fileContentIds(db, before, { ...differing, stored }, files),
      manifest_deps: deps ? digest(JSON.stringify(deps)) : (before?.contents.manifest_deps?.id ?? ''),
    };
    const publication: Publication = {
      repo,
      head: commit,
      sequence: (before?.sequence ?? 0) + 1,
      contents: Object.fromEntries(TABLES.map((table) => [table, { id: ids[table], head: commit }])),
      ...{ fingerprint: '', partialHistory: false, rewrittenAt: 0, census: null },
    };
    const tables = db.transaction(() => {
      // First, so that the parses of the tree before stay: the next read may well go back to it.
      if (commit !== before?.head) collectParses(db, ALL);
      writeStoredFiles(db, publication, stored, files);
      if (deps) writeManifestDeps(db, repo, deps);
      pinParses(db, repo, []);
      return Object.fromEntries(TABLES.map((table) => [table, this.#tables.read(table, publication)]));
    })() as unknown as Tables;
    this.#publication = publication;
    this.#last = new Tree(commit, tables, this.terms, this.#memory);
    return this.#last;
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }
}
