import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { openOffline } from '../../electron/engine/offline.ts';
import { digest } from '../../electron/facts/digest.ts';
import type { File, HeadTable, HistoryTable } from '../../electron/facts/raw-tables.ts';
import { readHistory, wholeHistory } from '../../electron/folding/read-history.ts';
import { readDerivedRows } from '../../electron/warehouse/derived-rows.ts';
import { HeadTables } from '../../electron/warehouse/head-tables.ts';
import { readPublication } from '../../electron/warehouse/publication.ts';
import { openWarehouseForReading } from '../../electron/warehouse/warehouse.ts';
import { mirrorDir } from '../../electron/workspace/mirror.ts';
import type { Workspace } from '../../electron/workspace/workspace.ts';
import type { Connection } from '../../shared/contract.ts';
import type { Context, Member } from './check.ts';

/** Writes the blobs as they are: no attribute, filter or symlink of the repository takes effect. */
function writeFiles(gitDir: string, files: readonly File[], folder: string): string {
  const batch = execFileSync('git', [`--git-dir=${gitDir}`, 'cat-file', '--batch'], {
    input: files.map(({ blob }) => `${blob}\n`).join(''),
    maxBuffer: 2 ** 32,
  });
  let offset = 0;
  for (const { path, bytes } of files) {
    const start = batch.indexOf('\n', offset) + 1;
    offset = start + (bytes ?? 0) + 1;
    // Git can store a tree entry named "..", which would leave the folder.
    if (path.split('/').includes('..')) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), batch.subarray(start, offset - 1));
  }
  return folder;
}

/** Reads a synced data folder in one transaction, so that an engine at work on it changes nothing meanwhile. */
export function openContext(workspace: Workspace, dataDir: string, cacheDir: string): Context & Disposable {
  const db = openWarehouseForReading(dataDir);
  db.exec('BEGIN');
  const files = openOffline(workspace, dataDir) as Connection;
  const root = mkdtempSync(join(tmpdir(), 'check-lenses-'));
  const scratch = (): string => mkdtempSync(join(root, 'work-'));

  const members = workspace.members.flatMap(({ name: repo }): Member[] => {
    const publication = readPublication(db, repo);
    if (!publication?.head) return [];
    const [tables, history] = [new HeadTables(db), readHistory({ raw: db, derived: db }, repo)];
    let whole: ReturnType<typeof wholeHistory> | undefined;
    const gitDir = mirrorDir(dataDir, repo);
    const kept = (): File[] => tables.read('files', publication).filter(({ skipped }) => skipped === null);
    let folder: string | undefined;
    return [
      {
        repo,
        head: publication.head,
        history,
        gitDir,
        rows: (fold) => readDerivedRows(db, fold, repo) as never,
        table: (table) =>
          (table === 'commits' || table === 'file_changes'
            ? (whole ??= wholeHistory(history))[table as HistoryTable]
            : tables.read(table as HeadTable, publication)) as never,
        checkout: () => (folder ??= writeFiles(gitDir, kept(), scratch())),
      },
    ];
  });

  return {
    members,
    scratch,
    request: files.request,
    params: ({ name }) => workspace.lenses[name]?.params as never,
    cached<T>(key: string, compute: () => T): T {
      const file = join(cacheDir, `${digest(key)}.json`);
      if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as T;
      const answer = compute();
      mkdirSync(cacheDir, { recursive: true });
      writeFileSync(`${file}.new`, JSON.stringify(answer));
      renameSync(`${file}.new`, file);
      return answer;
    },
    [Symbol.dispose]() {
      db.close();
      files.close();
      rmSync(root, { recursive: true, force: true });
    },
  };
}
