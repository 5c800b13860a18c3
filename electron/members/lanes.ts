import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Clock } from '../../shared/clock.ts';
import { SECOND_MS } from '../../shared/time.ts';

const FETCH_SLOTS = 8;
/** Work that takes longer gives up its slot and goes on, so that hosts that hang cannot take them all. */
const SLOW_MS = 3 * SECOND_MS;
const SLOW_CLONE_MS = 30 * SECOND_MS;
const MOST_CLONES = 32;
/** Each republish has a thread to itself, which costs about 100 MB. */
export const REPUBLISH_SLOTS = Math.max(2, Math.min(availableParallelism(), 4));
const MOST_PUSH_REPUBLISHES = REPUBLISH_SLOTS + 2;
export const MOST_REPUBLISHES = REPUBLISH_SLOTS + MOST_PUSH_REPUBLISHES;

/** Runs `work` when its turn comes. */
type Lane = <T>(work: () => Promise<T>) => Promise<T>;

/** A member's first clone and its full republishes have lanes of their own, so that no push waits behind them. */
export interface Lanes extends Record<'check' | 'fetch' | 'clone' | 'republish', Lane> {
  /** The largest that waits goes first: begun last, it would run on alone while the other cores stand idle. */
  build<T>(work: () => Promise<T>, bytes: number): Promise<T>;
}

function largestFirst(slots: number): Lanes['build'] {
  const limit = pLimit(slots);
  const waiting: { bytes: number; run(): Promise<void> }[] = [];
  return (work, bytes) =>
    new Promise((resolve, reject) => {
      waiting.push({ bytes, run: () => Promise.try(work).then(resolve, reject) });
      void limit(() =>
        waiting
          .sort((a, b) => b.bytes - a.bytes)
          .shift()
          ?.run(),
      );
    });
}

export function createLanes(clock: Clock): Lanes {
  /** At most `most` run at once, and of those at most `slots` began within the last `slowMs`. */
  const lane = (slots: number, slowMs: number, most = Infinity): Lane => {
    const [running, starting] = [pLimit(most), pLimit(slots)];
    return (work) =>
      running(async () => {
        const release = await new Promise<() => void>(
          (admit) => void starting(() => new Promise<void>((done) => admit(done))),
        );
        const cancel = clock.after(slowMs, release);
        try {
          return await work();
        } finally {
          cancel();
          release();
        }
      });
  };
  return {
    check: lane(FETCH_SLOTS, SLOW_MS),
    fetch: lane(FETCH_SLOTS, SLOW_MS),
    clone: lane(FETCH_SLOTS, SLOW_CLONE_MS, MOST_CLONES),
    republish: lane(REPUBLISH_SLOTS, SLOW_MS, MOST_PUSH_REPUBLISHES),
    build: largestFirst(REPUBLISH_SLOTS),
  };
}
