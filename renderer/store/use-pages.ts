import { useCallback, useState } from 'react';
import { useLoad, type LoadOptions, type Loaded } from './use-request.ts';

const STEP_ROWS = 100;

interface Page<Row> {
  total: number;
  rows: Row[];
  /** Of why there are none. */
  remark?: string | undefined;
}

interface Pages<Row> extends Omit<Loaded<unknown>, 'data'> {
  /** Undefined until the first answer. */
  total: number | undefined;
  remark: string | undefined;
  /** To spread on a VirtualTable. */
  source: {
    rowCount: number;
    rowAt(index: number): Row | undefined;
    onRange(first: number, last: number): void;
  };
}

/** Holds the rows around those in view, read by offset. `key` names the query: a new one starts at the top. */
export function usePages<Row>(
  key: string,
  readPage: (offset: number, limit: number) => Promise<Page<Row>>,
  options?: LoadOptions,
): Pages<Row> {
  const [view, setView] = useState({ key, step: 0 });
  const offset = Math.max(0, (view.key === key ? view.step : 0) - 1) * STEP_ROWS;
  const { data: page, ...status } = useLoad(
    `${offset} ${key}`,
    async () => ({ offset, ...(await readPage(offset, 3 * STEP_ROWS)) }),
    { subject: key, ...options },
  );
  const onRange = useCallback(
    (first: number) => {
      const step = Math.floor(first / STEP_ROWS);
      setView((old) => (old.key === key && old.step === step ? old : { key, step }));
    },
    [key],
  );
  return {
    ...status,
    total: page?.total,
    remark: page?.remark,
    source: { rowCount: page?.total ?? 0, rowAt: (index) => page?.rows[index - page.offset], onRange },
  };
}
