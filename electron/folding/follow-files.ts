import type { File } from '../facts/raw-tables.ts';
import { skipByPath } from '../republish/skip-rules.ts';
import type { Identity, Stay } from '../warehouse/followed-files.ts';
import type { Ancestry } from './ancestry.ts';

/**
 * Follows files through renames. What a path means to a commit is decided by that commit's own ancestors, so a rename
 * on one branch does not confuse an edit on another. As with `git log --follow`, a path that is deleted and added again
 * continues its history. A path that was renamed away starts a new one.
 */
export class FileFollower {
  readonly #ancestry: Ancestry;
  readonly #loadKin: (path: string) => Stay[];
  /** Oldest first. It holds the paths that were asked about, and all that renames connect with them. */
  readonly #byPath = new Map<string, Stay[]>();
  #nextId: number;

  /** `loadKin` gives the stored stays of a path's kin, oldest first. */
  constructor(ancestry: Ancestry, loadKin: (path: string) => Stay[], nextId: number) {
    this.#ancestry = ancestry;
    this.#loadKin = loadKin;
    this.#nextId = nextId;
  }

  /** The id of the stay that a change belongs to. Commits come in order. */
  follow(commit: number, path: string, renamedFrom: string | undefined): number {
    if (renamedFrom === undefined) return this.#stayAt(path, commit).id;
    const { id } = this.#begin(path, commit, [this.#stayAt(renamedFrom, commit).id]);
    this.#begin(renamedFrom, commit, null);
    return id;
  }

  /** Makes `identify` look at this path too. */
  include(path: string): Stay[] {
    if (!this.#byPath.has(path)) {
      this.#byPath.set(path, []);
      for (const [ofPath, stays] of Map.groupBy(this.#loadKin(path), (stay) => stay.path))
        this.#byPath.set(ofPath, stays);
    }
    return this.#byPath.get(path) as Stay[];
  }

  paths(): string[] {
    return [...this.#byPath.keys()];
  }

  /** Which file each stay belongs to, given those of `paths()` that are at the head; and the files that have no stay. */
  identify(head: number, files: readonly File[]): { identities: Map<Stay, Identity>; unrevised: string[] } {
    const stays = [...this.#byPath.values()].flat().sort((a, b) => a.id - b.id);
    type Claim = Omit<Identity, 'kin'>;
    const claims = new Map<number, Claim>();
    const handDown = ({ id, continues }: Stay): void => {
      for (const earlier of continues ?? [])
        if (!claims.has(earlier)) claims.set(earlier, claims.get(id) as Claim);
    };

    // Each file at the head claims its own stays before any claims a past, which two of them may share.
    const unrevised: string[] = [];
    for (const { path, skipped } of files) {
      const claim = { file: -1, today: path, atHead: true, skipped: skipped !== null };
      const own = this.#visibleAt(path, head);
      if (own.length === 0) unrevised.push(path);
      for (const { id } of own) claims.set(id, claim);
    }
    const newestFirst = stays.toReversed();
    for (const stay of newestFirst) if (claims.has(stay.id)) handDown(stay);
    for (const stay of newestFirst) {
      if (!claims.has(stay.id))
        claims.set(stay.id, {
          file: -1,
          today: stay.path,
          atHead: false,
          skipped: skipByPath(stay.path) !== null,
        });
      handDown(stay);
    }

    const kinOf = kinAmong(stays);
    const identities = new Map<Stay, Identity>();
    for (const stay of stays) {
      const claim = claims.get(stay.id) as Claim;
      if (claim.file === -1) claim.file = stay.id;
      identities.set(stay, { ...claim, kin: kinOf(stay.id) });
    }
    return { identities, unrevised };
  }

  #begin(path: string, since: number, continues: number[] | null): Stay {
    const stay = { id: this.#nextId++, path, since, continues, stored: null };
    this.include(path).push(stay);
    return stay;
  }

  #stayAt(path: string, commit: number): Stay {
    const visible = this.#visibleAt(path, commit);
    return (
      (visible.length === 1 && visible[0]) ||
      this.#begin(
        path,
        commit,
        visible.map(({ id }) => id),
      )
    );
  }

  /** The latest stays of a path among a commit's ancestors: several if branches that it merges each began one. */
  #visibleAt(path: string, commit: number): Stay[] {
    const ancestry = this.#ancestry;
    const ofPath = this.include(path);
    const latest: Stay[] = [];
    for (let at = ofPath.length - 1; at >= 0; at--) {
      const stay = ofPath[at] as Stay;
      if (
        !ancestry.reaches(commit, stay.since) ||
        latest.some((later) => ancestry.reaches(later.since, stay.since))
      )
        continue;
      latest.push(stay);
      if (ancestry.reachesAllBefore(stay.since)) break;
    }
    return latest.filter(({ continues }) => continues !== null);
  }
}

/** For each stay, the first of all that share its path or are connected with it by renames. `stays` are oldest first. */
function kinAmong(stays: readonly Stay[]): (id: number) => number {
  const older = new Map<number, number>();
  const kinOf = (id: number): number => {
    let first = id;
    while (older.has(first)) first = older.get(first) as number;
    if (first !== id) older.set(id, first);
    return first;
  };
  const firstOfPath = new Map<string, number>();
  for (const { id, path, continues } of stays) {
    if (!firstOfPath.has(path)) firstOfPath.set(path, id);
    for (const other of [firstOfPath.get(path) as number, ...(continues ?? [])]) {
      const [a, b] = [kinOf(id), kinOf(other)];
      if (a !== b) older.set(Math.max(a, b), Math.min(a, b));
    }
  }
  return kinOf;
}
