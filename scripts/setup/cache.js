import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
  chmodSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { fail, root } from './programs.js';

/** A checkout keeps its tools with it. An installed package may be read-only, so it uses the user's cache. */
const cache = existsSync(join(root, 'electron'))
  ? join(root, '.toolchain')
  : join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'nornir-console');

/** The folder of a tool that was installed whole, or null. */
export function cached(name) {
  const pointer = join(cache, `${name}.txt`);
  const folder = existsSync(pointer) ? join(cache, readFileSync(pointer, 'utf8')) : null;
  return folder !== null && existsSync(folder) ? folder : null;
}

/**
 * Has `fill` install a tool into a new folder, and only then points `name` at it, so that neither an
 * interrupted run nor two at once (git hooks) can leave half a tool in use. A conda prefix cannot be moved.
 */
export function install(name, fill) {
  let folder;
  try {
    mkdirSync(cache, { recursive: true });
    folder = mkdtempSync(join(cache, `${name}-`));
  } catch (error) {
    fail(`Cannot keep ${name} in ${cache}: ${error.message}`);
  }
  const discard = () => rmSync(folder, { recursive: true, force: true });
  process.on('exit', discard);
  chmodSync(folder, 0o755);
  fill(folder);
  writeFileSync(`${folder}.txt`, basename(folder));
  renameSync(`${folder}.txt`, join(cache, `${name}.txt`));
  process.off('exit', discard);
  return folder;
}
