import { join } from 'node:path';
import { createRepository } from '../electron/git/repository.fixture.ts';
import {
  expect,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { button, openPane, panelOf } from './window.fixture.ts';

const SUBJECT = 'Route <b>everything</b> @here';
const START = 'def start():\n    return route(1, 2)\n\n\n';
const SIMPLE = `${START}def route(a, b):\n    return a\n`;
const branch = (n: number): string =>
  `    if a > ${n}:\n        for c in range(b):\n            if c ${['<', '>', '==', '!='][n % 4]} a:\n                b = step${n}(${'b, '.repeat(n)}c)\n`;
const TANGLED = `${START}def route(a, b):\n${[0, 1, 2, 3, 4, 5, 6].map(branch).join('')}    return b\n`;

test('a push leads to its finding and its line, and an acceptance survives a restart', async ({
  folder,
  launch,
}) => {
  const now = (): string => new Date().toISOString();
  const alpha = createRepository(join(folder, 'alpha'));
  alpha.git('remote', 'add', 'origin', 'https://bot:s3cret@git.example.org/team/alpha.git');
  const start = alpha.commit('Start', { 'src/app.py': SIMPLE }, { date: now() });
  const app = await launch({ workspaceFile: writeWorkspace(folder, [alpha.dir]) });
  const rowOf = (text: string) => app.page.getByRole('row').filter({ hasText: text });
  const news = () => app.page.getByRole('group', { name: 'New since you last looked' });
  const card = () => panelOf(app.page).getByRole('group', { name: /^Finding: route has complexity/ });
  await expectAllCurrent(app.page);
  await expect(rowOf('Start')).toContainText('none');
  await expect(news()).toBeHidden();

  const trailer = 'Co-authored-by: Claude <noreply@anthropic.com>';
  const commit = alpha.commit(`${SUBJECT}\n\n${trailer}`, { 'src/app.py': TANGLED }, { date: now() });

  await test.step('the Ledger tells of the push', async () => {
    await expect(rowOf(SUBJECT)).toContainText(/1 new.*Complex function.*with agent/);
    await expect(news()).toContainText('1 change, 1 by an agent; 1 finding introduced, 0 fixed');
    await expect(app.page.getByRole('link', { name: '1 open finding', exact: true })).toBeVisible();
    await expectAccessibleInBothThemes(app);
    await button(news(), 'Mark as seen').click();
    await expect(news()).toBeHidden();
  });

  await test.step('the change shows the finding under its line', async () => {
    await rowOf(SUBJECT).click();
    await expect(card().locator('xpath=preceding-sibling::*[1]')).toContainText('def route(a, b):');
    await expectAccessibleInBothThemes(app);
    await button(card(), 'Coderoom').click();
    await expect(
      app.page.getByRole('main', { name: 'Coderoom' }).locator('[aria-current]', { hasText: 'def route' }),
    ).toBeVisible();
    await app.page.keyboard.press('Alt+ArrowLeft');
  });

  await test.step('it is copied, and opened on the forge and in the editor', async () => {
    const { page } = app;
    await button(card(), 'Copy as Markdown').click();
    await expect.poll(() => app.inMain(({ clipboard }) => clipboard.readText())).toContain(`\`${SUBJECT}\``);

    await button(card(), 'git.example.org').click();
    await page.getByRole('combobox', { name: 'Forge' }).selectOption('Forgejo');
    await button(page, 'Open').click();
    await expect(button(card(), 'Forgejo')).toBeVisible();
    await expect(page.getByRole('dialog')).toBeHidden();

    await page.keyboard.press('e');
    await expect(page.getByLabel('Checkout')).toHaveValue(alpha.dir);
    await page.getByRole('combobox', { name: 'Editor' }).selectOption('Zed');
    await button(page, 'Open').click();
    await expect(page.getByRole('dialog')).toContainText('Is Zed installed?');
    await expectAccessibleInBothThemes(app);
    await page.getByRole('combobox', { name: 'Editor' }).selectOption('Visual Studio Code');
    await button(page, 'Open').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    expect(await app.opened()).toEqual([
      `https://git.example.org/team/alpha/src/commit/${commit}/src/app.py?display=source#L5`,
      expect.stringMatching(/^vscode:\/\/file\/.*\/alpha\/src\/app\.py:5$/),
    ]);
    const outside = { repo: 'alpha', at: { path: '../nornir-workspace.toml', line: 1 } };
    await expect(app.request('desktop.openInEditor', outside)).rejects.toThrow('inside the repository');
  });

  await test.step('it is accepted by keyboard, and still is after a crash', async () => {
    await app.page.keyboard.press('a');
    await app.page.keyboard.type('A rewrite comes next');
    await app.page.getByRole('radio', { name: 'Until a date' }).click();
    await expectAccessibleInBothThemes(app);
    await app.page.getByLabel('Reason').press('Enter');
    await expect(card()).toContainText(/Accepted by .*, until .*: A rewrite comes next/);

    await app.kill();
    await app.relaunch();
    await openPane(app.page, 'Changes');
    await expect(rowOf(SUBJECT)).toContainText('1 accepted');
    await expect(news()).toBeHidden();
    await app.page.getByRole('radio', { name: 'Open findings' }).click();
    await rowOf('route has complexity').click();
    await expect(card()).toContainText('A rewrite comes next');
    await expect(panelOf(app.page).locator('[aria-current]', { hasText: 'def route' })).toBeVisible();
    await expectAccessibleInBothThemes(app);
    await button(card(), 'Reopen').click();
    await expect(app.page.getByText('1 open finding', { exact: true })).toBeVisible();
  });

  await test.step('a step of the trend leads to its change', async () => {
    await app.page.getByRole('radio', { name: 'Trends' }).click();
    await app.page.getByRole('button', { name: /^Complex functions/ }).click();
    await expect(rowOf(SUBJECT)).toContainText('+1');
    await expectAccessibleInBothThemes(app);
    const dot = (await app.page.locator('[aria-label^="Complex functions over time"] circle').boundingBox())!;
    const [x, y] = [dot.x + dot.width / 2, dot.y + dot.height / 2];
    await app.page.mouse.move(x, y);
    await expect(app.page.getByText('Click for the change')).toBeVisible();
    await app.page.mouse.click(x, y);
    await expect(card()).toBeVisible();
  });

  await test.step('a range of commits, a fix, and a force-push', async () => {
    const summary = app.page.getByRole('status', { name: 'Summary' });
    alpha.commit('Untangle', { 'src/app.py': SIMPLE }, { date: now() });
    await openPane(app.page, 'Changes');
    await expect(rowOf('Untangle')).toContainText('1 fixed');
    await app.navigate({ pane: 'changes', repo: 'alpha', afterCommit: start, upToCommit: commit });
    await expect(summary).toHaveText(/: 1 change, 1 by an agent; 1 finding introduced, 0 fixed$/);

    alpha.git('reset', '--hard', commit);
    await openPane(app.page, 'Changes');
    await expect(rowOf('Untangle')).toContainText('withdrawn');
    await rowOf('Untangle').click();
    await expect(panelOf(app.page)).toContainText('force-pushed away');
  });

  await test.step('what is new is known only so far while a push waits behind a pause', async () => {
    await expect(news()).not.toContainText('so far');
    await app.request('jera.pause', { reason: 'Holding a push back' });
    alpha.commit('Wait', { 'src/app.py': SIMPLE }, { date: now() });
    await expect(news()).toContainText('so far');
  });
});
