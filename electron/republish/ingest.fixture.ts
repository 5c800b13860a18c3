import { onTestFinished } from 'vitest';
import type { Row } from '../../shared/contract/lenses.ts';
import { createFolder } from '../chain/fold-cell.ts';
import type { RawTable, RawTables } from '../facts/raw-tables.ts';
import { type TestRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { ensureDerivedTables, readDerivedRows } from '../warehouse/derived-tables.ts';
import { type Publication, readPublications } from '../warehouse/publication.ts';
import { createRawReader } from '../warehouse/raw-reader.ts';
import { FACT_TABLES } from '../warehouse/stored-parses.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { type Mirror, checkSource, fetchMirror, mirrorDir } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { republishMember } from './republish-member.ts';

export const LIMITS = { timeoutMs: 100_000 };

export const RAW_TABLES: RawTable[] = ['commits', 'file_changes', 'files', 'manifest_deps', ...FACT_TABLES];

export function memberOf(
  source: TestRepository | string,
  settings: Partial<WorkspaceMember> = {},
): WorkspaceMember {
  const git = typeof source === 'string' ? source : source.url;
  return { name: 'app', git, path: null, branch: null, exclude: [], shown: { name: 'app' }, ...settings };
}

export interface Ingest {
  db: Database;
  dataDir: string;
  fetch(member: WorkspaceMember): Promise<Mirror & { notice?: string }>;
  /** Fetches and republishes. */
  publish(member: WorkspaceMember): Promise<Publication>;
  tables(repo?: string): RawTables;
  /** Makes each of the member's cells current, as the chain would, and gives their stored rows by name. */
  fold(repo?: string): Record<string, Row[]>;
}

/** A new data folder, with the real path from a source to the raw tables. */
export function createIngest(): Ingest {
  const dataDir = temporaryFolder();
  const db = openWarehouse(dataDir);
  onTestFinished(() => void db.close());
  const reader = createRawReader(db);
  const foldCell = createFolder(db, reader);
  const fetch: Ingest['fetch'] = async (member) =>
    fetchMirror(member, mirrorDir(dataDir, member.name), await checkSource(member, LIMITS), LIMITS);
  return {
    db,
    dataDir,
    fetch,
    publish: async (member) =>
      republishMember(db, {
        member,
        mirror: await fetch(member),
        mirrorDir: mirrorDir(dataDir, member.name),
      }),
    tables: (repo = 'app') =>
      Object.fromEntries(
        RAW_TABLES.map((table) => [table, reader.read(table, repo)]),
      ) as unknown as RawTables,
    fold(repo = 'app') {
      ensureDerivedTables(db, FOLDS);
      const members = readPublications(db).map((publication) => publication.repo);
      for (const fold of FOLDS) {
        const params = fold.params?.parse({}) ?? {};
        foldCell(fold, { repo, name: fold.name, params, epoch: 0, members, startedAtMs: 0 });
      }
      return Object.fromEntries(FOLDS.map((fold) => [fold.name, readDerivedRows(db, fold, repo)]));
    },
  };
}

/** The raw tables of a first build. */
export async function freshTables(
  source: TestRepository,
  settings?: Partial<WorkspaceMember>,
): Promise<RawTables> {
  const ingest = createIngest();
  await ingest.publish(memberOf(source, settings));
  return ingest.tables();
}
