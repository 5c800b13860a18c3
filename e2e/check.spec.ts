import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { BULK, branchy } from '../electron/findings/code.fixture.ts';
import { createRepository, temporaryFolder } from '../electron/git/repository.fixture.ts';

const COMMAND = join(import.meta.dirname, '../scripts/nornir-console.js');

test('the built check, which is a bundle of its own, finds its second thread, its grammars and its parsers of manifests', () => {
  const repo = createRepository();
  const requiring = (version: string) => `[package]\nname = "a"\n[dependencies]\nbytes = "${version}"\n`;
  repo.commit('Begin', { 'Cargo.toml': requiring('1.5'), 'src/route.ts': branchy('route', 9) });
  const env = { ...process.env, NORNIR_CACHE: temporaryFolder() };
  const check = (...args: string[]) =>
    spawnSync(process.execPath, [COMMAND, 'check', ...args], { cwd: repo.dir, env, encoding: 'utf8' });
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining('Nothing to check') });

  repo.write({
    'Cargo.toml': requiring('1.4'),
    'src/bulk.ts': BULK,
    'src/route.ts': branchy('route', 31),
    'vite.config.ts': 'export default { resolve: { alias: { "@": "/src" } } };\n',
    'pnpm-workspace.yaml': 'packages: [a]\n',
  });
  const { status, stdout } = check('--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { introduced: [{ rule: 'dependency_downgrade' }, { rule: 'complex_function' }], unread: [] },
  ]);
  expect(check('--base', 'nowhere')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('names no commit'),
  });
});
