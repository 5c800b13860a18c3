export interface Coalesced {
  ask(): void;
  stop(): void;
}

/** Runs `work` when asked, one run at a time and `gapMs` apart. Asks during a run or a gap share one later run. */
export function coalesce(work: () => Promise<void>, gapMs: number): Coalesced {
  let busy = false;
  let wanted = false;
  let stopped = false;

  function ask(): void {
    wanted = busy;
    if (busy || stopped) return;
    busy = true;
    void work().finally(() =>
      setTimeout(() => {
        busy = false;
        if (wanted) ask();
      }, gapMs),
    );
  }

  return { ask, stop: () => void (stopped = true) };
}
