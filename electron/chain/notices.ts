import { EventEmitter } from 'node:events';
import type { Notice } from '../../shared/contract/ledger.ts';

/** What concerns the whole workspace, for the top of the ledger: at most one notice about each thing. */
export class Notices extends EventEmitter<{ changed: [] }> {
  readonly #bySubject = new Map<string, Notice>();

  list(): Notice[] {
    return [...this.#bySubject.values()];
  }

  /** A null text withdraws the notice. */
  set(subject: string, level: Notice['level'], text: string | null): void {
    if (text === null) this.#bySubject.delete(subject);
    else this.#bySubject.set(subject, { level, text });
    this.emit('changed');
  }
}
