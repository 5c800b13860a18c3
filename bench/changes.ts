import { appendFileSync, copyFileSync } from 'node:fs';
import type { Served } from './programs.ts';
import type { Stage } from './stage.ts';

/** Resolves when that commit's change is there, as a window learns of it. */
export async function untilChange(server: Served, repo: string, commit: string): Promise<void> {
  const { heldBy } = await server.request('changes.workOut', { repo });
  const change = await server.request('changes.get', { repo, commit });
  if (change?.state !== 'done')
    throw new Error(`${commit} of ${repo} was not worked out: ${heldBy ?? change?.why}`);
}

/** The same members, with `[changes]` turned off: the baseline for what changes cost. */
export function withoutChanges(stage: Stage): Stage {
  const workspaceFile = stage.workspaceFile.replace(/\.toml$/, '-without-changes.toml');
  copyFileSync(stage.workspaceFile, workspaceFile);
  appendFileSync(workspaceFile, '\n[changes]\nenabled = false\n');
  return { ...stage, workspaceFile };
}
