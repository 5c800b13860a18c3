import { useCallback, useEffect, useState } from 'react';
import type { Params } from '../../shared/contract.ts';
import type { Job } from '../../shared/contract/jobs.ts';
import { useRequest, type Loaded } from '../store/index.ts';

const PAGE_ROWS = 200;
/** Queued jobs come in run order, which `beforeId` cannot page, so they come all at once. */
const QUEUED_ROWS = 20_000;

export type JobFilter = Pick<Params<'jobs.list'>, 'kind' | 'status' | 'repo'>;

interface JobPages extends Loaded<Job[]> {
  /** False while the reader has scrolled down. */
  following: boolean;
  onRange(first: number, last: number): void;
}

/**
 * At the top, the list follows new jobs. Further down it holds still, so that no row moves under the reader,
 * and grows by one page before its last id whenever the end comes near. One filter for the hook's life.
 */
export function useJobPages(filter: JobFilter): JobPages {
  const limit = filter.status === 'queued' ? QUEUED_ROWS : PAGE_ROWS;
  const [held, setHeld] = useState<{ rows: Job[]; complete: boolean } | null>(null);
  const [nearEnd, setNearEnd] = useState(false);
  const newest = useRequest('jobs.list', { ...filter, limit }, { reloadOn: ['jobs.changed'], gapMs: 500 });
  const rows = held?.rows ?? newest.data;

  const beforeId = held && !held.complete && nearEnd ? held.rows.at(-1)?.id : undefined;
  const older = useRequest('jobs.list', beforeId === undefined ? null : { ...filter, beforeId, limit });
  const page = older.data;
  useEffect(() => {
    if (page) setHeld((old) => old && { rows: [...old.rows, ...page], complete: page.length < limit });
  }, [page, limit]);

  const onRange = useCallback(
    (first: number, last: number) => {
      if (rows === undefined) return;
      setHeld((old) => (first === 0 ? null : (old ?? { rows, complete: rows.length < limit })));
      setNearEnd(last >= rows.length - PAGE_ROWS / 2);
    },
    [rows, limit],
  );

  return { ...newest, data: rows, error: older.error ?? newest.error, following: held === null, onRange };
}
