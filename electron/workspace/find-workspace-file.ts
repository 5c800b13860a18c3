import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const WORKSPACE_FILE_NAME = 'nornir-workspace.toml';

/** The nearest workspace file in `fromDir` or above it. */
export function findWorkspaceFile(fromDir: string): string | null {
  for (let dir = resolve(fromDir); ; dir = dirname(dir)) {
    const file = join(dir, WORKSPACE_FILE_NAME);
    if (existsSync(file)) return file;
    if (dir === dirname(dir)) return null;
  }
}
