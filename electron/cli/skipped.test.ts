import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';

test('what was not read is named by skipped, and counted by each lens and its empty cell', async () => {
  const { repos, start, cli } = createWorkspace(['a']);
  repos.a.commit('Add', {
    'big.py': 'x = 1\n'.repeat(400_000),
    'bad.py': 'def f(:\n',
    'package.json': '{"name": ',
    'App.kt': 'fun main() {}\n',
    'vendor/dep.go': 'package dep\n',
  });
  const { request } = await start();
  const reason = async () =>
    (await request('chain.sync', {})).cells.find(({ name }) => name === 'duplicates')?.reason;
  expect(await reason()).toMatch(/only for what was read\. Read 1 of 4 source files/);

  const [all, ofLens, json, text] = await Promise.all([
    cli('skipped', '--json'),
    cli('skipped', 'version_skew'),
    cli('lens', 'dead_code', '--json'),
    cli('lens', 'dead_code'),
  ]);
  expect(JSON.parse(all.stdout)).toEqual({
    notPublished: [],
    total: 5,
    files: [
      { repo: 'a', path: 'bad.py', state: 'read in part', reason: expect.stringMatching(/syntax/i) },
      { repo: 'a', path: 'package.json', state: 'read in part', reason: expect.stringContaining('JSON') },
      { repo: 'a', path: 'App.kt', state: 'not read', reason: 'in another language (.kt)' },
      { repo: 'a', path: 'big.py', state: 'not read', reason: 'oversized' },
      { repo: 'a', path: 'vendor/dep.go', state: 'left out', reason: 'vendored' },
    ],
  });
  expect(ofLens.stdout.trim().split('\n').slice(1)).toEqual([expect.stringContaining('package.json')]);
  expect(JSON.parse(json.stdout).coverage).toMatchObject([{ repo: 'a', read: 1, total: 4 }]);
  expect(text.stderr).toMatch(
    /Read 1 of 4 source files\..*`nornir-console skipped dead_code` lists the files/,
  );

  // A file that no lens reads refolds no code lens, and changes what it may say all the same.
  repos.a.commit('Add more', { 'More.kt': 'fun more() {}\n' });
  expect(await reason()).toContain('Read 1 of 5 source files');
});

test('skipped does not say "none" of a member that was never published, or cannot be fetched', async () => {
  const { repos, write, start, cli } = createWorkspace(['a', 'moved']);
  write(['a', 'gone', 'moved']);
  const { request } = await start();
  await request('chain.sync', {});
  renameSync(repos.moved.dir, `${repos.moved.dir}-away`);
  await request('members.fetch', { repo: 'moved' });
  expect((await cli('skipped')).stdout).toBe('Not known yet for the latest head of gone, moved.\n');
  expect((await cli('skipped', '--repo', 'a')).stdout).toBe('No file was skipped or read in part.\n');
  expect(await cli('skipped', 'nonsense')).toMatchObject({ status: 2 });
});

test('skipped does not say "none" of a member whose new exclude is not yet in force', async () => {
  const { write, start, cli } = createWorkspace(['a', 'b']);
  const { engine, request } = await start('sync');
  await request('chain.sync', {});
  await engine.stop();
  write(['a', 'b'], 'exclude = ["src/**"]\n');
  expect((await cli('skipped')).stdout).toBe('Not known yet for the latest head of b.\n');
});
