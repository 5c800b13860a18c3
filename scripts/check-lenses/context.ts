import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { digest } from '../../electron/facts/digest.ts';
import type { File } from '../../electron/facts/raw-tables.ts';
import { readDerivedRows } from '../../electron/warehouse/derived-tables.ts';
import { readPublication } from '../../electron/warehouse/publication.ts';
import { createRawReader } from '../../electron/warehouse/raw-reader.ts';
import { openWarehouseForReading } from '../../electron/warehouse/warehouse.ts';
import { mirrorDir } from '../../electron/workspace/mirror.ts';
import type { Workspace } from '../../electron/workspace/workspace.ts';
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
  const reader = createRawReader(db);
  const root = mkdtempSync(join(tmpdir(), 'check-lenses-'));
  const scratch = (): string => mkdtempSync(join(root, 'work-'));

  const members = workspace.members.flatMap(({ name: repo }): Member[] => {
    const head = readPublication(db, repo)?.head;
    if (!head) return [];
    const gitDir = mirrorDir(dataDir, repo);
    const kept = (): File[] => reader.read('files', repo).filter(({ skipped }) => skipped === null);
    let folder: string | undefined;
    return [
      {
        repo,
        head,
        gitDir,
        rows: (fold) => readDerivedRows(db, fold, repo) as never,
        table: (table) => reader.read(table, repo),
        checkout: () => (folder ??= writeFiles(gitDir, kept(), scratch())),
      },
    ];
  });

  return {
    members,
    scratch,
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
      rmSync(root, { recursive: true, force: true });
    },
  };
}
