import type { FoldInfo, Selection, Sort } from '../../shared/contract/lenses.ts';
import { toCsv } from '../../shared/csv.ts';
import { readAllRows } from '../../shared/read-all-rows.ts';
import { request, saveFile } from '../store/index.ts';

/** Saves every selected row, in the table's order. */
export async function exportCsv(fold: FoldInfo, selection: Selection, sort: Sort | undefined): Promise<void> {
  const { rows } = await readAllRows(request, { ...selection, sort });
  const csv = toCsv(['repo', ...fold.columns.map(({ name }) => name)], rows);
  await saveFile(`${fold.name}${selection.repo === undefined ? '' : `-${selection.repo}`}.csv`, csv);
}
