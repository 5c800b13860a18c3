import { execFileSync, spawnSync } from 'node:child_process';
import { CLI } from '../engine/engine.fixture.ts';

export const NOBODY = 65534;

/** Put before a command, to run it as a user who is not root. */
export const AS_NOBODY = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] as const;

/** It takes root, and a checkout and a Node that are not in root's own home. */
export const canBeNobody =
  spawnSync(AS_NOBODY[0], [...AS_NOBODY.slice(1), 'test', '-r', CLI, '-a', '-x', process.execPath]).status ===
  0;

export function giveTo(uid: number, path: string): void {
  execFileSync('chown', ['-R', String(uid), path]);
}
