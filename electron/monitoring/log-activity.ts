import type { Logger } from 'pino';
import type { EngineEvent } from '../../shared/contract.ts';
import type { CellRef } from '../chain/cells.ts';
import type { Worker } from '../jera/worker.ts';

interface Parts {
  log: Logger;
  worker: Worker<CellRef>;
  subscribe(listener: (event: EngineEvent) => void): () => void;
}

/** Logs what an operator would look for afterwards. Each job's own story is in its row. */
export function logActivity({ log, worker, subscribe }: Parts): void {
  const last = new Map<string, unknown>();
  const isNews = (about: string, value: unknown): boolean =>
    (last.get(about) ?? null) !== value && last.set(about, value).has(about);

  worker.on('ended', ({ id, key }, { status, reason }) => {
    if (status === 'failed') log.error({ jobId: id, key, reason }, 'fold failed');
  });
  subscribe(({ name, payload }) => {
    if (name !== 'ledger.changed') return;
    const { members, notices, chain, lenses } = payload;
    for (const { name: repo, publishedHead: head, error } of members) {
      if (isNews(`head:${repo}`, head)) log.info({ repo, head }, 'member published');
      if (!isNews(`error:${repo}`, error)) continue;
      if (error === null) log.info({ repo }, 'member recovered');
      else log.warn({ repo, error }, 'member failing');
    }
    const hold = chain.hold?.state === 'yielding' ? null : chain.hold;
    if (isNews('hold', hold?.since ?? null))
      log.info({ hold }, hold === null ? 'chain released' : 'chain held');
    if (isNews('repopulate', chain.repopulate?.jobId ?? null) && chain.repopulate !== null)
      log.info(chain.repopulate, 'repopulate');
    if (isNews('notices', notices.map(({ text }) => text).join() || null))
      for (const { text } of notices) log.warn(text);
    if (isNews('current', lenses.current === lenses.total) && lenses.current === lenses.total)
      log.info(lenses, 'all lenses current');
  });
}
