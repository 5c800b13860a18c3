import { expect, test } from 'vitest';
import { listen } from '../alerts/alerts.fixture.ts';
import { factsOf } from '../builds/builds.fixture.ts';
import { sendFacts } from '../builds/transfer-facts.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';

test('a build past the budget is a finding of its change, with one alert, until a later one is back within it', async () => {
  const receiver = await listen();
  const hook = `[[alerts.webhooks]]\nurl = "${receiver.url}"\nfindings = ["binary_growth"]\n`;
  const { repos, write, start } = createWorkspace(['a'], hook);
  const past = repos.a.commit('In the past');
  repos.a.commit('Within');
  const engine = await start();
  const { request } = engine;
  const record = async (fileBytes: number, commit = 'HEAD') => {
    await sendFacts(engine, factsOf([{ name: 'app::show', bytes: fileBytes - 64 }]), {
      repo: 'a',
      name: 'app',
      commit,
    });
    await request('changes.workOut', {});
  };
  const open = async () => (await request('findings.list', { rule: 'binary_growth' })).findings;
  await record(500, 'HEAD~2');
  await record(1000, past);
  await record(1050);
  const grown = repos.a.commit('Grow');
  await record(1200);

  const [finding, ...older] = await open();
  expect(finding).toMatchObject({
    message: expect.stringMatching(/^app is 1\.20 kB: \+150 B \(\+14\.3%\) since \w+, and the budget is 5%$/),
    introducedIn: { commit: grown },
    builds: { id: 4, against: 3 },
  });
  expect(older).toMatchObject([{ introducedIn: { commit: past } }]);
  await receiver.received(1);

  const shrunk = repos.a.commit('Shrink');
  await record(1100);
  expect(await open()).toEqual(older);
  expect((await request('changes.list', { rule: 'binary_growth' })).changes).toMatchObject([
    { commit: shrunk, fixed: [{ id: finding!.id }] },
    { commit: grown, introduced: [{ id: finding!.id }], counts: { introduced: 1 } },
    { commit: past },
  ]);
  expect(await request('changes.summary', { withFindings: true })).toMatchObject({
    changes: 3,
    introduced: 2,
    fixed: 1,
  });
  expect(await request('changes.summary', { rule: 'import_cycle' })).toMatchObject({ changes: 0 });

  await request('findings.accept', { id: older[0]!.id, reason: 'A new parser' });
  expect(await open()).toMatchObject([{ accepted: true }]);
  write(['a'], `${hook}[findings.binary_growth]\nmax_growth = "500B"\n`);
  expect(await request('findings.list', {})).toMatchObject({ findings: [], progress: [{ isCurrent: true }] });
  await engine.engine.stop();
  expect(receiver.posts.map(({ json }) => json.data.why)).toEqual([
    expect.stringContaining('+150 B is app::show'),
  ]);
});

test('a force-push that takes away the fix opens the finding again, and so does one that brings the growth back', async () => {
  const { repos, start } = createWorkspace(['a']);
  const { request } = await start();
  const record = (bytes: number) =>
    sendFacts({ request }, factsOf([{ name: 'app::show', bytes }]), { repo: 'a', name: 'app' });
  const open = async () => {
    await request('chain.sync', {});
    return (await request('findings.list', { rule: 'binary_growth' })).findings.map(
      ({ builds }) => builds?.id,
    );
  };
  await record(1000);
  const grown = repos.a.commit('Grow');
  await record(2000);
  repos.a.commit('Shrink');
  await record(1000);
  expect(await open()).toEqual([]);
  repos.a.git('reset', '--hard', grown);
  expect(await open()).toEqual([2]);

  repos.a.git('reset', '--hard', 'HEAD^');
  repos.a.commit('Instead');
  await record(1000);
  expect(await open()).toEqual([]);
  repos.a.git('reset', '--hard', grown);
  expect(await record(2000)).toMatchObject({ isNew: false });
  expect(await open()).toEqual([2]);
});
