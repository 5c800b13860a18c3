import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam, TEAM_FUNCTIONS } from './team.fixture.ts';
import { button, cellOf } from './window.fixture.ts';

test('under a pause, Repopulate leaves every row readable and stale, and its answer offers Resume', async ({
  folder,
  launch,
}) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const { page } = app;
  const functions = async (): Promise<string[]> => {
    const { rows } = JSON.parse((await app.cli('lens', 'complexity', '--json')).stdout);
    return rows.map((row: { function: string }) => row.function).sort();
  };
  await expectAllCurrent(page);
  await app.cli('pause', 'Swapping a disk');

  await button(page, 'Repopulate').click();
  const answer = page.getByRole('status', { name: 'Repopulate' });
  await expect(answer).toContainText(/accepted.*Paused by/);
  await expect(cellOf(page, 'alpha', 'complexity')).toHaveAccessibleName(/stale, queued/);
  expect(await functions()).toEqual(TEAM_FUNCTIONS.toSorted());
  await button(answer, 'Cancel').click();
  await expect(answer).toContainText('cancelled');
  expect(await functions()).toEqual(TEAM_FUNCTIONS.toSorted());

  expect((await app.cli('repopulate')).stdout).toContain('run: nornir-console resume');
  await button(answer, 'Resume the chain').click();
  await expectAllCurrent(page);
  expect(await functions()).toEqual(TEAM_FUNCTIONS.toSorted());
});
