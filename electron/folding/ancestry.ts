/** A commit reaches all from its floor up to itself, and all up to its base: where its branch left the main line. */
export interface Reach {
  /** 0 on the main line. */
  floor: number;
  base: number;
}

/** Which commits reach which, by their places. Only a question about what lies between base and floor needs a search. */
export class Ancestry {
  readonly #stored: { reachOf(commit: number): Reach; parentsOf(commit: number): number[] };
  readonly #reaches = new Map<number, Reach>();
  readonly #parents = new Map<number, number[]>();

  /** `stored` answers for the commits that were added earlier. */
  constructor(stored: { reachOf(commit: number): Reach; parentsOf(commit: number): number[] }) {
    this.#stored = stored;
  }

  add(commit: number, parents: readonly number[]): Reach {
    let [floor, base] = [commit, -1];
    for (const parent of parents.length > 1 ? parents.toSorted((a, b) => b - a) : parents) {
      const reach = this.#reachOf(parent);
      if (parent >= floor - 1) floor = Math.min(floor, reach.floor);
      base = Math.max(base, reach.base);
    }
    const reach = floor === 0 || base >= floor - 1 ? { floor: 0, base: commit } : { floor, base };
    this.#reaches.set(commit, reach);
    return reach;
  }

  reachesAllBefore(commit: number): boolean {
    return this.#reachOf(commit).floor === 0;
  }

  /** Whether `target` is `commit` or one of its ancestors. */
  reaches(commit: number, target: number): boolean {
    if (this.#surelyReaches(commit, target)) return true;
    const visited = new Set([commit]);
    for (const next of visited) {
      if (this.#surelyReaches(next, target)) return true;
      if (!this.#parents.has(next)) this.#parents.set(next, this.#stored.parentsOf(next));
      for (const parent of this.#parents.get(next) ?? []) if (parent >= target) visited.add(parent);
    }
    return false;
  }

  #surelyReaches(commit: number, target: number): boolean {
    const { floor, base } = this.#reachOf(commit);
    return target <= base || (target <= commit && target >= floor);
  }

  #reachOf(commit: number): Reach {
    const reach = this.#reaches.get(commit) ?? this.#stored.reachOf(commit);
    this.#reaches.set(commit, reach);
    return reach;
  }
}
