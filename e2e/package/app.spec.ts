import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { giveTo, NOBODY } from '../../electron/cli/other-user.fixture.ts';
import { expect } from '../console.fixture.ts';
import { createTeam } from '../team.fixture.ts';
import { DEB, NAME, PROGRAM, unpacked, VERSION, whyNotInstalled } from './artifacts.fixture.ts';
import { test } from './desktop.fixture.ts';

test('the program has its fuses set', async () => {
  const wire = await getCurrentFuseWire(join(unpacked(), PROGRAM));
  const isOn = (fuse: FuseV1Options) => String.fromCharCode(wire[fuse]!) === '1';
  expect(isOn(FuseV1Options.EnableNodeCliInspectArguments)).toBe(false);
  expect(isOn(FuseV1Options.EnableNodeOptionsEnvironmentVariable)).toBe(false);
  expect(isOn(FuseV1Options.GrantFileProtocolExtraPrivileges)).toBe(false);
  expect(isOn(FuseV1Options.OnlyLoadAppFromAsar)).toBe(true);
});

test('the licences of what the window bundles come with it', () => {
  const licences = readFileSync(join(unpacked(), 'LICENSES.window.md'), 'utf8');
  for (const name of ['react', '@fontsource-variable/inter']) expect(licences).toContain(`## ${name} `);
});

test('the .deb names what it needs, also what no link tells of', () => {
  test.skip(!existsSync(DEB), 'No .deb was built.');
  const field = (name: string) =>
    execFileSync('dpkg-deb', ['--field', DEB, name], { encoding: 'utf8' }).trim();
  expect(field('Version')).toBe(VERSION.replace('-', '~'));
  const needs = field('Depends')
    .split(', ')
    .map((entry) => entry.replace(/(t64)?( .*)?$/, ''));
  expect(needs).toEqual(expect.arrayContaining(['git', 'libnotify4', 'libgtk-3-0', 'libnss3', 'libgbm1']));
});

test("the .deb's launcher opens the window for a user who is not root, in Chromium's sandbox", async ({
  folder,
  desktop,
}) => {
  test.skip(whyNotInstalled() !== '', whyNotInstalled());
  const entry = readFileSync(`/usr/share/applications/${NAME}.desktop`, 'utf8');
  const key = (name: string) => new RegExp(`^${name}=(.*)$`, 'm').exec(entry)![1]!;
  expect(existsSync(`/usr/share/icons/hicolor/scalable/apps/${key('Icon')}.svg`)).toBe(true);
  const where = ['--workspace', createTeam(folder).workspaceFile];
  giveTo(NOBODY, folder);
  const env = { PATH: '/usr/bin:/bin', HOME: folder, DISPLAY: desktop.env.DISPLAY };
  const asNobody = { uid: NOBODY, gid: NOBODY, cwd: folder, env };

  // As where users may not make namespaces: Chromium then starts only if its helper is root's and setuid.
  const app = spawn(key('Exec'), ['--disable-namespace-sandbox', ...where], { ...asNobody, stdio: 'ignore' });
  const ended = once(app, 'exit');
  try {
    await expect.poll(() => spawnSync(NAME, ['status', '--check', ...where], asNobody).status).toBe(0);
    await expect.poll(() => desktop.windowsOf(`${NAME}|${key('StartupWMClass')}`)).toHaveLength(1);
  } finally {
    app.kill();
    await ended;
  }
  expect(await ended).toEqual([0, null]);
});
