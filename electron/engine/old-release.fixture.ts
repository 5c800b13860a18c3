import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const COMMIT = '9a0dfe7';
const ROOT = join(import.meta.dirname, '../..');
// Inside the checkout, so that it finds today's packages; outside node_modules, where Node runs no TypeScript.
const FOLDER = join(ROOT, '.toolchain', `release-${COMMIT}`);

/**
 * The one package of release 0.2 that is no longer installed. It only told of edits of the workspace file,
 * so with this in its place, an engine of 0.2 must be restarted to see one.
 */
const CHOKIDAR = "exports.watch = () => Object.assign(new (require('node:events'))(), { close() {} });\n";

/** Why release 0.2 cannot be run here, for a test to skip with. Null if it can. */
export const WHY_NO_OLD_RELEASE: string | null =
  spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`], { cwd: ROOT }).status === 0
    ? null
    : `this clone lacks commit ${COMMIT}, release 0.2: run git fetch --unshallow`;

function unpack(): void {
  mkdirSync(join(FOLDER, '..'), { recursive: true });
  const partial = mkdtempSync(`${FOLDER}-`);
  try {
    const tar = execFileSync('git', ['archive', COMMIT, 'package.json', 'electron', 'shared'], {
      cwd: ROOT,
      maxBuffer: 2 ** 28,
    });
    execFileSync('tar', ['-x', '-f', '-'], { cwd: partial, input: tar });
    mkdirSync(join(partial, 'node_modules/chokidar'), { recursive: true });
    writeFileSync(join(partial, 'node_modules/chokidar/index.js'), CHOKIDAR);
    renameSync(partial, FOLDER);
  } catch (error) {
    rmSync(partial, { recursive: true, force: true });
    // Another test file may have unpacked it meanwhile.
    if (!existsSync(FOLDER)) throw error;
  }
}

/** Where a file of release 0.2 is, by its path in that commit. */
export function oldSourceFile(path: string): string {
  if (WHY_NO_OLD_RELEASE !== null) throw new Error(WHY_NO_OLD_RELEASE);
  if (!existsSync(FOLDER)) unpack();
  return join(FOLDER, path);
}

/** The program and first arguments that run the command line of release 0.2, from its own source. */
export function oldCliCommand(): [string, ...string[]] {
  return [process.execPath, oldSourceFile('electron/cli/main.ts')];
}
