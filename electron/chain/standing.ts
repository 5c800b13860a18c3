import { EventEmitter } from 'node:events';
import type { Member } from '../../shared/contract/ledger.ts';
import type { Fold } from '../facts/define-fold.ts';
import type { WarehouseState } from '../folding/fold-thread.ts';
import { type Basis, type Terms, basisOf } from '../folding/generation.ts';
import type { Stamp } from '../folding/stamps.ts';
import type { Fault } from '../jera/faults.ts';
import { compareFingerprints, fingerprintOf } from '../republish/fingerprint.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { paramsOf } from '../workspace/member-params.ts';
import type { Workspace, WorkspaceMember } from '../workspace/workspace.ts';
import { type CellRef, cellId, chainsOf } from './cells.ts';
import { type MemberStatus, UNSEEN, readStatuses } from './member-status.ts';

/** In the `epochs` table, this name stands for all members. */
export const WHOLE_WORKSPACE = '';

export function readEpochs(control: Database): Map<string, number> {
  return new Map(control.prepare<[], [string, number]>('SELECT repo, epoch FROM epochs').raw().all());
}

export function epochAmong(epochs: ReadonlyMap<string, number>, repo: string): number {
  return Math.max(epochs.get(WHOLE_WORKSPACE) ?? 0, epochs.get(repo) ?? 0);
}

/** All that decides whether a cell is current. Each change announces the members that it may concern. */
export class Standing extends EventEmitter<{ changed: [repos: readonly string[]] }> {
  readonly folds: readonly Fold[];
  readonly #faults: ReadonlyMap<string, Fault>;
  /** These four are by member. */
  readonly #publications = new Map<string, Publication>();
  readonly #epochs: Map<string, number>;
  readonly #statuses: Map<string, MemberStatus>;
  readonly #activities = new Map<string, Member['activity']>();
  /** By `cellId`. */
  readonly #stamps = new Map<string, Stamp>();
  /** By `cellId`: its rows lack nothing that was known before this time. */
  readonly #freshAtMs = new Map<string, number>();
  /** By key: why its last job was cancelled. */
  readonly #cancellations = new Map<string, string>();
  /** Keys whose stored rows may not be those of the stamp here: a fold was overtaken by a push, or cut short. */
  readonly #unconfirmed = new Set<string>();
  #workspace!: Workspace;
  #chains = new Map<string, CellRef[]>();
  #sortedRepos!: string[];

  constructor(
    workspace: Workspace,
    folds: readonly Fold[],
    control: Database,
    faults: ReadonlyMap<string, Fault>,
  ) {
    super();
    this.folds = folds;
    this.#faults = faults;
    this.#epochs = readEpochs(control);
    this.#statuses = readStatuses(control);
    this.setWorkspace(workspace);
  }

  get workspace(): Workspace {
    return this.#workspace;
  }

  setWorkspace(workspace: Workspace): void {
    this.#workspace = workspace;
    this.#chains = chainsOf(workspace, this.folds);
    this.#sortedRepos = this.repos().sort();
    this.emit('changed', this.repos());
  }

  setWarehouse({ publications, stamps }: WarehouseState): void {
    this.#publications.clear();
    this.#stamps.clear();
    for (const publication of publications) this.#publications.set(publication.repo, publication);
    for (const stamp of stamps) this.#keepStamp(stamp);
    this.emit('changed', this.repos());
  }

  repos(): string[] {
    return [...this.#chains.keys()];
  }

  /** A member's cells, in chain order. One that has left the workspace has none. */
  cellsOf(repo: string): readonly CellRef[] {
    return this.#chains.get(repo) ?? [];
  }

  cells(): CellRef[] {
    return [...this.#chains.values()].flat();
  }

  statusOf(repo: string): MemberStatus {
    return this.#statuses.get(repo) ?? UNSEEN;
  }

  setStatus(repo: string, status: MemberStatus): void {
    this.#statuses.set(repo, status);
    this.emit('changed', [repo]);
  }

  /** When the member's oldest push that is not yet in all its cells was seen. */
  behindSinceOf(repo: string): number | null {
    return this.statusOf(repo).pushes[0]?.seenAtMs ?? null;
  }

  /** When the oldest push that is not yet in this cell was seen. */
  unfoldedSinceOf({ repo, fold }: CellRef): number | null {
    return this.statusOf(repo).pushes.find(({ foldedBy }) => !foldedBy.includes(fold.name))?.seenAtMs ?? null;
  }

  freshAtOf({ repo, fold }: CellRef): number | undefined {
    return this.#freshAtMs.get(cellId(repo, fold.name));
  }

  setFreshAt({ repo, fold }: CellRef, atMs: number): void {
    this.#freshAtMs.set(cellId(repo, fold.name), atMs);
    this.emit('changed', [repo]);
  }

  activityOf(repo: string): Member['activity'] {
    return this.#activities.get(repo) ?? 'idle';
  }

  setActivity(repo: string, activity: Member['activity']): void {
    this.#activities.set(repo, activity);
    this.emit('changed', [repo]);
  }

  publicationOf(repo: string): Publication | undefined {
    return this.#publications.get(repo);
  }

  /** Returns the other members' cells that read a table which it moved. */
  setPublication(publication: Publication): CellRef[] {
    const { repo, contents } = publication;
    const before = this.publicationOf(repo)?.contents;
    // A republish that failed may have committed all the same, and then this copy does not tell what moved.
    const isUnknown = this.statusOf(repo).republishTrouble !== null;
    this.#publications.set(repo, publication);
    const hasMoved = (table: string): boolean => isUnknown || before?.[table]?.id !== contents[table]?.id;
    const readers = this.cells().filter((cell) => cell.repo !== repo && cell.fold.across.some(hasMoved));
    this.emit('changed', [repo, ...readers.map((cell) => cell.repo)]);
    return readers;
  }

  /** Its mirror, its settings or an extractor differs from what was last published. */
  hasMoved(member: WorkspaceMember): boolean {
    const { mirror, republishTrouble } = this.statusOf(member.name);
    const published = this.publicationOf(member.name);
    // After a failure nobody knows whether the commit happened, even if the mirror has since moved back.
    if (republishTrouble !== null) return true;
    // With no mirror it cannot be republished, but rows by other settings or extractors are stale all the same.
    if (mirror === null) {
      if (published === undefined) return false;
      const now = fingerprintOf(member, { head: null, branch: null, boundary: null });
      const { sameReaders, sameSkipping, samePeople } = compareFingerprints(published.fingerprint, now);
      return !(sameReaders && sameSkipping && samePeople);
    }
    return published?.head !== mirror.head || published.fingerprint !== fingerprintOf(member, mirror);
  }

  epochOf(repo: string): number {
    return epochAmong(this.#epochs, repo);
  }

  nextEpoch(): number {
    // A control.db that was restored from a backup may not know the epochs that the stamps were folded at.
    const stamped = this.#stamps.values().reduce((most, { basis }) => Math.max(most, basis.epoch), 0);
    return Math.max(stamped, ...this.#epochs.values()) + 1;
  }

  setEpoch(repo: string, epoch: number): void {
    this.#epochs.set(repo, epoch);
    this.emit('changed', repo === WHOLE_WORKSPACE ? this.repos() : [repo]);
  }

  stampOf({ repo, fold }: CellRef): Stamp | undefined {
    return this.#stamps.get(cellId(repo, fold.name));
  }

  setStamp({ repo, fold }: CellRef, stamp: Stamp | null): void {
    if (stamp === null) this.#stamps.delete(cellId(repo, fold.name));
    else this.#keepStamp(stamp);
    this.emit('changed', [repo]);
  }

  lastDurationsMs(): number[] {
    return [...this.#stamps.values()].map(({ durationMs }) => durationMs);
  }

  faultOf({ key }: CellRef): Fault | undefined {
    return this.#faults.get(key);
  }

  cancellationOf({ key }: CellRef): string | undefined {
    return this.#cancellations.get(key);
  }

  setCancellation({ key, repo }: CellRef, reason: string | null): void {
    if (reason === null) this.#cancellations.delete(key);
    else this.#cancellations.set(key, reason);
    this.emit('changed', [repo]);
  }

  /** Whether its stored rows are known to be those of its stamp. */
  isConfirmed({ key }: CellRef): boolean {
    return !this.#unconfirmed.has(key);
  }

  setConfirmed({ key, repo }: CellRef, isConfirmed: boolean): void {
    if (isConfirmed) this.#unconfirmed.delete(key);
    else this.#unconfirmed.add(key);
    this.emit('changed', [repo]);
  }

  termsOf({ repo, fold }: CellRef): Terms {
    return {
      repo,
      params: paramsOf(this.workspace, repo, fold),
      epoch: this.epochOf(repo),
      members: fold.across.length > 0 ? this.#sortedRepos : [],
    };
  }

  basisOf(cell: CellRef): Basis {
    return basisOf(
      cell.fold,
      this.termsOf(cell),
      (repo, table) =>
        this.publicationOf(repo)?.contents[table]?.id ??
        this.#stamps.get(cellId(repo, table))?.contentId ??
        null,
    );
  }

  #keepStamp(stamp: Stamp): void {
    this.#stamps.set(cellId(stamp.repo, stamp.name), stamp);
  }
}
