import type { Params, Result } from './contract.ts';
import { MAX_PAGE_ROWS, type Row } from './contract/lenses.ts';
import { ConsoleError } from './errors.ts';

const MAX_ATTEMPTS = 3;

type Query = Omit<Params<'lenses.rows'>, 'offset' | 'limit'>;
type Request = (method: 'lenses.rows', params: Params<'lenses.rows'>) => Promise<Result<'lenses.rows'>>;

/** Every selected row. It starts again if a fold lands between two pages, which would repeat some rows and lose others. */
export async function readAllRows(request: Request, query: Query): Promise<Row[]> {
  const read = (offset: number): ReturnType<Request> =>
    request('lenses.rows', { ...query, offset, limit: MAX_PAGE_ROWS });
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { total, rows, snapshotId } = await read(0);
    while (rows.length < total) {
      const page = await read(rows.length);
      if (page.snapshotId !== snapshotId || page.rows.length === 0) break;
      rows.push(...page.rows);
    }
    if (rows.length === total) return rows;
  }
  throw new ConsoleError(
    'failed',
    `${query.name} kept changing while it was read. Ask for one member, or pause the chain first.`,
  );
}
