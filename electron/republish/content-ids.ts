import { digest } from '../facts/digest.ts';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { RawTable } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { type StoredFile, toFile } from '../warehouse/stored-files.ts';
import type { StoredCommit } from '../warehouse/stored-history.ts';
import { FACT_TABLES, type FactTable } from '../warehouse/stored-parses.ts';

const ROWS_A_SLICE = 1000;

function digestRows<Row>(rows: readonly Row[], textOf: (row: Row) => string): string {
  let id = digest('');
  for (let at = 0; at < rows.length; at += ROWS_A_SLICE) {
    id = digest(
      id +
        rows
          .slice(at, at + ROWS_A_SLICE)
          .map(textOf)
          .join('\n'),
    );
  }
  return id;
}

/** Each id is a hash of just what decides the rows that a fold will see, so it moves only when they do. */
export function contentIds(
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
  // Empty commits and merges after the last change give no row, and alter no file's identity.
  const changing = history.slice(0, history.findLastIndex(({ changes }) => changes !== '[]') + 1);

  return {
    commits: digestRows(history, ({ id, parents, author }) => id + parents + author),
    file_changes: digest(
      digestRows(changing, ({ parents, changes }) => parents + changes) +
        JSON.stringify(files.map(({ path }) => path)),
    ),
    files: digestRows(files, (file) => JSON.stringify(Object.values(toFile(file)))),
    ...(Object.fromEntries(facts) as Record<FactTable, string>),
    manifest_deps: digest(JSON.stringify(deps)),
  };
}
