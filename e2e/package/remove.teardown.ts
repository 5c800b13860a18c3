import { execFileSync, spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { INSTALLED, NAME, whyNotInstalled } from './artifacts.fixture.ts';
import { removeDeb } from './set-up.fixture.ts';

const dpkg = (action: string) => execFileSync('dpkg', [action, NAME], { encoding: 'utf8' });

test("use has changed none of the .deb's files, and removing it leaves none", () => {
  test.skip(whyNotInstalled() !== '', whyNotInstalled());
  // Slim images tell dpkg to leave documentation out.
  expect(dpkg('--verify').replace(/^missing .*\/usr\/share\/doc\/.*\n/gm, '')).toBe('');
  const own = dpkg('--listfiles')
    .split('\n')
    .filter((path) => path.includes(NAME));
  expect(own).toContain(INSTALLED);
  removeDeb();
  expect(own.filter((path) => lstatSync(path, { throwIfNoEntry: false }))).toEqual([]);
  expect(spawnSync('dpkg-query', ['--status', NAME]).status).toBe(1);
});
