import { onTestFinished } from 'vitest';
import { type TestRepository, temporaryFolder } from '../git/repository.fixture.ts';
import type { Database } from '../warehouse/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { createRawReader } from '../warehouse/raw-reader.ts';
import type { RawTable, RawTables } from '../warehouse/raw-tables.ts';
import { openWarehouse } from '../warehouse/warehouse.ts';
import { type Mirror, checkSource, fetchMirror, mirrorDir } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { republishMember } from './republish-member.ts';

export const LIMITS = { timeoutMs: 100_000 };

const RAW_TABLES: RawTable[] = [
  'commits',
  'file_changes',
  'files',
  'symbol_facts',
  'call_edges',
  'imports',
  'tokens',
  'manifest_deps',
];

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
}

/** A new data folder, with the real path from a source to the raw tables. */
export function createIngest(): Ingest {
  const dataDir = temporaryFolder();
  const db = openWarehouse(dataDir);
  onTestFinished(() => void db.close());
  const reader = createRawReader(db);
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
