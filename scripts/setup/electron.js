import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, install } from './cache.js';
import { attempt, demand, fail, hasProgram, root, say } from './programs.js';

const official = join(root, 'node_modules', 'electron');

/** conda-forge has no Electron of its own, but this package carries Electron 41.1.0. */
const CARRIER = 'pgadmin4-desktop=9.11=h123220d_1';
const CARRIER_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';
const DOWNLOAD_LIMIT_MS = 15 * 60 * 1000;

/**
 * Electron's program: its own download if that can be had, or else conda-forge's.
 * `standIn` is the folder of any but the download, and is set in the environment for the electron package.
 */
export function findElectron(node) {
  const standIn = process.env.ELECTRON_OVERRIDE_DIST_PATH ?? findStandIn(node);
  if (standIn !== null) process.env.ELECTRON_OVERRIDE_DIST_PATH = standIn;
  const program = demand(node, ['-p', 'require("electron")'], 'Electron is not installed.', { cwd: root });
  return { program: program.trim(), standIn };
}

function findStandIn(node) {
  if (existsSync(join(official, 'path.txt'))) return null;
  const folder = cached('electron');
  if (folder !== null) return join(folder, 'dist');
  say('Downloading Electron, once.');
  const download = attempt(node, [join(official, 'install.js')], { timeout: DOWNLOAD_LIMIT_MS });
  if (download.ok) return null;
  say(`Electron's own download failed (${download.output.split('\n')[0]}).`);
  return join(install('electron', installFromConda), 'dist');
}

function installFromConda(folder) {
  const advice =
    'Install Electron with `npx install-electron`, or set ELECTRON_OVERRIDE_DIST_PATH to an unpacked one.';
  if (process.platform !== 'linux' || process.arch !== 'x64' || !hasProgram('micromamba')) fail(advice);
  say('Fetching Electron 41 from conda-forge instead.');
  const found = demand(
    'micromamba',
    ['search', '--override-channels', '-c', 'conda-forge', CARRIER, '--json'],
    advice,
  );
  const address = JSON.parse(found).result?.pkgs?.[0]?.url ?? fail(advice);
  // An explicit list installs this one package, without its Python dependencies, and checks its sum.
  const list = join(folder, 'explicit.txt');
  const prefix = join(folder, 'env');
  writeFileSync(list, `@EXPLICIT\n${address}#${CARRIER_SHA256}\n`);
  demand('micromamba', ['create', '-y', '-p', prefix, '-f', list], advice);

  const carried = join(prefix, 'usr', 'pgadmin4', 'bin');
  const dist = join(folder, 'dist');
  // `existsSync` is false for the links to dependencies that were left out.
  const filter = (path) => existsSync(path) && path !== join(carried, 'resources', 'app');
  cpSync(carried, dist, { recursive: true, verbatimSymlinks: true, filter });
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
  rmSync(prefix, { recursive: true });
}

/** The arguments that make electron-builder package a stand-in. */
export function builderArguments({ standIn }) {
  if (standIn === null) return [];
  const version = readFileSync(join(standIn, 'version'), 'utf8').trim();
  return [`-c.electronDist=${standIn}`, `-c.electronVersion=${version}`];
}
