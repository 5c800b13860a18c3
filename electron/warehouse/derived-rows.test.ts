import { expect, test } from 'vitest';
import { openDatabase } from '../sqlite/database.ts';
import { openCellTable, readDerivedRows } from './derived-rows.ts';
import { type Shape, ensureDerivedTables } from './derived-tables.ts';
import { WAREHOUSE_MIGRATIONS } from './warehouse.ts';

test('more rows than wait in memory are all written, without those of a fold that never committed', () => {
  const db = openDatabase(':memory:', WAREHOUSE_MIGRATIONS);
  const shape: Shape = { kind: 'lens', name: 'numbers', columns: { n: 'integer' } };
  ensureDerivedTables(db, [shape]);
  const stage = (from: number) => {
    const table = openCellTable(db, shape, 'app');
    for (let n = from; n < from + 20_010; n++) table.stage(n, 0, { n });
    return table;
  };
  stage(100_000);
  stage(0).commit(new Map());
  expect(
    readDerivedRows(db, shape, 'app')
      .map(({ n }) => n)
      .join(),
  ).toBe([...Array(20_010).keys()].join());
});
