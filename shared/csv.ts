import { stringify } from 'csv-stringify/browser/esm/sync';
import type { Row } from './contract/lenses.ts';

/** CSV that a spreadsheet opens right: the BOM marks it as UTF-8, and no text starts a formula. */
export function toCsv(columns: readonly string[], rows: readonly Row[]): string {
  const records = rows.map((row) => columns.map((column) => row[column] ?? null));
  return stringify([[...columns], ...records], {
    bom: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n]/,
    escape_formulas: true,
    cast: {
      boolean: String,
      number: (value) => ({ value: String(value), escape_formulas: false }),
      object: (list) => Object.values(list).join('; '),
    },
  });
}
