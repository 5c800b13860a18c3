import type { Result } from '../../shared/contract.ts';
import {
  type FoldInfo,
  MAX_PAGE_ROWS,
  type Row,
  type Selection,
  type Sort,
} from '../../shared/contract/lenses.ts';
import { toCsv } from '../../shared/csv.ts';
import { request, saveFile } from '../store/index.ts';

const MAX_ATTEMPTS = 3;

/** Null if a fold landed between two pages, as the file would then repeat some rows and lack others. */
async function readAllRows(selection: Selection, sort: Sort | undefined): Promise<Row[] | null> {
  const read = (offset: number): Promise<Result<'lenses.rows'>> =>
    request('lenses.rows', { ...selection, sort, offset, limit: MAX_PAGE_ROWS });
  const { total, rows, snapshotId } = await read(0);
  while (rows.length < total) {
    const page = await read(rows.length);
    if (page.snapshotId !== snapshotId || page.rows.length === 0) return null;
    rows.push(...page.rows);
  }
  return rows;
}

/** Saves every selected row, in the table's order. */
export async function exportCsv(fold: FoldInfo, selection: Selection, sort: Sort | undefined): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const rows = await readAllRows(selection, sort);
    if (rows === null) continue;
    const csv = toCsv(['repo', ...fold.columns.map(({ name }) => name)], rows);
    await saveFile(`${fold.name}${selection.repo === undefined ? '' : `-${selection.repo}`}.csv`, csv);
    return;
  }
  throw new Error(
    `${fold.name} kept changing while it was read. Export one member, or pause the chain first.`,
  );
}
