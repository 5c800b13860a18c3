import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { demand, root, say } from './programs.js';

function packagesOf(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {};
}

/** Installs the lock file's packages, unless npm's own record shows that they are all there. */
export function ensurePackages(node) {
  const installed = packagesOf(join(root, 'node_modules', '.package-lock.json'));
  const complete = Object.entries(packagesOf(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
  if (complete) return;
  say('Installing packages.');
  // No package needs its install script, and ours would start this set-up again.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false'];
  const npm = process.env.npm_execpath;
  const advice = '`npm ci` failed, as shown above.';
  if (npm?.endsWith('npm-cli.js')) demand(node, [npm, ...args], advice, { cwd: root });
  else demand('npm', args, advice, { cwd: root });
}

/** The script behind a package's command, to be run with a Node of our choice on any platform. */
export function binOf(name, command = name) {
  const folder = join(root, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, typeof bin === 'string' ? bin : bin[command]);
}
