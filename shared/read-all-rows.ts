import type { Params, Result } from './contract.ts';
import { MAX_PAGE_ROWS, type Selection, type Sort } from './contract/lenses.ts';
import { ConsoleError } from './errors.ts';
import { needsNewerEngine } from './older-engine.ts';

type Request = (method: 'lenses.rows', params: Params<'lenses.rows'>) => Promise<Result<'lenses.rows'>>;

/** The selected rows, or the first `most` of them, as they were at one instant. `total` counts them all. */
export async function readAllRows(
  request: Request,
  query: Selection & { sort?: Sort },
  most = Infinity,
): Promise<Pick<Result<'lenses.rows'>, 'total' | 'rows' | 'remark'>> {
  const limit = Math.min(most, MAX_PAGE_ROWS);
  const first = await request('lenses.rows', { ...query, limit, keepRest: most > limit });
  const { total, rows, snapshotId, cursor, remark } = first;
  // Release 0.2 ignores `path` and `keepRest`, and answers all the same.
  if (first.path !== query.path)
    throw new ConsoleError('failed', needsNewerEngine('cannot choose rows by path'));
  while (rows.length < Math.min(total, most)) {
    const page = await request('lenses.rows', { ...query, limit, offset: rows.length, cursor });
    if (page.snapshotId !== snapshotId || page.rows.length === 0)
      throw new ConsoleError('failed', needsNewerEngine(`let ${query.name} change while it was read`));
    rows.push(...page.rows);
  }
  return { total, rows: rows.slice(0, most), remark };
}
