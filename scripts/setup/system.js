import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached, install } from './cache.js';
import {
  addToPath,
  attempt,
  demand,
  fail,
  findConda,
  hasProgram,
  installFromConda,
  isRoot,
  say,
} from './programs.js';

/** Debian's install scripts start no service while this program answers 101. */
const SERVICE_POLICY = '/usr/sbin/policy-rc.d';

export const hasDisplay =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

let listsAreFresh = false;
function refreshLists() {
  if (isRoot && !listsAreFresh) attempt('apt-get', ['update']);
  listsAreFresh = true;
}

/** Releases differ in a package's name: the first of `names` that this one has, or else the last. */
function knownName(names) {
  return names.find((name) => attempt('apt-cache', ['show', name]).stdout !== '') ?? names.at(-1);
}

/** Installs Debian packages as root, and otherwise says how to. An entry may be a list of names for one package. */
function ensureInstalled(wanted) {
  if (wanted.length === 0) return;
  refreshLists();
  const names = wanted.map((entry) => (Array.isArray(entry) ? knownName(entry) : entry));
  if (!hasProgram('apt-get')) fail(`Install what Debian calls ${names.join(', ')}, and run this again.`);
  const args = ['install', '-y', '--no-install-recommends', ...names];
  const advice = `Run \`sudo apt-get ${args.join(' ')}\`, and then this again.`;
  if (!isRoot) fail(advice);

  say(`Installing ${names.join(', ')}.`);
  const dropPolicy = () => rmSync(SERVICE_POLICY, { force: true });
  const ownPolicy = !existsSync(SERVICE_POLICY);
  if (ownPolicy) writeFileSync(SERVICE_POLICY, '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // A listener keeps Ctrl+C, which still ends apt-get, from leaving the policy behind.
  process.on('SIGINT', dropPolicy);
  const { ok, output } = attempt('apt-get', ['-o', 'DPkg::Lock::Timeout=120', ...args], { env });
  process.off('SIGINT', dropPolicy);
  if (ownPolicy) dropPolicy();
  if (!ok) fail(`${output}\n${advice}`);
  // The tests start an sshd of their own: the machine's must not come up at the next boot either.
  if (names.includes('openssh-server')) attempt('systemctl', ['disable', 'ssh.service', 'ssh.socket']);
}

const missing = (program, ...packages) => (hasProgram(program) ? [] : packages);

export function ensureGit() {
  ensureInstalled(missing('git', 'git'));
}

/** Names a git with reftable in NORNIR_TEST_REFTABLE_GIT: this machine's, or conda-forge's. With neither, its test is skipped. */
export function findReftableGit() {
  const use = (folder) => (process.env.NORNIR_TEST_REFTABLE_GIT = folder);
  if (attempt('git', ['refs', '-h']).output.includes('migrate')) return use('');
  const conda = findConda();
  if (conda === undefined)
    return say('The test of reftable is skipped: it needs git 2.46, or micromamba to fetch one.');
  const fetch = (folder) => {
    say('Fetching a git with reftable from conda-forge, once.');
    installFromConda(
      conda,
      join(folder, 'env'),
      'git>=2.46',
      'Install git 2.46 or later: a test needs reftable.',
    );
  };
  use(join(cached('git') ?? install('git', fetch), 'env', 'bin'));
}

export function ensureGo() {
  if (hasProgram('go')) return;
  const advice = 'Install Go 1.21 or later: the checks of binaries build with it.';
  const conda = findConda() ?? fail(advice);
  const fetch = (folder) => {
    say('Fetching Go from conda-forge, once.');
    installFromConda(conda, join(folder, 'env'), 'go-nocgo', advice);
  };
  addToPath(join(cached('go') ?? install('go', fetch), 'env', 'bin'));
}

export function ensureOpenssl() {
  ensureInstalled(missing('openssl', 'openssl'));
}

/** The tests of binaries build small ones for every system with these, and compare with LLVM's own readers. */
export function ensureCompilers() {
  ensureInstalled([
    ...missing('clang', 'clang'),
    ...missing('ld.lld', 'lld'),
    ...missing('llvm-size', 'llvm'),
  ]);
}

/** The libraries that `electron` needs and, with no display, a virtual one. */
export function ensureDesktop(electron) {
  const lacksLibrary =
    process.platform === 'linux' && attempt('ldd', [electron]).stdout.includes('not found');
  ensureInstalled([
    ...(lacksLibrary ? ['libgtk-3-0', 'libnss3', 'libgbm1', ['libasound2t64', 'libasound2']] : []),
    ...(hasDisplay ? [] : [...missing('xvfb-run', 'xvfb'), ...missing('xauth', 'xauth')]),
  ]);
}

/** A session bus, a notification daemon, a panel with a tray, and a way to click on them. Dunst brings libnotify. */
export function ensurePanel() {
  ensureInstalled([
    ...missing('Xvfb', 'xvfb'),
    ...missing('dbus-daemon', 'dbus-daemon'),
    ...missing('dbus-send', 'dbus-bin'),
    ...missing('dunst', 'dunst'),
    ...missing('xfce4-panel', 'xfce4-panel'),
    ...missing('xdotool', 'xdotool'),
  ]);
}

/** Whether a .deb can be built here. */
export function findDebianTools() {
  if (!hasProgram('dpkg')) {
    say('No .deb is built: that takes Debian, or a system made from it.');
    return false;
  }
  ensureInstalled(missing('dpkg-shlibdeps', 'dpkg-dev'));
  return true;
}

export function ensureSsh() {
  if (process.platform === 'win32') return;
  ensureInstalled([
    ...missing('ssh', 'openssh-client'),
    ...(existsSync('/usr/sbin/sshd') ? [] : ['openssh-server']),
  ]);
}

/** Unpacked rather than installed: that needs no root, and brings no Prometheus service. */
export function ensurePromtool() {
  if (hasProgram('promtool')) return;
  const advice = 'Install promtool, which comes with Prometheus: the tests check the metrics with it.';
  if (!hasProgram('apt-get')) fail(advice);
  const unpack = (folder) => {
    say("Unpacking Debian's promtool, once.");
    refreshLists();
    demand('apt-get', ['download', knownName(['promtool', 'prometheus'])], advice, { cwd: folder });
    const [archive] = readdirSync(folder);
    demand('dpkg-deb', ['--extract', archive, '.'], advice, { cwd: folder });
    rmSync(join(folder, archive));
  };
  addToPath(join(cached('promtool') ?? install('promtool', unpack), 'usr', 'bin'));
}
