// Makes the .deb and the .tar.gz of electron-builder's unpacked folder. The system's own tools do it, because
// electron-builder would download fpm and 7-Zip for that.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import manifest from '../package.json' with { type: 'json' };

const { name, version } = manifest;
const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const unpacked = join(dist, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const artifact = `${name}-${version}-linux-${process.arch}`;

/** It has no space, at which Chromium would split the path when it starts its sandbox helper. */
const HOME = `usr/lib/${name}`;
const PROGRAM = `${name}-desktop`;

const LINKS = { [`usr/bin/${name}`]: `${HOME}/bin/${name}`, [`usr/bin/${PROGRAM}`]: `${HOME}/${PROGRAM}` };
const COPIES = {
  [`usr/share/applications/${name}.desktop`]: `packaging/debian/${name}.desktop`,
  [`usr/share/doc/${name}/copyright`]: 'packaging/debian/copyright',
  [`usr/share/icons/hicolor/128x128/apps/${name}.png`]: 'electron/desktop/icons/window.png',
  [`usr/share/icons/hicolor/scalable/apps/${name}.svg`]: 'electron/desktop/icons/app.svg',
};

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd })).stdout.trim();
}

async function fillTree(tree: string): Promise<void> {
  cpSync(unpacked, join(tree, HOME), { recursive: true, verbatimSymlinks: true });
  for (const [path, source] of Object.entries(COPIES)) cpSync(join(root, source), join(tree, path));
  for (const [path, target] of Object.entries(LINKS)) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    symlinkSync(relative(dirname(path), target), join(tree, path));
  }
  // Whatever the builder's umask is.
  await run(tree, 'chmod', '-R', 'u=rwX,go=rX', '.');
  // Chromium needs this helper where users may not make namespaces, as on Ubuntu 24.04.
  await run(tree, 'chmod', '4755', `${HOME}/chrome-sandbox`);
}

/** The packages of the libraries that the program links to, as this system names them. */
async function linkedPackages(stage: string, tree: string): Promise<string> {
  // dpkg-shlibdeps expects to run in a source package.
  writeFileSync(join(stage, 'debian', 'control'), '');
  const found = await run(stage, 'dpkg-shlibdeps', '-O', '--warnings=0', join(tree, HOME, PROGRAM));
  return found.replace('shlibs:Depends=', '');
}

async function writeControl(stage: string, tree: string): Promise<void> {
  const files = readdirSync(tree, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(tree, join(entry.parentPath, entry.name)));
  const kibibytes = parseInt(await run(tree, 'du', '--summarize', '--apparent-size', '-k'));
  mkdirSync(join(tree, 'DEBIAN'));
  writeFileSync(join(tree, 'DEBIAN', 'md5sums'), `${await run(tree, 'md5sum', ...files.sort())}\n`);
  const fields = {
    Package: name,
    // In Debian a tilde sorts a pre-release before its release.
    Version: version.replace('-', '~'),
    Architecture: await run(tree, 'dpkg', '--print-architecture'),
    Maintainer: `${process.env.DEBFULLNAME ?? manifest.productName} <${process.env.DEBEMAIL ?? 'root@localhost'}>`,
    'Installed-Size': kibibytes,
    // Electron loads libnotify only when it shows a notification, so no link tells of it.
    Depends: `git, libnotify4, ${await linkedPackages(stage, tree)}`,
    Recommends: 'dbus-bin | dbus, openssh-client, xdg-utils',
    Section: 'devel',
    Priority: 'optional',
    Description: [
      'on-call console for a workspace of git repositories',
      'It mirrors the repositories, keeps analyses of them current, and shows what',
      'is stale, why, and what each push introduced. This package has the window',
      'and the command line.',
    ].join('\n '),
  };
  const lines = Object.entries(fields).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(join(tree, 'DEBIAN', 'control'), lines.join(''));
  await run(tree, 'chmod', '-R', 'u=rwX,go=rX', 'DEBIAN');
}

async function buildDeb(): Promise<string> {
  const file = join(dist, `${artifact}.deb`);
  const stage = mkdtempSync(join(dist, 'deb-'));
  const tree = join(stage, 'debian', name);
  try {
    await fillTree(tree);
    await writeControl(stage, tree);
    await run(stage, 'dpkg-deb', '--root-owner-group', '-Zzstd', '-z3', '--build', tree, file);
  } finally {
    rmSync(stage, { recursive: true });
  }
  return file;
}

async function buildTarGz(): Promise<string> {
  const file = join(dist, `${artifact}.tar.gz`);
  const folder = basename(unpacked);
  const plain = ['--owner=root:0', '--group=root:0', '--mode=u=rwX,go=rX'];
  await run(
    dist,
    'tar',
    '-I',
    'gzip -1',
    ...plain,
    `--transform=s,^${folder},${artifact},S`,
    '-cf',
    file,
    folder,
  );
  return file;
}

const builds = process.argv.includes('--no-deb') ? [buildTarGz()] : [buildTarGz(), buildDeb()];
for (const file of await Promise.all(builds)) console.log(`Built ${relative(root, file)}`);
