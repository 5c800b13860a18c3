import { DigestSum } from '../facts/digest.ts';
import type { Database } from '../sqlite/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { type StoredFile, toFile } from '../warehouse/stored-files.ts';
import { FACT_TABLES, readParseDigests } from '../warehouse/stored-parses.ts';
import type { Comparison } from './compare-files.ts';

const FILE_TABLES = ['files', ...FACT_TABLES] as const;
type FileTable = (typeof FILE_TABLES)[number];

/** The content ids of the tables that have a row for each file, once the compared files have these rows. */
export function fileContentIds(
  db: Database,
  before: Publication | null,
  { isWhole, stored }: Comparison,
  files: ReadonlyMap<string, StoredFile>,
): Record<FileTable, string> {
  const sums = FILE_TABLES.map(
    (table) => [table, new DigestSum(isWhole ? undefined : before?.contents[table]?.id)] as const,
  );
  const count = (file: StoredFile, step: 'add' | 'remove'): void => {
    const digests = file.parseKey === null ? null : readParseDigests(db, file.parseKey);
    if (digests === undefined) throw new Error('the member was removed while it was republished');
    for (const [table, sum] of sums) {
      if (table === 'files') sum[step](toFile(file));
      else if (digests !== null) sum[step]([file.path, file.language, digests[table]]);
    }
  };
  if (!isWhole) for (const file of stored.values()) count(file, 'remove');
  for (const file of files.values()) count(file, 'add');
  return Object.fromEntries(sums.map(([table, { id }]) => [table, id])) as Record<FileTable, string>;
}
