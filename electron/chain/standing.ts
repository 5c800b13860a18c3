import type { Member } from '../../shared/contract/ledger.ts';
import type { Fold } from '../facts/define-fold.ts';
import type { Fault } from '../jera/faults.ts';
import { fingerprintOf } from '../republish/fingerprint.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import type { Mirror } from '../workspace/mirror.ts';
import type { Workspace, WorkspaceMember } from '../workspace/workspace.ts';
import { type CellRef, cellId, chainsOf } from './cells.ts';
import { type Basis, type Terms, basisOf } from './generation.ts';
import type { Stamp } from './stamps.ts';

export interface Trouble {
  message: string;
  remedy: string | null;
  sinceMs: number;
}

/** What is known of a member outside the warehouse. It is kept in control.db, so a poll never writes the warehouse. */
export interface MemberStatus {
  mirror: Mirror | null;
  /** `sourceOf` the member at its last good fetch. */
  source: string | null;
  checkedAtMs: number | null;
  fetchTrouble: Trouble | null;
  republishTrouble: Trouble | null;
}

const UNSEEN: MemberStatus = {
  source: null,
  mirror: null,
  checkedAtMs: null,
  fetchTrouble: null,
  republishTrouble: null,
};

export function sourceOf({ shown }: WorkspaceMember): string {
  return JSON.stringify([shown.git, shown.path, shown.branch]);
}

/** The small part of the warehouse that the main thread keeps a copy of, so that it never has to wait for it. */
export interface WarehouseState {
  publications: Publication[];
  stamps: Stamp[];
}

/** All that decides whether a cell is current. */
export class Standing {
  readonly folds: readonly Fold[];
  readonly faults: ReadonlyMap<string, Fault>;
  readonly publications = new Map<string, Publication>();
  /** By `cellId`. */
  readonly stamps = new Map<string, Stamp>();
  /** By `cellId`. Unlike the stamps, they outlast a Repopulate, when an estimate is wanted most. */
  readonly lastDurationsMs = new Map<string, number>();
  /** By member; '' is the whole workspace. */
  readonly epochs: Map<string, number>;
  readonly statuses: Map<string, MemberStatus>;
  readonly activities = new Map<string, Member['activity']>();
  /** By key: why its last job was cancelled. */
  readonly cancellations = new Map<string, string>();
  /** Keys whose stored rows may not be those of the stamp here: a fold was overtaken by a push, or cut short. */
  readonly inDoubt = new Set<string>();
  workspace!: Workspace;
  chains!: Map<string, CellRef[]>;
  #names!: string[];

  constructor(
    workspace: Workspace,
    folds: readonly Fold[],
    control: Database,
    faults: ReadonlyMap<string, Fault>,
  ) {
    this.folds = folds;
    this.faults = faults;
    this.epochs = new Map(
      control.prepare<[], [string, number]>('SELECT repo, epoch FROM epochs').raw().all(),
    );
    const statuses = control
      .prepare<[], [string, string]>('SELECT repo, status FROM member_status')
      .raw()
      .all();
    this.statuses = new Map(statuses.map(([repo, status]) => [repo, JSON.parse(status) as MemberStatus]));
    this.setWorkspace(workspace);
  }

  setWorkspace(workspace: Workspace): void {
    this.workspace = workspace;
    this.chains = chainsOf(workspace, this.folds);
    this.#names = [...this.chains.keys()].sort();
  }

  setWarehouse({ publications, stamps }: WarehouseState): void {
    this.publications.clear();
    this.stamps.clear();
    for (const publication of publications) this.publications.set(publication.repo, publication);
    for (const stamp of stamps) this.setStamp(stamp);
  }

  setStamp(stamp: Stamp): void {
    this.stamps.set(cellId(stamp.repo, stamp.name), stamp);
    this.lastDurationsMs.set(cellId(stamp.repo, stamp.name), stamp.durationMs);
  }

  lastDurationOf({ repo, fold }: CellRef): number | undefined {
    return this.lastDurationsMs.get(cellId(repo, fold.name));
  }

  cells(): CellRef[] {
    return [...this.chains.values()].flat();
  }

  stampOf({ repo, fold }: CellRef): Stamp | undefined {
    return this.stamps.get(cellId(repo, fold.name));
  }

  statusOf(repo: string): MemberStatus {
    return this.statuses.get(repo) ?? UNSEEN;
  }

  /** Its mirror, its settings or an extractor differs from what was last published. */
  hasMoved(member: WorkspaceMember): boolean {
    const { mirror, republishTrouble } = this.statusOf(member.name);
    const published = this.publications.get(member.name);
    // After a failure nobody knows whether the commit happened, even if the mirror has since moved back.
    if (republishTrouble !== null) return true;
    if (mirror === null) return false;
    return published?.head !== mirror.head || published.fingerprint !== fingerprintOf(member, mirror);
  }

  termsOf({ repo, fold }: CellRef): Terms {
    return {
      repo,
      params: this.workspace.lenses[fold.name]?.params ?? {},
      epoch: Math.max(this.epochs.get('') ?? 0, this.epochs.get(repo) ?? 0),
      members: fold.across.length > 0 ? this.#names : [],
    };
  }

  basisOf(cell: CellRef): Basis {
    return basisOf(
      cell.fold,
      this.termsOf(cell),
      (repo, table) =>
        this.publications.get(repo)?.snapshots[table]?.id ??
        this.stamps.get(cellId(repo, table))?.snapshotId ??
        null,
    );
  }
}
