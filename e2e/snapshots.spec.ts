import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessibleInBothThemes, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';

test('an incident is exported by keyboard, compared, and found again in the history', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const app = await launch({ workspaceFile });
  const { page } = app;
  const { keyboard } = page;
  await expectAllCurrent(page);

  await test.step('a save that fails says why, and the next keeps the same snapshot', async () => {
    renameSync(alpha.dir, `${alpha.dir}-away`);
    await app.request('members.fetch', { repo: 'alpha' });
    await page.getByRole('button', { name: 'Export' }).press('Enter');
    const dialog = page.getByRole('dialog', { name: 'Export the ledger' });
    await expect(dialog.getByRole('radio', { name: 'JSON' })).toBeFocused();
    await keyboard.press('ArrowUp');
    await keyboard.press('Tab');
    await keyboard.type('alpha is <b>gone</b>');
    await app.answerDialog(join(folder, 'absent', 'incident.html'));
    await keyboard.press('Enter');
    await expect(dialog.getByRole('alert')).toContainText('its folder does not exist');
    await expectAccessibleInBothThemes(app);
    await app.answerDialog(join(folder, 'incident.html'));
    await keyboard.press('Enter');
    await expect(dialog).toBeHidden();
    expect(readFileSync(join(folder, 'incident.html'), 'utf8')).toContain('1 member has an error');
    expect(await app.request('snapshots.list', {})).toHaveLength(1);
  });

  const during = await app.request('snapshots.get', { id: 1 });
  renameSync(`${alpha.dir}-away`, alpha.dir);
  alpha.commit('Mend', { 'src/new.rs': 'pub fn mended() {}\n' });
  await app.request('chain.sync', {});

  await test.step('before and after are compared', async () => {
    await app.navigate({ pane: 'snapshots' });
    await page.getByRole('button', { name: 'Take snapshot' }).click();
    await expect(page.getByRole('gridcell', { name: '#2' })).toBeVisible();
    await expectAccessibleInBothThemes(app);
    await page.getByRole('gridcell', { name: 'alpha is <b>gone</b>' }).click();
    await expect(page.getByRole('gridcell', { name: 'hotspots of alpha: current' })).toBeVisible();
    await page.getByRole('combobox', { name: 'Compare' }).selectOption('2');
    const rows = page.getByRole('grid', { name: 'Differences' }).getByRole('row');
    await expect(rows.nth(1)).toContainText(/fresher.*alpha.*error.*ok/);
    await expect(rows.filter({ hasText: 'beta' })).toHaveCount(0);
    await expectAccessibleInBothThemes(app);
  });

  await test.step('the same instant is rebuilt, in the window and by the command', async () => {
    await page.getByRole('button', { name: 'All snapshots' }).click();
    await page.getByRole('searchbox', { name: 'The ledger as it stood at' }).fill(during.takenAt);
    await keyboard.press('Enter');
    await expect(page.getByRole('group', { name: 'Summary' })).toContainText('1 member has an error');
    await expectAccessibleInBothThemes(app);
    expect(JSON.parse((await app.cli('export', '--at', during.takenAt)).stdout)).toEqual(during.ledger);
  });

  await test.step('the push to alpha has its lag, and its first build none', async () => {
    await app.navigate({ pane: 'lag' });
    const row = page.getByRole('grid', { name: 'Lag by member' }).getByRole('row', { name: 'alpha' });
    await expect(row.getByRole('gridcell')).toContainText(['alpha', 'Caught up', /^1$/]);
    await expectAccessibleInBothThemes(app);
  });

  await test.step('a bar of the timeline leads to its job', async () => {
    await app.navigate({ pane: 'jera' });
    await page.getByRole('radio', { name: 'Timeline' }).click();
    const tracks = page.getByRole('application', { name: 'Jobs and holds over time' });
    const [republish] = await app.request('jobs.list', { kind: 'workspace_republish', limit: 1 });
    await expect(async () => {
      const box = (await tracks.boundingBox())!;
      const x = box.width * (1 - (Date.now() - Date.parse(republish!.endedAt!)) / 600_000);
      await tracks.hover({ position: { x, y: (box.height * 1.9) / 7 } });
      await expect(page.getByRole('tooltip')).toContainText(`Republish #${republish!.id}`, { timeout: 1000 });
    }).toPass();
    await page.mouse.down();
    await page.mouse.up();
    await expect(page.getByRole('complementary', { name: `#${republish!.id}` })).toBeVisible();
    await expectAccessibleInBothThemes(app);
  });
});
