import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '../electron/git/repository.fixture.ts';
import { expect, expectAccessible, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';
import { button, cellOf, openPane, panelOf } from './window.fixture.ts';

test('a member is added, edited and removed, and the rest of the file stays', async ({ folder, launch }) => {
  const { workspaceFile } = createTeam(folder);
  appendFileSync(workspaceFile, '# Polled often, on purpose.\n');
  const written = readFileSync(workspaceFile, 'utf8');
  const gamma = createRepository(join(folder, 'gamma'));
  gamma.commit('Start', { 'a.py': 'def a():\n    pass\n' });
  gamma.git('branch', 'release');
  const app = await launch({ workspaceFile });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  await expectAllCurrent(page);

  await openPane(page, 'Status');
  await button(page, 'Add member').click();
  await app.answerDialog(gamma.dir);
  await button(dialog, 'Choose…').click();
  await dialog.getByLabel('Name').fill('alpha');
  await button(dialog, 'Add').click();
  await expect(dialog.getByRole('alert')).toContainText('alpha');
  await expectAccessible(page);
  expect(readFileSync(workspaceFile, 'utf8')).toBe(written);

  await dialog.getByLabel('Name').clear();
  await button(dialog, 'Add').click();
  await expect(panelOf(page)).toHaveAccessibleName('gamma');
  await expect(panelOf(page)).toContainText(gamma.head().slice(0, 8));

  await button(panelOf(page), 'Edit').click();
  await dialog.getByLabel('Branch').fill('release');
  await button(dialog, 'Save').click();
  await expect(page.getByRole('row', { name: /^gamma/ })).toContainText('release');
  expect(readFileSync(workspaceFile, 'utf8')).toContain('branch = "release"');

  await openPane(page, 'Ledger');
  await expect(cellOf(page, 'gamma', 'complexity')).toHaveAttribute('data-state', 'current');
  await page.getByRole('rowheader', { name: 'gamma' }).click();
  await button(panelOf(page), 'Remove').click();
  await button(dialog, 'Remove').click();
  await expect(page.getByRole('rowheader')).toHaveText(['alpha', 'beta']);
  expect(readFileSync(workspaceFile, 'utf8')).toBe(written);
});

test('an edit keeps the comments, and what a colleague changed while its dialog was open', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha } = createTeam(folder);
  alpha.git('branch', 'release');
  const table = (source: string, branch: string, ...patterns: string[]): string =>
    `[workspace]\nname = "team"\n\n[repos.alpha]\n${source} # moves in May\n${branch}exclude = [\n  "docs/**", # generated\n${patterns.map((pattern) => `  "${pattern}",\n`).join('')}]\n`;
  writeFileSync(workspaceFile, table('path = "alpha"', ''));
  const { page } = await launch({ workspaceFile });
  const dialog = page.getByRole('dialog');
  await expectAllCurrent(page);
  await page.getByRole('rowheader', { name: 'alpha' }).click();
  await button(panelOf(page), 'Edit').click();
  await dialog.getByLabel('Local path').clear();
  await dialog.getByLabel('Git address').fill(alpha.url);
  await dialog.getByLabel('Exclude').fill('docs/**\nmine');
  await dialog.getByLabel('Branch').fill('main');

  const theirs = table('path = "alpha"', 'branch = "release"\n', 'theirs');
  writeFileSync(workspaceFile, theirs);
  await expect(page.getByText('docs/**, theirs')).toBeAttached();
  await button(dialog, 'Save').click();
  await expect(dialog.getByRole('alert')).toContainText('changed its branch to "release"');
  expect(readFileSync(workspaceFile, 'utf8')).toBe(theirs);

  await dialog.getByLabel('Branch').clear();
  await button(dialog, 'Save').click();
  await expect(dialog).toBeHidden();
  expect(readFileSync(workspaceFile, 'utf8')).toBe(
    table(`git = "${alpha.url}"`, 'branch = "release"\n', 'mine', 'theirs'),
  );
});
