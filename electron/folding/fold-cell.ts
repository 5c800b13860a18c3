import { isDeepStrictEqual } from 'node:util';
import type { Row } from '../../shared/contract/lenses.ts';
import type { Earlier, Fold, Key, Folded } from '../facts/define-fold.ts';
import type { Database } from '../sqlite/database.ts';
import { deleteDerivedRows, openCellTable } from '../warehouse/derived-rows.ts';
import { FollowedFiles } from '../warehouse/followed-files.ts';
import { HeadTables } from '../warehouse/head-tables.ts';
import { type Publication, readPublication } from '../warehouse/publication.ts';
import type { Connections } from './connections.ts';
import { type Position, changedFiles, rawInput, readsHistory } from './fold-input.ts';
import { followHistory } from './follow-history.ts';
import { type Basis, type Terms, basisOf, generationOf } from './generation.ts';
import { KeptRows } from './kept-rows.ts';
import { MemberMemories, type MemberMemory, type Tables } from './member-memory.ts';
import { type HistoryReader, readHistory } from './read-history.ts';
import { stageRows } from './stage-rows.ts';
import { type Stamp, deleteStamps, readStamp, writeStamp } from './stamps.ts';

export interface FoldTask extends Terms {
  name: string;
  startedAtMs: number;
}

export interface FoldOutcome {
  status: 'done' | 'skipped';
  reason: string | null;
  /** The cell's stamp as the warehouse now has it. */
  stamp: Stamp | null;
}

/** A cell that is not current, and what it is to be folded from. */
interface Due {
  publication: Publication;
  /** Of the members that it reads across, in order of name. */
  others: Publication[];
  basis: Basis;
  /** Its stamp, unless its rows are from before a Repopulate or from format 1: those are neither built on nor compared with. */
  before: (Stamp & Position) | null;
  writes: number;
}

/** Makes cells current, one at a time. It belongs on a worker thread. */
export class Folder {
  readonly #connections: Connections;
  readonly #folds: readonly Fold[];
  readonly #memories: MemberMemories;
  /** A member's lenses run one after another, and ask about the same files. */
  #lastHistory: { of: string; history: HistoryReader } | undefined;

  constructor(
    connections: Connections,
    folds: readonly Fold[],
    openTables = (): Tables => new HeadTables(connections.raw),
  ) {
    this.#connections = connections;
    this.#folds = folds;
    this.#memories = new MemberMemories(openTables);
  }

  fold(task: FoldTask): FoldOutcome {
    const { raw, derived } = this.#connections;
    const startedAt = performance.now();
    const fold = this.#find(task.name);
    const { repo, epoch } = task;
    const memory = this.#memories.of(repo, epoch);
    // One read transaction, so that the inputs are exactly those that the generation names.
    const found = raw.transaction(() => {
      const due = this.#review(fold, task);
      if ('status' in due) return due;
      const { before } = due;
      const { folded, replaced, commits } = this.#foldChangedParts(fold, task, due, memory);
      // A fold without `per` gives all its rows each time, so it is worth a copy of them.
      let kept = before ? memory.rows.get(fold.name) : undefined;
      if (!fold.per) kept = before ? this.#keptRows(fold, repo, memory) : new KeptRows();
      return {
        ...due,
        folded,
        commits,
        kept,
        staged: stageRows(derived, { fold, repo, before, kept, replaced }, folded),
      };
    })();
    if ('status' in found) return found;

    const { basis, publication, folded, commits, kept, staged } = found;
    const commit = derived.transaction((): Stamp => {
      staged.write();
      const durationMs = Math.round(performance.now() - startedAt);
      const stamp = {
        repo,
        name: fold.name,
        generation: generationOf(basis),
        basis,
        contentId: staged.contentId,
        foldedAtMs: task.startedAtMs + durationMs,
        rows: staged.rows,
        durationMs,
        whyEmpty: staged.rows === 0 ? folded.whyEmpty : null,
        sequence: publication.sequence,
        commits,
        summary: staged.summary,
        writes: found.writes + Number(staged.hasWrites),
      };
      writeStamp(derived, stamp);
      return stamp;
    });
    const stamp = commit.immediate();

    staged.updateKept();
    if (kept) memory.rows.set(fold.name, kept);
    else memory.rows.delete(fold.name);
    memory.folds.set(fold.name, folded.memory);
    this.#memories.keep(repo, memory);
    return { status: 'done', reason: null, stamp };
  }

  #find(name: string): Fold {
    const fold = this.#folds.find((known) => known.name === name);
    if (fold === undefined) throw new Error(`There is no feed or lens named ${name}.`);
    return fold;
  }

  #review(fold: Fold, task: FoldTask): Due | FoldOutcome {
    const { raw, derived } = this.#connections;
    const { repo } = task;
    const stamp = readStamp(derived, repo, fold.name);
    const skip = (reason: string): FoldOutcome => ({ status: 'skipped', reason, stamp });
    const publication = readPublication(raw, repo);
    if (publication === null) return skip(`${repo} has not been published.`);

    const feeds = new Map(fold.feeds.map(({ name }) => [name, readStamp(derived, repo, name)]));
    for (const [name, feed] of feeds) {
      if (feed === null) return skip(`Its feed ${name} has no rows yet.`);
      // Nothing derived may outlive a Repopulate, so no lens is built on a feed's rows from before it.
      if (feed.basis.epoch !== task.epoch) return skip(`Its feed ${name} has not been rebuilt yet.`);
    }
    const others =
      fold.across.length > 0 ? task.members.flatMap((member) => readPublication(raw, member) ?? []) : [];
    const byRepo = new Map([publication, ...others].map((each) => [each.repo, each]));
    const basis = basisOf(
      fold,
      task,
      (member, table) => feeds.get(table)?.contentId ?? byRepo.get(member)?.contents[table]?.id ?? null,
    );
    if (stamp?.generation === generationOf(basis)) return skip('It was current already.');
    const before =
      stamp?.basis.epoch === task.epoch && stamp.sequence !== null
        ? { ...stamp, sequence: stamp.sequence }
        : null;
    return { publication, others, basis, before, writes: stamp?.writes ?? 0 };
  }

  #foldChangedParts(
    fold: Fold,
    { repo, epoch, params }: FoldTask,
    { publication, others, basis, before }: Due,
    memory: MemberMemory,
  ): { folded: Folded<Row>; replaced: Key[] | null; commits: number } {
    const followed = readsHistory(fold) ? followHistory(this.#connections, publication, epoch) : null;
    const history = followed && this.#historyOf(publication, epoch);
    const isSameFold =
      before?.basis.version === basis.version && isDeepStrictEqual(before.basis.params, params);
    // Null means all parts. A first build, a Repopulate and a force-push all take that way.
    const since = fold.per && isSameFold && before.sequence >= (followed?.rereadAt ?? 0) ? before : null;
    const windowsMs = fold.windowsMs?.(params as never) ?? [];
    const paths =
      since && fold.per === 'file'
        ? changedFiles(this.#connections.raw, repo, since, history, windowsMs)
        : null;

    const input = {
      ...rawInput(fold, { tables: memory.tables, publication, history }, paths),
      ...Object.fromEntries(
        fold.feeds.map(({ name }) => [name, this.#keptRows(this.#find(name), repo, memory).all()]),
      ),
      ...(fold.across.length > 0 && {
        repo,
        members: others.map((other) => this.#acrossInput(fold, other, epoch)),
      }),
    };
    const earlier: Earlier<Row, unknown> = {
      commits: since?.commits ?? 0,
      paths: paths ?? new Set(),
      rows: () => (since ? this.#keptRows(fold, repo, memory).all() : []),
      memory: isSameFold ? memory.folds.get(fold.name) : undefined,
    };
    // In one transaction, since each look-up of its history would otherwise take and release a lock.
    const folded = this.#connections.derived.transaction(() =>
      fold.fold(input as never, params as never, earlier as never),
    )();
    return {
      folded,
      replaced: since && [...earlier.paths, ...(folded.alsoReplaces ?? [])],
      commits: history?.length ?? 0,
    };
  }

  #historyOf({ repo, sequence }: Publication, epoch: number): HistoryReader {
    const of = `${epoch} ${sequence} ${repo}`;
    if (this.#lastHistory?.of !== of)
      this.#lastHistory = { of, history: readHistory(this.#connections, repo) };
    return this.#lastHistory.history;
  }

  #keptRows(fold: Fold, repo: string, { rows }: MemberMemory): KeptRows {
    const kept =
      rows.get(fold.name) ?? new KeptRows(openCellTable(this.#connections.derived, fold, repo).readAll());
    rows.set(fold.name, kept);
    return kept;
  }

  #acrossInput(fold: Fold, other: Publication, epoch: number): object {
    const tables = this.#memories.across(other.repo, epoch);
    return {
      repo: other.repo,
      ...Object.fromEntries(fold.across.map((table) => [table, tables.read(table, other)])),
    };
  }
}

/** Deletes all that is derived from these members' raw rows, in one transaction. */
export function clearDerived(db: Database, folds: readonly Fold[], repos: readonly string[]): void {
  db.transaction(() => {
    for (const repo of repos) {
      for (const fold of folds) deleteDerivedRows(db, fold, repo);
      deleteStamps(db, repo);
      new FollowedFiles(db, repo).deleteAll();
    }
  }).immediate();
}
