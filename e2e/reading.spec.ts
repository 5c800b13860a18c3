import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { createRepository } from '../electron/git/repository.fixture.ts';
import {
  expect,
  expectAccessible,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { rowsOf, selectedLine } from './window.fixture.ts';

const branchy = (name: string, branches: number): string =>
  `def ${name}(x):\n${Array.from({ length: branches }, (_, at) => `    if x == ${at}:\n        return "${name}"\n`).join('')}    pass\n`;

/**
 * Types over a field's text, and then presses keys or clicks the first match. It is all one task of the page, so no
 * timer fires and no answer arrives in between, however slow the machine is.
 */
function typeAtOnce(
  field: Locator,
  text: string,
  ...then: ('ArrowDown' | 'Enter' | 'click')[]
): Promise<void> {
  return field.evaluate(
    async (input: HTMLInputElement, { text, then }) => {
      input.focus();
      input.select();
      document.execCommand('insertText', false, text);
      for (const key of then) {
        // React draws in a microtask.
        await Promise.resolve();
        if (key === 'click')
          document.querySelector<HTMLElement>('[aria-label=Matches] [role=option]')!.click();
        else document.activeElement!.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      }
    },
    { text, then },
  );
}

/** Keeps an element's scroll events from the page, as a late frame does, until the result is called. */
async function holdScrollEvents(scroller: Locator): Promise<() => Promise<void>> {
  const held = await scroller.evaluateHandle((element) => {
    const hold = (event: Event): void => event.stopPropagation();
    addEventListener('scroll', hold, true);
    return () => {
      removeEventListener('scroll', hold, true);
      element.dispatchEvent(new Event('scroll'));
    };
  });
  return () => held.evaluate((release) => release());
}

test('the table keeps its place, and a picture lists the rows that it counts', async ({ folder, launch }) => {
  const repository = createRepository(join(folder, 'app'));
  const many = Array.from({ length: 700 }, (_, index) => `def plain_${index}():\n    pass\n`).join('');
  repository.commit(
    'Start',
    { 'src/many.py': many, 'src/net/mod.py': branchy('route', 12) },
    { date: '2020-01-01T12:00:00Z' },
  );
  repository.commit('Go on', {
    'src/db/mod.py': branchy('query', 25) + branchy('close', 1),
    'src/test_all.py': branchy('test_all', 40),
    'src/one.py': 'ONE = 1\n',
  });
  const app = await launch({ workspaceFile: writeWorkspace(folder, [repository.dir]) });
  const { page } = app;
  const [rows, filter, grid] = [rowsOf(page), page.getByRole('searchbox'), page.getByRole('grid')];
  const bars = page.getByRole('figure').filter({ hasText: 'summed CCN' }).getByRole('button');
  await expectAllCurrent(page);
  await app.navigate({ pane: 'lenses', name: 'complexity' });

  await test.step('problems are counted, marked and listed', async () => {
    await expect(page.getByRole('button', { name: /^Complexity/ })).toHaveAccessibleName(
      /Complexity 2 problems/,
    );
    await expect(grid.locator('mark[data-tone=bad]')).toHaveText('26');
    await expect(grid.locator('mark[data-tone=warn]')).toHaveText('13');
    await page.getByRole('button', { name: '2 problems', exact: true }).click();
    await expect(rows).toHaveText([/query/, /route/]);
    await expectAccessibleInBothThemes(app);
    await page.getByRole('button', { name: '2 problems', exact: true }).click();
  });

  await test.step('Back finds the row that was opened, and the keys go on from it', async () => {
    await expect(rows.nth(5)).toBeVisible();
    const release = await holdScrollEvents(grid);
    await grid.press('End');
    await grid.press('Enter');
    await release();
    await expect(selectedLine(page)).toContainText('def test_all(');
    await page.keyboard.press('Alt+ArrowLeft');
    await expect(rows.last()).toContainText('test_all');
    await grid.press('ArrowUp');
    await grid.press('Enter');
    await expect(selectedLine(page)).toContainText('plain_699');
    await page.keyboard.press('Alt+ArrowLeft');
    await expect(rows.filter({ hasText: 'plain_699' })).toBeInViewport();
    await expect(grid).toBeFocused();
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('Enter');
    await expect(selectedLine(page)).toContainText('plain_698');
    await page.keyboard.press('Alt+ArrowLeft');
    await expect(rows.filter({ hasText: 'plain_698' })).toBeInViewport();
  });

  await test.step('after a new filter, Down and Enter open its first row, however quickly they come', async () => {
    // The table does not learn that it is back at the top, so the first answer is for its last page.
    const release = await holdScrollEvents(grid);
    await typeAtOnce(filter, 'plain_', 'ArrowDown', 'Enter');
    await expect(page.getByText('700 matching rows').or(selectedLine(page))).toBeVisible();
    await release();
    await expect(selectedLine(page)).toContainText('def plain_0()');
    await page.keyboard.press('Alt+ArrowLeft');
    await filter.fill('net/mod.py:1');
    await expect(rows).toHaveText([/route/]);
  });

  await test.step('a press that outlasts its row does not open the row that takes its place', async () => {
    await rows.hover();
    await page.mouse.down();
    await filter.fill('query');
    await expect(rows).toHaveText([/query/]);
    await page.mouse.up();
    await expect(page.getByRole('main')).toHaveAccessibleName('Lenses');
  });

  await test.step('a filter on a column that the lens lacks says so', async () => {
    await filter.fill('cnn>20');
    await expect(page.getByText(/has no column "cnn"/)).toBeVisible();
  });

  await test.step('the picture leads with product code, tells namesakes apart, and keeps the filter', async () => {
    await filter.fill('ccn>5');
    await expect(bars).toHaveText([/^db\/mod\.py/, /^net\/mod\.py/]);
    await page.getByRole('radio', { name: 'All rows' }).click();
    await expect(bars).toHaveText([/^test_all\.py/, /^db\/mod\.py/, /^net\/mod\.py/]);
  });

  await test.step('a press that outlasts its bar does not pick the bar that takes its place', async () => {
    await bars.filter({ hasText: 'db/mod.py' }).hover();
    await page.mouse.down();
    await page.getByRole('radio', { name: 'Product code' }).press('Space');
    await expect(bars).toHaveText([/^db\/mod\.py/, /^net\/mod\.py/]);
    await page.mouse.up();
    await expect(page.getByRole('button', { name: /^Remove/ })).toHaveCount(0);
    await bars.filter({ hasText: 'db/mod.py' }).click();
    await expect(rows).toHaveText([/query/]);
  });

  await test.step('a folder lists its own files, and the picture can be enlarged', async () => {
    await app.navigate({ pane: 'lenses', name: 'code_age' });
    const height = async (): Promise<number> => (await page.getByRole('figure').boundingBox())!.height;
    const before = await height();
    await page.getByRole('button', { name: 'Enlarge picture' }).click();
    await expect.poll(height).toBeGreaterThan(before);
    await page.locator('[data-tip^="app/src/\\a 2 files"]').click();
    await expect(page.getByText('2 matching rows')).toBeVisible();
    await expect(rows).toHaveText([/many\.py/, /one\.py/]);
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Shrink picture' }).click();
  });

  await test.step('a time range counts back from the newest row', async () => {
    await app.navigate({ pane: 'lenses', name: 'change_risk' });
    await page.getByRole('radio', { name: '1 year' }).click();
    await expect(rows).toHaveText([/Go on/]);
    await page.getByRole('radio', { name: 'All time' }).click();
    await expect(rows).toHaveCount(2);
  });

  await test.step("the Coderoom's search opens what is typed, before it has the matches for that", async () => {
    await app.navigate({ pane: 'coderoom' });
    const search = page.getByRole('searchbox', { name: 'Search files and functions' });
    await search.fill('many.py');
    await expect(page.getByRole('listbox', { name: 'Matches' }).getByRole('option')).toHaveText([/many\.py/]);
    await typeAtOnce(search, 'many.py:5', 'click');
    await expect(selectedLine(page)).toContainText('def plain_2()');
    await typeAtOnce(search, 'one.py:1', 'Enter');
    await expect(selectedLine(page)).toContainText('ONE = 1');
  });
});

const pasted = (name: string): string =>
  `export function ${name}(items: number[]) {\n${Array.from({ length: 8 }, (_, at) => `  items.push(items[${at}]! * ${at} + items.length);\n`).join('')}}\n`;

test('a finding leads to its other files, and the Coderoom stays on its function through pushes', async ({
  folder,
  launch,
}) => {
  const repository = createRepository(join(folder, 'app'));
  const first = `import { second } from '../b/index.ts';\nexport const run = () => second([]);\n${pasted('first')}`;
  repository.commit('Start', {
    'a/index.ts': first,
    'b/index.ts': `// One\n// Two\nimport { first } from '../a/index.ts';\n${pasted('second')}first([]);\n`,
  });
  repository.commit('Take notes\n\nBecause <b>nobody</b> remembers.', {
    'notes.txt': 'note\n'.repeat(450) + 'last\n',
  });
  const app = await launch({ workspaceFile: writeWorkspace(folder, [repository.dir]) });
  const { page } = app;
  await expectAllCurrent(page);

  await test.step("a commit's panel has its body and its diff, and outlasts a visit to the Coderoom", async () => {
    await app.navigate({ pane: 'lenses', name: 'change_risk' });
    await rowsOf(page).filter({ hasText: 'Take notes' }).click();
    await expect(page.getByText('Because <b>nobody</b> remembers.')).toBeVisible();
    const diff = page.getByRole('group', { name: 'Diff of notes.txt' });
    await expectAccessibleInBothThemes(app);
    await diff.getByRole('button', { name: 'Show more' }).click();
    await expect(diff.locator('[data-sign]').last()).toHaveText('451+last');
    await diff.getByRole('link').click();
    await expect(page.getByRole('region', { name: 'Source of notes.txt' })).toBeVisible();
    await page.keyboard.press('Alt+ArrowLeft');
    await expect(diff).toBeAttached();
  });

  await test.step('each file of a cycle leads to the import of the next', async () => {
    await app.navigate({ pane: 'lenses', name: 'import_cycles' });
    await expect(rowsOf(page)).toContainText('a/index.ts → b/index.ts');
    await rowsOf(page).getByRole('link', { name: 'b/index.ts' }).first().click();
    await expect(selectedLine(page)).toContainText('import { first }');
    await page.getByRole('button', { name: 'cycle: on to a/index.ts:1' }).click();
    await expect(selectedLine(page)).toContainText('import { second }');
  });

  await test.step('a copy is shown beside the other, and leads to it', async () => {
    await page.getByRole('radio', { name: 'Lenses' }).click();
    await expect(page.getByRole('link', { name: 'b/index.ts:4' })).toBeVisible();
    await page.getByRole('button', { name: /lines copied/ }).click();
    const copies = page.getByRole('dialog').getByRole('group');
    await expect(copies).toHaveText([/function first/, /function second/]);
    await expectAccessibleInBothThemes(app);
    await page
      .getByRole('dialog')
      .getByRole('link', { name: /b\/.*index\.ts/ })
      .click();
    await expect(selectedLine(page)).toContainText('function second');
    await expectAccessible(page);
  });

  await test.step('the selected function is followed down its file and through a rename, until it is deleted', async () => {
    await app.navigate({ pane: 'coderoom', repo: 'app', path: 'a/index.ts', line: 3 });
    await page.getByRole('radio', { name: 'Functions' }).click();
    const selected = page.getByRole('listbox', { name: 'Functions' }).getByRole('option', { selected: true });
    await expect(selected).toContainText('first');
    const newcomer = 'function newcomer() {\n  return [\n    1,\n  ];\n}\n';
    repository.commit('Add one above', { 'a/index.ts': newcomer + first });
    await expect(page.getByRole('option', { name: /newcomer/ })).toBeVisible();
    await expect(selected).toContainText('first');

    repository.rename('a/index.ts', 'a/start.ts');
    repository.commit('Rename');
    await expect(page.getByRole('region', { name: 'Source of a/start.ts' })).toBeVisible();
    await expect(selectedLine(page)).toContainText('function first');

    repository.commit('Delete it', { 'a/start.ts': newcomer + newcomer.replace('newcomer', 'other') });
    await expect(page.getByText(/first, which was selected, is no longer/)).toBeVisible();
    await expect(selected).toHaveCount(0);
  });
});

test('version skew leads to the line of each manifest, and says which it passed over', async ({
  folder,
  launch,
}) => {
  const manifest = (name: string, range: string): string =>
    JSON.stringify({ name, dependencies: { left: range } }, null, 2);
  const [shop, bank] = [createRepository(join(folder, 'shop')), createRepository(join(folder, 'bank'))];
  shop.commit('Start', {
    'api/package.json': manifest('api', '^1.0.0'),
    'web/package.json': manifest('web', '^1.0.0'),
    'examples/one/package.json': manifest('one', '^1.0.0'),
  });
  bank.commit('Start', { 'package.json': manifest('bank', '^2.0.0') });
  const app = await launch({ workspaceFile: writeWorkspace(folder, [shop.dir, bank.dir]) });
  const { page } = app;
  await expectAllCurrent(page);
  await app.navigate({ pane: 'lenses', name: 'version_skew' });
  await page.getByRole('figure').getByRole('button', { name: '^1.0.0 ×2' }).click();
  await expect(rowsOf(page)).toHaveText([/api\/package\.json:4/, /web\/package\.json:4/]);
  await expectAccessibleInBothThemes(app);
  await rowsOf(page).last().getByRole('link').click();
  await expect(selectedLine(page)).toContainText(/"left".*but bank requires \^2\.0\.0/);
  await app.navigate({ pane: 'coderoom', repo: 'shop', path: 'examples/one/package.json' });
  await expect(page.getByText('it is passed over by version skew')).toBeVisible();
});
