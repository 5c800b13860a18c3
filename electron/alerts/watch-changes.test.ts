import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Alert } from '../../shared/contract/alerts.ts';
import { toIso } from '../../shared/time.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { listen } from './alerts.fixture.ts';

const unused = (name: string) => ({ [`${name}.py`]: `def _${name}():\n    return 1\n` });
const requiring = (zod: string) => ({ 'package.json': JSON.stringify({ dependencies: { zod } }) });
const hook = (url: string, more: string) => `[[alerts.webhooks]]\nurl = "${url}"\n${more}\n`;

test('each pushed change raises one alert, through a kill, a Repopulate, a force-push and its return', async () => {
  const [receiver, byRule] = await Promise.all([listen(), listen()]);
  const { repos, dataDir, serve, start, cli } = createWorkspace(
    ['a'],
    hook(receiver.url, 'findings = true') + hook(byRule.url, 'findings = ["dependency_downgrade"]'),
  );
  const repo = repos.a;
  const past = repo.commit('In the past', { ...unused('old'), ...requiring('^4.0.0') });
  const told = () => receiver.posts.map(({ json }) => json.data.change.commit as string);

  const server = await serve();
  await cli('changes');
  const first = repo.commit('First', unused('first'));
  repo.commit('Clean', { 'README.md': 'Nothing to find\n' });
  repo.commit('Allowed\n\nNornir-Allow: dead_function for later', unused('allowed'));
  await cli('fetch');
  await expect
    .poll(
      async () =>
        (JSON.parse((await cli('alerts', '--json')).stdout) as Alert[])[0]?.deliveries.at(-1)?.state,
    )
    .toBe('done');
  server.child.kill('SIGKILL');
  await server.ended;

  const second = repo.commit('While no engine ran', unused('second'));
  let { engine, request } = await start();
  const sync = () => request('chain.sync', {});
  const titles = async () => (await request('alerts.list', {})).map(({ title }) => title.split(' ')[0]);
  await receiver.received(2);
  await request('repopulate.start', {});
  repo.git('reset', '--hard', past);
  await sync();
  await expect.poll(titles).toEqual(['Withdrawn:', 'Withdrawn:']);
  repo.git('reset', '--hard', second);
  await sync();
  await expect.poll(titles).toEqual(['1', '1']);
  expect(await request('alerts.list', { only: 'firing' })).toEqual([]);

  // All so far is filled in again.
  await engine.stop();
  rmSync(join(dataDir, 'warehouse.db'));
  ({ engine, request } = await start());
  await sync();
  await request('changes.workOut', {});
  const flood = Array.from({ length: 210 }, (_, n) => `def _f${n}(): pass\n`).join('');
  const third = repo.commit('After the loss', { 'flood.py': flood, ...requiring('^3.0.0') });
  await sync();
  await Promise.all([receiver.received(3), byRule.received(1)]);
  await engine.stop();
  expect(told()).toEqual([first, second, third]);
  expect(byRule.posts.map(({ json }) => json.data.findings)).toMatchObject([[{ path: 'package.json' }]]);
});

test('a digest and a hand-over tell of what was pushed in their period, however old its commit is', async () => {
  const [digests, pager] = await Promise.all([listen(), listen()]);
  const { repos, write, start } = createWorkspace(['a']);
  const { request } = await start();
  await request('chain.sync', {});
  await request('changes.workOut', {});
  const yearly = hook(pager.url, 'findings_digest = "0 0 1 1 *"');
  write(['a'], hook(digests.url, 'findings_digest = "* * * * * *"') + yearly);
  await expect
    .poll(() => request('schedule.list', {}))
    .toContainEqual(expect.objectContaining({ kind: 'findings_digest', state: 'done' }));

  const from = toIso(Date.now());
  repos.a.commit('Add [two](x)\n\nGenerated-by: Some Agent', { ...unused('kept'), ...unused('gone') });
  repos.a.commit('Remove one', { 'gone.py': null });
  await request('chain.sync', {});
  const sum = (key: string) =>
    digests.posts.reduce((total, { json }) => total + Number(json.data.digest[key]), 0);
  await expect.poll(() => sum('changes')).toBe(2);
  await expect
    .poll(
      async () =>
        (await request('schedule.list', {})).find(({ state }) => state === 'done')?.attempts[0]?.outcome,
    )
    .toMatch(/^Nothing was pushed/);
  expect([sum('changes'), sum('introduced'), sum('fixed'), pager.posts.length]).toEqual([2, 2, 1, 0]);
  expect(digests.posts.flatMap(({ json }) => json.data.findings)).toContainEqual(
    expect.objectContaining({ path: 'kept.py' }),
  );

  const { entries } = await request('history.handover', { from, to: toIso(Date.now()) });
  expect(entries.filter(({ kind }) => /^(finding|change|alert)/.test(kind))).toMatchObject([
    {
      kind: 'finding.introduced',
      text: expect.stringMatching(/^Dead function introduced in \w+ of a, by an agent$/),
    },
    { kind: 'finding.introduced', detail: expect.stringContaining('Add [two](x)') },
    { kind: 'finding.fixed', detail: expect.stringMatching(/^gone\.py:1: /) },
    { text: 'In all: 2 changes, 1 by an agent; 2 findings introduced, 1 fixed', detail: null },
  ]);
});
