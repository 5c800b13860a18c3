import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { FOLDS } from '../../electron/lenses/folds.ts';
import { readWorkspaceFile } from '../../electron/workspace/workspace-file.ts';
import type { Context } from './check.ts';
import { openContext } from './context.ts';

const CLI = join(import.meta.dirname, '../../electron/cli/main.ts');

/** Syncs through the real command line, so that the checks see what a user would. */
export function openSyncedContext(options: { workspace: string; data?: string }): Context & Disposable {
  const workspace = readWorkspaceFile(resolve(options.workspace), FOLDS);
  const cache = join(envPaths('nornir-console', { suffix: '' }).cache, 'check-lenses');
  const dataDir = resolve(options.data ?? join(cache, 'data', workspace.name));
  const sync = spawnSync(process.execPath, [CLI, 'sync', '--workspace', workspace.file, '--data', dataDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  if (sync.status !== 0) throw new Error(`The sync failed, so nothing was checked.\n${sync.stdout}`);
  return openContext(workspace, dataDir, join(cache, 'answers'));
}
