import type { Database } from '../warehouse/database.ts';
import { digest } from '../warehouse/digest.ts';
import { followFiles } from '../warehouse/follow-files.ts';
import type { RawTable } from '../warehouse/raw-tables.ts';
import { type StoredFile, toFile } from '../warehouse/stored-files.ts';
import { type StoredCommit, toCommit } from '../warehouse/stored-history.ts';
import { FACT_TABLES, type FactTable } from '../warehouse/stored-parses.ts';
import type { ManifestDep } from './manifests/manifest-dep.ts';

const ROWS_A_SLICE = 1000;

function digestRows<Row>(rows: readonly Row[], valuesOf: (row: Row) => unknown): string {
  let id = digest('');
  for (let at = 0; at < rows.length; at += ROWS_A_SLICE) {
    id = digest(id + JSON.stringify(rows.slice(at, at + ROWS_A_SLICE).map(valuesOf)));
  }
  return id;
}

/** Each id is a hash of the rows as a fold will see them, so it moves exactly when they do. */
export function snapshotIds(
  db: Database,
  history: readonly StoredCommit[],
  files: readonly StoredFile[],
  deps: readonly ManifestDep[],
): Record<RawTable, string> {
  const parsed = db
    .prepare<[string], string[]>(
      `SELECT ${FACT_TABLES.join()} FROM json_each(?) AS wanted JOIN parses ON parses.key = wanted.value ORDER BY wanted.key`,
    )
    .raw();
  const sources = files.filter(({ parseKey }) => parseKey !== null);
  const digests = parsed.all(JSON.stringify(sources.map(({ parseKey }) => parseKey)));
  if (digests.length !== sources.length) throw new Error('the member was removed while it was republished');
  const facts = FACT_TABLES.map((table, column) => [
    table,
    digest(JSON.stringify(sources.map(({ path, language }, at) => [path, language, digests[at]?.[column]]))),
  ]);
  const paths = files.map(({ path }) => path);

  return {
    commits: digestRows(history, (commit) => Object.values(toCommit(commit))),
    file_changes: digestRows(followFiles(history, paths), Object.values),
    files: digestRows(files, (file) => Object.values(toFile(file))),
    ...(Object.fromEntries(facts) as Record<FactTable, string>),
    manifest_deps: digestRows(deps, Object.values),
  };
}
