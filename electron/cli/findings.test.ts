import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { branchy } from '../findings/code.fixture.ts';

const requiring = (range: string) => ({ 'package.json': JSON.stringify({ dependencies: { pino: range } }) });

test('findings does not say "none" while version_skew lacks the push of another member', async () => {
  const { repos, cli } = createWorkspace(['a', 'b']);
  for (const repo of [repos.a, repos.b]) repo.commit('Require', requiring('^9.0.0'));
  const findings = async (...args: string[]) => (await cli('findings', '--repo', 'a', ...args)).stdout;
  await cli('sync');
  expect(await findings()).toMatch(/^No open finding matches/);

  repos.b.commit('Lead', requiring('^10.0.0'));
  await cli('fetch');
  expect(await findings()).toMatch(/^Not known yet .* The lens version_skew is not current/);
  expect(await findings('--rule', 'dead_function')).toMatch(/^No open finding matches/);

  await cli('sync');
  expect(JSON.parse(await findings('--json'))).toMatchObject({
    findings: [{ rule: 'version_skew' }],
    progress: [{ isCurrent: true }],
  });
});

test('nor of a rule that is turned off', async () => {
  const { start } = createWorkspace(['a'], '[findings.import_cycle]\nenabled = false\n');
  const { request } = await start();
  await request('chain.sync', {});
  await request('changes.workOut', {});
  for (const query of ['findings.list', 'changes.list', 'changes.summary'] as const) {
    expect((await request(query, {})).progress, query).toMatchObject([{ isCurrent: true }]);
    expect((await request(query, { rule: 'import_cycle' })).progress, query).toMatchObject([
      { isCurrent: false, problem: expect.stringContaining('turned off') },
    ]);
  }
});

test('changes says where its list ends, and --since seeks a match further back than --limit', async () => {
  const { repos, cli } = createWorkspace(['a'], '[changes]\nfill_commits = 1');
  repos.a.commit('Add a parser', { 'src/a.ts': branchy('parse', 20) });
  repos.a.commit('Nothing');
  await cli('sync');
  const changes = async (...args: string[]) =>
    (await cli('changes', '--rule', 'complex_function', '--limit', '1', ...args)).stdout;
  expect(await changes()).toMatch(/^No listed change matches.\nOlder changes of a are not listed/);
  expect(await changes('--since', '2000-01-01T00:00:00Z')).toContain('Add a parser');
});
