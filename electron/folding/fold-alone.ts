import type { z } from 'zod';
import type { Row } from '../../shared/contract/lenses.ts';
import type { Earlier, Fold, MemberParams, RowOf } from '../facts/define-fold.ts';
import { openDatabase } from '../sqlite/database.ts';
import { readDerivedRows } from '../warehouse/derived-rows.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import { stageRows } from './stage-rows.ts';

const NOTHING: Earlier<Row> = { commits: 0, paths: new Set(), rows: () => [], memory: undefined };

/** Folds tables that are in no warehouse, and gives the rows as they would be shown. Parameters have their defaults. */
export function foldAlone<F extends Fold>(
  fold: F,
  input: Parameters<F['fold']>[0],
  { fixtures, fixturesByMember, ...params }: z.input<z.ZodObject> & MemberParams = {},
): { rows: RowOf<F['columns']>[]; whyEmpty: string; summary?: object } {
  const folded = fold.fold(
    input as never,
    { ...fold.params?.parse(params), fixtures, fixturesByMember } as never,
    NOTHING as never,
  );
  const db = openDatabase(':memory:', WAREHOUSE_MIGRATIONS);
  try {
    ensureDerivedTables(db, [fold]);
    const staged = stageRows(db, { fold, repo: '', before: null, kept: undefined, replaced: null }, folded);
    staged.write();
    db.prepare(
      `INSERT INTO lens_runs (repo, name, generation, basis, snapshot_id, folded_at, row_count, duration_ms, summary)
       VALUES ('', ?, '', '', '', 0, 0, 0, ?)`,
    ).run(fold.name, JSON.stringify(staged.summary));
    return {
      rows: readDerivedRows(db, fold, '') as never,
      whyEmpty: folded.whyEmpty,
      summary: folded.summary,
    };
  } finally {
    db.close();
  }
}
