import type { Caller } from '../../shared/contract/define.ts';

/** A window's connection. */
type Line = Caller['signal'];

interface Wait {
  /** The windows that have yet to say. */
  silent: Set<Line>;
  resolve(problem: string | null): void;
}

/** What the windows say of the notifications that they are handed. A window of release 0.2 says nothing. */
export class WindowReports {
  readonly #windows = new Set<Line>();
  readonly #waits = new Map<string, Wait>();

  get reporting(): number {
    return this.#windows.size;
  }

  add(line: Line): void {
    if (line.aborted || this.#windows.has(line)) return;
    this.#windows.add(line);
    line.addEventListener('abort', () => {
      this.#windows.delete(line);
      for (const id of this.#waits.keys()) this.report(line, id, 'The window was closed');
    });
  }

  report(line: Line, id: string, problem: string | null): void {
    const wait = this.#waits.get(id);
    if (wait === undefined || !wait.silent.delete(line)) return;
    if (problem === null || wait.silent.size === 0) wait.resolve(problem);
  }

  /** Null once any window has shown it. Otherwise the last one's problem, or that `signal` ended the wait. */
  async problemWith(id: string, signal: AbortSignal): Promise<string | null> {
    const { promise, resolve } = Promise.withResolvers<string | null>();
    const wait = { silent: new Set(this.#windows), resolve };
    this.#waits.set(id, wait);
    signal.addEventListener('abort', () => resolve('No window answered'));
    try {
      return await promise;
    } finally {
      if (this.#waits.get(id) === wait) this.#waits.delete(id);
    }
  }
}
