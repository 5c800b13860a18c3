import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Connection } from '../../shared/contract.ts';

function textOf(file: string): string | null {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return null;
  }
}

/**
 * Null if the engine answers for this workspace file. Two copies of one, such as those of two releases, share a data
 * folder, and its engine follows only one.
 */
export async function describeOtherFile(engine: Connection, workspaceFile: string): Promise<string | null> {
  const asked = resolve(workspaceFile);
  const { file } = await engine.request('workspace.get', {});
  if (file === asked || textOf(file) === textOf(asked)) return null;
  return `The running engine follows ${file}, which differs from ${asked}. Stop it, or give another --data folder.`;
}
