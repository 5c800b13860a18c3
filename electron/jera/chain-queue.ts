import type { CellKind } from '../../shared/contract/ledger.ts';

export interface Keyed {
  key: string;
  kind: CellKind;
}

interface Lanes<Job> {
  /** Each in arrival order, with the step at which the job arrived. */
  feed: Map<string, { job: Job; step: number }>;
  lens: Map<string, { job: Job; step: number }>;
  /** The step at which each feed key last started. */
  feedStarts: Map<string, number>;
}

/** The order of the chain, with no I/O and no clock. Invariant: a key is pending, running or absent, never two. */
export class ChainQueue<Job extends Keyed> {
  readonly #lanes: Lanes<Job> = { feed: new Map(), lens: new Map(), feedStarts: new Map() };
  #step = 0;
  #running: Job | null = null;
  #rearmed = false;

  get size(): number {
    return this.#lanes.feed.size + this.#lanes.lens.size;
  }

  get running(): Job | null {
    return this.#running;
  }

  get rearmed(): boolean {
    return this.#rearmed;
  }

  /** A pending key keeps its place, and a running one is marked. Only a new key calls `create`. */
  submit({ key, kind }: Keyed, create: () => Job): 'queued' | 'duplicate' {
    if (this.#lanes[kind].has(key)) return 'duplicate';
    if (this.#running?.key === key) {
      this.#rearmed = true;
      return 'duplicate';
    }
    this.#lanes[kind].set(key, { job: create(), step: ++this.#step });
    return 'queued';
  }

  /** Starts the next job, unless one is running. */
  take(): Job | null {
    if (this.#running !== null) return null;
    this.#running = takeNext(this.#lanes, ++this.#step);
    return this.#running;
  }

  /** Ends the running job. True if its key was submitted meanwhile: the caller then owes it one fresh job. */
  finish(): boolean {
    const rearmed = this.#rearmed;
    this.#running = null;
    this.#rearmed = false;
    return rearmed;
  }

  /** Takes a pending key out. */
  remove({ key, kind }: Keyed): void {
    this.#lanes[kind].delete(key);
  }

  /** The job that has waited longest in each lane. */
  heads(): Job[] {
    return [this.#lanes.feed, this.#lanes.lens].flatMap((lane) => lane.values().next().value?.job ?? []);
  }

  /** The pending jobs as they will run if nothing else arrives. */
  inRunOrder(): Job[] {
    const { feed, lens, feedStarts } = this.#lanes;
    const copy = { feed: new Map(feed), lens: new Map(lens), feedStarts: new Map(feedStarts) };
    return Array.from({ length: this.size }).flatMap(() => takeNext(copy, this.#step + 1) ?? []);
  }
}

/** Feeds go first, but a feed key overtakes a waiting lens at most once: else fast pushes would starve the lenses. */
function takeNext<Job extends Keyed>(lanes: Lanes<Job>, step: number): Job | null {
  const lens = lanes.lens.values().next().value;
  for (const [key, { job }] of lanes.feed) {
    if (lens !== undefined && (lanes.feedStarts.get(key) ?? 0) > lens.step) continue;
    lanes.feed.delete(key);
    lanes.feedStarts.set(key, step);
    return job;
  }
  if (lens === undefined) return null;
  lanes.lens.delete(lens.job.key);
  return lens.job;
}
