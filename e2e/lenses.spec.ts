import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { startDemo } from '../electron/demo/demo.ts';
import { createRepository } from '../electron/git/repository.fixture.ts';
import { titleOf } from '../renderer/lenses/wording.ts';
import { systemClock } from '../shared/clock.ts';
import {
  expect,
  expectAccessible,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { rowsOf, selectedLine } from './window.fixture.ts';

/** A lens that is added has a table, and needs no picture. */
const PICTURED = [
  'change_risk',
  'hotspots',
  'change_coupling',
  'ownership',
  'code_age',
  'churn',
  'complexity',
  'duplicates',
  'import_cycles',
  'dead_code',
  'test_gaps',
  'version_skew',
  'generic_cost',
];

const pick = (page: Page, title: string): Promise<void> =>
  page.getByRole('navigation', { name: 'Lenses and feeds' }).getByRole('button', { name: title }).click();

test('every lens of the demo shows rows and a picture, and a row leads into the Coderoom', async ({
  folder,
  launch,
}) => {
  // On a fixed day and without its further commits, so that every run reads the same rows and files.
  const demo = await startDemo(join(folder, 'demo'), {
    ...systemClock,
    now: () => Date.UTC(2025, 5, 12, 12),
  });
  await demo.stop();
  const app = await launch({ workspaceFile: demo.workspaceFile, dataDir: demo.dataDir });
  const { page } = app;
  await expectAllCurrent(page);
  const folds = await app.request('lenses.list', {});
  expect(folds.map(({ name }) => name)).toEqual(expect.arrayContaining(PICTURED));

  for (const [index, fold] of folds.entries()) {
    await test.step(fold.name, async () => {
      const title = titleOf(fold.name);
      await app.setTheme(index % 2 === 0 ? 'light' : 'dark');
      await app.navigate({ pane: 'lenses' });
      await pick(page, title);
      await expect(page.getByText(fold.howToRead)).toBeVisible();
      await expect(page.getByText('Estimate', { exact: true })).toHaveCount(Number(fold.estimate));
      await expect(rowsOf(page, title).first()).toBeVisible();
      if (PICTURED.includes(fold.name))
        await expect(page.locator('figure').locator('[data-tip], svg rect').first()).toBeAttached();
      await expectAccessible(page);
      if (fold.name === 'churn') {
        await page.locator('figure svg rect').first().hover();
        await expect(page.locator('figure').getByText(/Added: [\d,]+ lines?/)).toBeVisible();
      }

      const { rows } = await app.request('lenses.rows', { name: fold.name, limit: 10_000 });
      for (const [repo, ofMember] of Map.groupBy(rows, (row) => String(row.repo))) {
        const own = await app.request('lenses.rows', { name: fold.name, repo, limit: ofMember.length });
        expect(ofMember, 'the ranking across members keeps the order of each').toEqual(own.rows);
      }

      const [first] = rows;
      await page.getByRole('grid', { name: title }).press('Enter');
      if (fold.name === 'churn') {
        await expect(page.getByRole('button', { name: /Remove the filter Week of/ })).toBeVisible();
        await expect(rowsOf(page, 'Change risk')).toHaveCount(Number(first!.commits) - Number(first!.merges));
      } else if (fold.name === 'change_risk') {
        await page
          .getByRole('complementary', { name: /^Commit/ })
          .getByRole('link')
          .first()
          .click();
        await expect(page.getByRole('region', { name: /^Source of/ })).toBeVisible();
      } else {
        const source = page.getByRole('region', {
          name: `Source of ${String(first!.path ?? first!.path_a)}`,
        });
        await expect(source).toBeVisible();
        if (typeof first!.line === 'number') await expect(source.locator('[aria-current]')).toBeInViewport();
      }
    });
  }
});

const MARKUP = '<img src=x onerror=alert(1)>';
const branchy = (name: string, branches: number): string =>
  `def ${name}(x):\n${'    if x:\n        helper()\n'.repeat(branches)}    return "${MARKUP}"\n`;

test('a lens is sorted, filtered and exported whole, and keeps its rows while the Coderoom moves on', async ({
  folder,
  launch,
}) => {
  const repository = createRepository(join(folder, 'app'));
  const many = Array.from({ length: 700 }, (_, index) => `def plain_${index}():\n    pass\n`).join('');
  repository.commit('Start', {
    'rules.py': `from lib import helper\n${many}${branchy('decide', 12)}`,
    'lib.py': 'def helper():\n    pass\n',
    'logo.png': new Uint8Array([1, 0, 2]),
  });
  const app = await launch({ workspaceFile: writeWorkspace(folder, [repository.dir]) });
  const { page } = app;
  const rows = rowsOf(page, 'Complexity');
  await expectAllCurrent(page);

  await test.step('an empty lens says why', async () => {
    await app.navigate({ pane: 'lenses', name: 'generic_cost' });
    // Once in place of the table, and once in the line under it.
    await expect(page.getByText('Left out: 2 in a language to which it does not apply.')).toHaveCount(2);
    await page.getByRole('button', { name: 'Show the files' }).click();
    const unread = rowsOf(page, 'Files that were not read in full');
    await expect(unread).toHaveText([/lib\.py.*left out/, /rules\.py.*left out/]);
    await expectAccessible(page);
    await page.keyboard.press('Escape');
  });

  await test.step('the table pages, sorts and filters, and the export holds every row', async () => {
    await pick(page, 'Complexity');
    await expect(rows.first()).toContainText('decide');
    await page.getByRole('grid').press('End');
    await expect(rows.last()).toContainText('plain_699');
    await page.getByRole('button', { name: 'Function', exact: true }).click();
    await expect(rows.nth(1)).toContainText('helper');

    await app.answerDialog(join(folder, 'rows.csv'));
    await page.getByRole('button', { name: 'Export CSV' }).click();
    await expect(page.getByText(/^Saved .*rows\.csv/)).toBeVisible();
    expect(readFileSync(join(folder, 'rows.csv'), 'utf8').trim().split('\r\n')).toHaveLength(1 + 702);

    await page.getByRole('searchbox').fill('%');
    await expect(page.getByText('No row matches')).toBeVisible();
    await page.getByRole('searchbox').fill('DECIDE');
    await expect(rows).toHaveCount(1);
    // The picture asks after the table has its rows, and the next step counts requests.
    await expect(page.getByRole('figure').getByRole('button', { name: 'rules.py' })).toBeVisible();
  });

  await test.step('a stale lens keeps its rows, and asks for none', async () => {
    await app.request('jera.pause', { reason: 'Holding the lenses back' });
    // Coverage is of the published head, and so does follow the push.
    const asked = async (): Promise<number> =>
      (await app.requests()).filter((method) => /^lenses\.(?!coverage)/.test(method)).length;
    const before = await asked();
    repository.commit('Add a rule', { 'new.py': `from lib import helper\n${branchy('newcomer', 1)}` });
    await expect(page.getByText(/app is stale\. These are its last rows/)).toBeVisible();
    await expect(rows).toHaveCount(1);
    expect(await asked()).toBe(before);
  });

  await test.step('the Coderoom shows the line, and callers that no lens knows yet', async () => {
    await rows.first().click();
    const line = selectedLine(page);
    await expect(line).toContainText('def decide(x):');
    await expect(line).toBeInViewport();
    await page.getByRole('link', { name: 'helper' }).click();
    await page.getByRole('link', { name: 'newcomer' }).click();
    await expect(page.locator('[data-token=string]')).toHaveText(`"${MARKUP}"`);
    await expectAccessibleInBothThemes(app);
  });

  await test.step('the tree and the search work by keyboard', async () => {
    const tree = page.getByRole('tree', { name: 'Files' });
    await expect(tree.locator('[data-cursor]')).toHaveText('new.py');
    await tree.press('ArrowUp');
    await tree.press('Enter');
    await expect(page.getByText('It is binary')).toBeVisible();

    await page.keyboard.press('/');
    await page.keyboard.insertText('lib.py:2');
    await page.getByRole('option', { name: /lib\.py/ }).click();
    await expect(
      page.getByRole('region', { name: 'Source of lib.py' }).locator('[aria-current]'),
    ).toContainText('pass');

    await page.getByRole('searchbox').fill('decid');
    await expect(page.getByRole('option', { name: /decide/ })).toBeVisible();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await page.getByRole('radio', { name: 'Lenses' }).press('Enter');
    await expect(page.getByRole('group', { name: 'What the lenses say' })).toContainText('CCN 13');
    await expectAccessible(page);
  });
});
