import type { Row } from '../../shared/contract/lenses.ts';
import type { Fold, MemberParams } from '../facts/define-fold.ts';
import { DEFAULT_PEOPLE } from '../facts/authors.ts';
import type { History } from '../facts/history.ts';
import type { RawTable, RawTables } from '../facts/raw-tables.ts';
import { Folder, clearDerived } from '../folding/fold-cell.ts';
import { followHistory } from '../folding/follow-history.ts';
import { readHistory, wholeHistory } from '../folding/read-history.ts';
import { readStamp } from '../folding/stamps.ts';
import { type TestRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import type { Database } from '../sqlite/database.ts';
import { readDerivedRows } from '../warehouse/derived-rows.ts';
import { ensureDerivedTables } from '../warehouse/derived-tables.ts';
import { HeadTables } from '../warehouse/head-tables.ts';
import {
  type Publication,
  readPublications,
  readPublication,
  deletePublication,
} from '../warehouse/publication.ts';
import { FACT_TABLES } from '../warehouse/stored-parses.ts';
import { openWarehouse, openWarehouseForReading } from '../warehouse/warehouse.ts';
import { type Mirror, checkSource, fetchMirror, mirrorDir } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { republishMember } from './republish-member.ts';

// The replay command uses this file too, and must not load vitest.
const vitest = process.env.VITEST ? await import('vitest') : null;

export const LIMITS = { timeoutMs: 100_000 };

const HEAD_TABLES = ['files', 'manifest_deps', ...FACT_TABLES] as const;
export const RAW_TABLES: RawTable[] = ['commits', 'file_changes', ...HEAD_TABLES];

export function memberOf(
  source: TestRepository | string,
  settings: Partial<WorkspaceMember> = {},
): WorkspaceMember {
  const git = typeof source === 'string' ? source : source.url;
  return {
    name: 'app',
    git,
    path: null,
    branch: null,
    exclude: [],
    people: DEFAULT_PEOPLE,
    shown: { name: 'app' },
    ...settings,
  };
}

export interface Ingest {
  db: Database;
  dataDir: string;
  /** Raise it for a Repopulate. */
  epoch: number;
  /** By lens, those that are not the default. */
  params: Record<string, object>;
  memberParams: MemberParams;
  fetch(member: WorkspaceMember): Promise<Mirror & { notice?: string }>;
  /** Fetches and republishes. */
  publish(member: WorkspaceMember): Promise<Publication>;
  tables(repo?: string): RawTables;
  history(repo?: string): History;
  /** Makes each of the member's cells current, as the chain would, and gives their stored rows by name. */
  fold(repo?: string): Record<string, Row[]>;
  /** Runs the job of one cell. */
  foldCell(fold: Fold, repo?: string): void;
  /** All that a fresh build must agree on: the content ids, and each cell's rows with their count and why there are none. */
  state(repo?: string): Record<string, unknown>;
  /** Forgets what the fold thread has in memory. */
  restart(): void;
  /** Deletes all of a member but its mirror and its parses. */
  forget(repo?: string): void;
}

/** A new data folder, with the real path from a source to the raw tables. */
export function createIngest(folds: readonly Fold[] = FOLDS): Ingest {
  const dataDir = temporaryFolder();
  const db = openWarehouse(dataDir);
  const connections = { derived: db, raw: openWarehouseForReading(dataDir) };
  vitest?.onTestFinished(() => Object.values(connections).forEach((connection) => connection.close()));
  let folder = new Folder(connections, folds);
  const headTables = new Map<string, HeadTables>();
  const history: Ingest['history'] = (repo = 'app') => {
    followHistory(connections, readPublication(db, repo)!, ingest.epoch);
    return readHistory(connections, repo);
  };
  const fetch: Ingest['fetch'] = async (member) =>
    fetchMirror(member, mirrorDir(dataDir, member.name), await checkSource(member, LIMITS), LIMITS);
  const ingest: Ingest = {
    epoch: 0,
    params: {},
    memberParams: {},
    db,
    dataDir,
    fetch,
    publish: async (member) =>
      republishMember(db, {
        member,
        mirror: await fetch(member),
        mirrorDir: mirrorDir(dataDir, member.name),
      }),
    history,
    tables(repo = 'app') {
      const tables = headTables.get(repo) ?? new HeadTables(db);
      headTables.set(repo, tables);
      const ofHead = HEAD_TABLES.map((table) => [table, tables.read(table, readPublication(db, repo)!)]);
      return { ...wholeHistory(history(repo)), ...Object.fromEntries(ofHead) };
    },
    fold(repo = 'app') {
      for (const fold of folds) ingest.foldCell(fold, repo);
      return Object.fromEntries(folds.map((fold) => [fold.name, readDerivedRows(db, fold, repo)]));
    },
    foldCell({ name, params }, repo = 'app') {
      const members = readPublications(db).map((publication) => publication.repo);
      const terms = {
        repo,
        members,
        epoch: ingest.epoch,
        params: { ...params?.parse(ingest.params[name] ?? {}), ...ingest.memberParams },
      };
      folder.fold({ ...terms, name, startedAtMs: 0 });
    },
    state(repo = 'app') {
      const cells = Object.entries(ingest.fold(repo)).map(([name, rows]) => {
        const { contentId, whyEmpty, rows: count } = readStamp(db, repo, name)!;
        return [name, { rows, count, whyEmpty, contentId }];
      });
      const rawIds = Object.entries(readPublication(db, repo)!.contents).map(([table, { id }]) => [
        table,
        id,
      ]);
      return Object.fromEntries([...cells, ...rawIds, ['census', readPublication(db, repo)!.census]]);
    },
    restart() {
      folder = new Folder(connections, folds);
      headTables.clear();
    },
    forget(repo = 'app') {
      clearDerived(db, folds, [repo]);
      deletePublication(db, repo);
      ingest.restart();
    },
  };
  ensureDerivedTables(db, folds);
  return ingest;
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
