import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '../electron/git/repository.fixture.ts';
import { LENSES } from '../electron/lenses/counts.fixture.ts';
import {
  expect,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { serveSlowly } from './slow-git-server.fixture.ts';
import { cellOf, healthOf, openPane } from './window.fixture.ts';

const TARGET_LAG_MS = 3000;

test('a push counts from the moment that it is seen, however long its fetch takes', async ({
  folder,
  launch,
}) => {
  const [far, near] = [createRepository(join(folder, 'far')), createRepository(join(folder, 'near'))];
  for (const repo of [far, near]) repo.commit('Start', { 'a.py': 'def start(): pass\n' });
  using server = await serveSlowly(far.dir);
  const workspaceFile = writeWorkspace(folder, [near.dir], '[console]\npoll = "1s"\ntarget_lag = "3s"');
  appendFileSync(workspaceFile, `[repos.far]\ngit = "${server.url}"\n`);
  const app = await launch({ workspaceFile });
  const { page } = app;
  await expectAllCurrent(page);
  expect((await app.request('history.lag', { period: 'hour' })).overall, 'first builds').toBeNull();

  server.hold();
  const head = far.commit('More', { 'b.py': 'def more(): pass\n' });
  await expect(cellOf(page, 'far', 'complexity')).toHaveAccessibleName(/stale/);
  await expect(healthOf(page)).toContainText(
    new RegExp(String.raw`1 of 2 members current.*0 of ${LENSES}.*Fetching far`),
  );
  await expect
    .poll(() => app.request('alerts.list', {}))
    .toContainEqual(
      expect.objectContaining({
        repo: 'far',
        resolvedAt: null,
        why: expect.stringContaining(head.slice(0, 8)),
      }),
    );
  expect(await app.cli('status', '--check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('has not been fetched yet'),
  });
  await openPane(page, 'Lag');
  const row = page.getByRole('grid', { name: 'Lag by member' }).getByRole('row', { name: 'far' });
  await expect(row).toContainText('waiting for');
  await expectAccessibleInBothThemes(app);

  server.release();
  await expectAllCurrent(page);
  await expect(row.getByRole('gridcell')).toContainText([
    'far',
    'Caught up',
    /ago|now/,
    ...Array(5).fill(/\d m?s/),
  ]);
  const { overall, lastPushes } = await app.request('history.lag', { period: 'hour' });
  expect([overall, lastPushes]).toMatchObject([{ episodes: 1, overTarget: 1 }, [{ repo: 'far', head }]]);
  expect(lastPushes![0]!.fetchMs).toBeGreaterThan(TARGET_LAG_MS);
});
