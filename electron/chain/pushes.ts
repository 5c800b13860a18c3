import { EventEmitter } from 'node:events';
import type { Clock } from '../../shared/clock.ts';
import { toIso } from '../../shared/time.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import { generationOf } from '../folding/generation.ts';
import { type CellRef, readsFeed } from './cells.ts';
import { type MemberStatus, type Push, writeStatus } from './member-status.ts';
import type { Standing } from './standing.ts';

/** Beyond this a member's two oldest count as one, which can only overstate a wait. */
const MAX_UNFOLDED = 32;

interface Parts {
  clock: Clock;
  writer: ControlWriter;
  standing: Standing;
}

/**
 * Follows each push from the moment that it is seen until every cell of its member has folded it.
 * `behind` announces when a member's oldest unfolded push was seen, or null once there is none.
 */
export class Pushes extends EventEmitter<{ behind: [repo: string, sinceMs: number | null] }> {
  readonly #parts: Parts;
  /** Members with a push that is published and not yet folded. */
  readonly #awaitingFolds = new Set<string>();

  constructor(parts: Parts) {
    super();
    this.#parts = parts;
  }

  get awaitFolds(): boolean {
    return this.#awaitingFolds.size > 0;
  }

  /** The source's head is this one. The first that is ever seen is not a push. */
  seen(repo: string, head: string | null, seenAtMs: number): void {
    const { standing } = this.#parts;
    const pushes = [...this.#of(repo)];
    const last = pushes.at(-1);
    const known =
      last?.publishedAtMs === null ? last : (standing.publicationOf(repo) ?? standing.statusOf(repo).mirror);
    if (known === null || head === known.head) return;
    pushes.push({ head, seenAtMs, fetchedAtMs: null, publishedAtMs: null, foldMs: 0, foldedBy: [] });
    const [first, second] = pushes;
    if (pushes.length > MAX_UNFOLDED && first && second)
      pushes.splice(0, 2, { ...second, seenAtMs: first.seenAtMs });
    this.#save(repo, { pushes });
    if (standing.cellsOf(repo).length === 0) this.forget(repo);
  }

  /** Its head may have been no push, as that of a new branch is not. Then only the mirror told that the member is behind. */
  mirrorLost(repo: string, head: string | null): void {
    if (this.#of(repo).at(-1)?.publishedAtMs !== null) this.seen(repo, head, this.#parts.clock.now());
  }

  /** The mirror has all that was seen. */
  fetched(repo: string): void {
    const unfetched = this.#of(repo).filter((push) => push.fetchedAtMs === null);
    for (const push of unfetched) push.fetchedAtMs = this.#parts.clock.now();
    if (unfetched.length > 0) this.#save(repo, {});
  }

  /** The raw tables have all that was fetched. */
  published(repo: string): void {
    const fetched = this.#of(repo).filter((push) => push.fetchedAtMs !== null);
    if (fetched.length === 0) return;
    for (const push of fetched) push.publishedAtMs ??= this.#parts.clock.now();
    this.#save(repo, {});
    this.#review(repo, this.#parts.standing.cellsOf(repo));
  }

  /** For a member that has left the workspace. With a push unpublished, it is stale until it is fetched again. */
  forget(repo: string): void {
    const last = this.#of(repo).at(-1);
    if (last !== undefined)
      this.#save(repo, { pushes: [], ...(last.publishedAtMs === null && { source: '' }) });
  }

  /** Call it as a cell's job starts, and what it returns when that has ended. `hasFolded`: it wrote new rows. */
  startJob(cell: CellRef): (hasFolded: boolean) => void {
    const { clock, standing } = this.#parts;
    const startedAtMs = clock.now();
    const included = this.#readableBy(cell);
    return (hasFolded) => {
      for (const push of this.#of(cell.repo)) {
        if (push.publishedAtMs !== null)
          push.foldMs += Math.max(0, clock.now() - Math.max(startedAtMs, push.publishedAtMs));
      }
      if (hasFolded) this.#credit(cell, included);
      const readers = standing.cellsOf(cell.repo).filter((reader) => readsFeed(reader.fold, cell.fold));
      this.#review(cell.repo, [...(hasFolded ? [] : [cell]), ...readers]);
    };
  }

  #of(repo: string): readonly Push[] {
    return this.#parts.standing.statusOf(repo).pushes;
  }

  /** The pushes that have reached the cell's inputs, and not yet its rows. */
  #readableBy({ repo, fold }: CellRef): Push[] {
    return this.#of(repo).filter(
      ({ publishedAtMs, foldedBy }) =>
        publishedAtMs !== null &&
        !foldedBy.includes(fold.name) &&
        fold.feeds.every((feed) => foldedBy.includes(feed.name)),
    );
  }

  #credit(cell: CellRef, pushes: readonly Push[]): void {
    const { clock, standing } = this.#parts;
    for (const { foldedBy } of pushes) foldedBy.push(cell.fold.name);
    standing.setFreshAt(cell, standing.unfoldedSinceOf(cell) ?? clock.now());
  }

  /** Credits those of these cells that need no fold, and closes the pushes that every cell now has. */
  #review(repo: string, cells: readonly CellRef[]): void {
    const { clock, standing } = this.#parts;
    for (const cell of cells) {
      const readable = this.#readableBy(cell);
      if (readable.length > 0 && this.#matchesInputs(cell)) this.#credit(cell, readable);
    }
    const pushes = this.#of(repo);
    const place = pushes.findLastIndex(({ foldedBy }) =>
      standing.folds.every(({ name }) => foldedBy.includes(name)),
    );
    const last = pushes[place];
    if (last !== undefined)
      this.#save(repo, { pushes: pushes.slice(place + 1), lastPush: timingOf(last, clock.now()) });
  }

  #matchesInputs(cell: CellRef): boolean {
    const { standing } = this.#parts;
    return (
      standing.isConfirmed(cell) &&
      standing.faultOf(cell) === undefined &&
      standing.stampOf(cell)?.generation === generationOf(standing.basisOf(cell))
    );
  }

  #save(repo: string, change: Partial<MemberStatus>): void {
    const { standing, writer } = this.#parts;
    const sinceBeforeMs = standing.behindSinceOf(repo);
    const status = { ...standing.statusOf(repo), ...change };
    standing.setStatus(repo, status);
    writeStatus(writer, repo, status);
    if (status.pushes.some((push) => push.publishedAtMs !== null)) this.#awaitingFolds.add(repo);
    else this.#awaitingFolds.delete(repo);
    const sinceMs = standing.behindSinceOf(repo);
    if (sinceMs !== sinceBeforeMs) this.emit('behind', repo, sinceMs);
  }
}

function timingOf(push: Push, foldedAtMs: number): MemberStatus['lastPush'] {
  const { head, seenAtMs, foldMs } = push;
  const [fetchedAtMs, publishedAtMs] = [push.fetchedAtMs ?? seenAtMs, push.publishedAtMs ?? seenAtMs];
  // None is negative, although the clock may have been set back.
  return {
    head,
    seenAt: toIso(seenAtMs),
    fetchMs: Math.max(0, fetchedAtMs - seenAtMs),
    republishMs: Math.max(0, publishedAtMs - fetchedAtMs),
    queueMs: Math.max(0, foldedAtMs - publishedAtMs - foldMs),
    foldMs,
  };
}
