import { readFileSync } from 'node:fs';

/** The limit is counted in beats, so that neither a blocked thread nor a laptop's sleep is taken for a stall. */
const BEATS = 4;
/** Bytes count in steps of this size, which the keep-alives of an idle line take hours to fill. */
const STEP_BYTES = 2 ** 14;

export interface ProgressWatch extends Disposable {
  /** Git has written something. */
  heard(): void;
}

/** Calls `onStall` once a git and its helpers have shown no progress for `limitMs`. */
export function watchProgress(pid: number | undefined, limitMs: number, onStall: () => void): ProgressWatch {
  let idleBeats = 0;
  let lastWork: string | undefined;
  const beat = (): void => {
    const work = pid === undefined ? '' : workOf(pid);
    idleBeats = lastWork === undefined || work === lastWork ? idleBeats + 1 : 0;
    lastWork = work;
    if (idleBeats >= BEATS) onStall();
    else timer = setTimeout(beat, limitMs / BEATS);
  };
  let timer = setTimeout(beat, limitMs / BEATS);
  return {
    heard() {
      idleBeats = 0;
      lastWork = undefined;
      timer.refresh();
    },
    [Symbol.dispose]: () => clearTimeout(timer),
  };
}

/**
 * Text that changes while a process or its descendants compute or pass data on. Git does both in silence, as when it
 * checks a new history, which at low priority can take very long. Only Linux tells: see proc(5).
 */
function workOf(pid: number): string {
  const read = (file: string): string => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  const [, name = '', rest = ''] = /\((.*)\) (.*)/s.exec(read('stat')) ?? [];
  // Not ssh or git-remote-https, which wake up often while they wait for a dead line.
  const computes = /^git(?!-remote|-credential)/.test(name);
  const userAndSystemTicks = computes ? rest.split(' ').slice(11, 13) : [];
  const steps = Math.floor(Number(/^wchar: (\d+)/m.exec(read('io'))?.[1] ?? 0) / STEP_BYTES);
  const children = read(`task/${pid}/children`).match(/\d+/g) ?? [];
  return [...userAndSystemTicks, steps, ...children.map(Number).map(workOf)].filter(Boolean).join();
}
