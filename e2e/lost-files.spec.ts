import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';

test('a window whose control.db is deleted starts a new engine, says why, and keeps its snapshots', async ({
  folder,
  launch,
}) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  await expectAllCurrent(app.page);
  const { id } = await app.request('snapshots.take', {});
  rmSync(join(app.options.dataDir!, 'control.db'));
  await expect
    .poll(() => app.request('desktop.session', {}))
    .toMatchObject({ state: 'connected', serial: 2 });
  await expect(app.page.getByText(/control\.db was deleted or replaced/)).toBeVisible();
  await expectAllCurrent(app.page);
  expect(await app.request('snapshots.list', {})).toMatchObject([{ id }]);
});
