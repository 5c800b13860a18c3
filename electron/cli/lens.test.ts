import { renameSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';

afterEach(() => void vi.unstubAllEnvs());

const DEEP = `src/${'deeply/'.repeat(30)}nested.py`;

test('lens puts the figures first, fits the width, and takes --limit, --path and --filter', async () => {
  const { repos, start, cli } = createWorkspace(['a']);
  repos.a.commit('Add', { [DEEP]: 'def f(x):\n    return 1 if x else 2\n', 'tools/b.py': 'def g(): pass\n' });
  await (await start()).request('chain.sync', {});

  vi.stubEnv('COLUMNS', undefined);
  const [piped, limited, under, filtered, mistyped] = await Promise.all([
    cli('lens', 'complexity'),
    cli('lens', 'complexity', '--limit', '1', '--json'),
    cli('lens', 'complexity', '--path', 'tools', '--csv'),
    cli('lens', 'complexity', '--filter', 'ccn>1', '--json'),
    cli('lens', 'complexity', '--filter', 'cnn>1'),
  ]);
  expect(piped.stdout).toMatch(/^ccn +lines +params +repo +path /);
  expect(piped.stdout).toContain(`${DEEP}:1`);
  expect(JSON.parse(limited.stdout)).toMatchObject({ total: 3, notCurrent: [], rows: [{ path: DEEP }] });
  expect(under.stdout.trim().split('\r\n').slice(1)).toEqual([expect.stringMatching(/^a,tools\/b\.py,g,/)]);
  expect(JSON.parse(filtered.stdout)).toMatchObject({ total: 1, rows: [{ path: DEEP }] });
  expect(mistyped.stdout).toBe('No stored row matches.\n');
  expect(mistyped.stderr).toContain('complexity has no column "cnn"');

  vi.stubEnv('COLUMNS', '60');
  const tables = await Promise.all([cli('lens', 'complexity', '--limit', '2'), cli('jobs'), cli('lens')]);
  expect(tables[0].stdout).toMatch(/^ +2 .*….*nested\.py:1[^]*The first 2 of 3 rows\.\n$/m);
  for (const { stdout } of tables) expect(stdout).not.toMatch(/^.{61}/m);
});

test('lens names the members that are not current, in JSON and in text', async () => {
  const { repos, start, cli } = createWorkspace(['a', 'b', 'c']);
  const { request } = await start();
  await request('chain.sync', {});
  await request('jera.pause', { reason: '' });
  repos.a.commit('Add', { 'b.py': 'def g(): pass\n' });
  renameSync(repos.b.dir, `${repos.b.dir}-moved`);
  await request('members.fetch', {});

  const [json, text] = await Promise.all([cli('lens', 'complexity', '--json'), cli('lens', 'complexity')]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    total: 3,
    notCurrent: [
      { repo: 'a', state: 'stale', since: expect.any(String) },
      { repo: 'b', state: 'unknown', reason: expect.stringContaining('does not exist') },
    ],
  });
  expect(text.stdout).toMatch(/\nNot current: a \(stale\), b \(unknown\)\.\n$/);
});
