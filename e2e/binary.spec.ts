import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeWasm } from '../electron/demo/write-wasm.ts';
import { createRepository } from '../electron/git/repository.fixture.ts';
import { startCli } from './app.fixture.ts';
import {
  expect,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { startSshd } from './sshd.fixture.ts';
import { openPane, rowsOf } from './window.fixture.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const source = (types: string[]): string =>
  `fn main() {\n${types.map((type) => `    show(0${type});\n`).join('')}}\n\nfn show<T: Display>(value: T) {\n    println!("{value}");\n}\n`;
const wasm = (types: string[]): Buffer =>
  writeWasm([
    { name: MARKUP, terms: [1] },
    { name: 'core::fmt::write', terms: Array<number>(200).fill(7) },
    ...types.map((type) => ({ name: `app::show::<${type}>`, terms: Array<number>(50).fill(7) })),
  ]);

test('a step in the size leads to the generic that grew, to its copies, to its source and to the changes', async ({
  folder,
  launch,
}) => {
  const repository = createRepository(join(folder, 'app'));
  const manifest = '[package]\nname = "app"\nversion = "1.0.0"\n';
  const first = repository.commit('Start', { 'Cargo.toml': manifest, 'src/main.rs': source(['u8']) });
  const workspaceFile = writeWorkspace(
    folder,
    [repository.dir],
    'binaries = ["app.wasm"]\n[console]\npoll = "1s"',
  );
  const app = await launch({ workspaceFile });
  const { page } = app;
  const grid = page.getByRole('grid', { name: 'Parts of the build' });
  const rows = rowsOf(page, 'Parts of the build');
  const draft = join(folder, 'draft.wasm');
  await expectAllCurrent(page);
  await openPane(page, 'Binary');
  await expect(page.getByText('No build is recorded')).toBeVisible();

  await test.step('one build comes over ssh, and the next from a poll', async () => {
    writeFileSync(draft, wasm(['u8']));
    const sshd = await startSshd(folder);
    const where = ['--host', 'oden', '--workspace', workspaceFile, '--data', app.options.dataDir!];
    const added = await startCli(
      ['binary', 'add', 'app', draft, '--name', 'app.wasm', '--commit', first, ...where],
      sshd.env,
    ).ended.finally(() => sshd.close());
    expect(added).toMatchObject({ status: 0 });
    await expect(rows.first()).toContainText('core');

    repository.commit('Explain', { 'README.md': 'It shows numbers.\n' });
    repository.commit('Show more types', { 'src/main.rs': source(['u8', 'u16', 'u32']) });
    await app.request('members.fetch', {});
    writeFileSync(draft, wasm(['u8', 'u16', 'u32']));
    renameSync(draft, join(folder, 'app.wasm'));
    await expect(page.getByRole('img', { name: /over 2 builds/ })).toBeVisible();
    // The banner of the missing file goes, and the pane moves up.
    await expect(page.getByRole('alert')).toBeHidden();
  });

  await test.step("a symbol's name stays text", async () => {
    await page.getByRole('radio', { name: 'Symbols' }).click();
    await expect(rows.filter({ hasText: MARKUP })).toHaveCount(1);
    await expectAccessibleInBothThemes(app);
  });

  await test.step('from the step to the source, by keyboard from the table on', async () => {
    const chart = page.getByRole('img', { name: /^Size of app\.wasm/ });
    const { width, height } = (await chart.boundingBox())!;
    const position = { x: 0.75 * width, y: height / 2 };
    // A click takes what the tip points at, and that follows the pointer a frame later.
    await chart.hover({ position });
    await expect(chart).toContainText('Show more types');
    await chart.click({ position });
    await expect(rows.first()).toContainText(/app::show\+[\d.]+ k?B1 → 3/);
    await expectAccessibleInBothThemes(app);
    await grid.press('Enter');
    await expect(rows).toHaveText([/app::show::<u16>/, /app::show::<u32>/]);
    await page.keyboard.press('Enter');
    const code = page.getByRole('region', { name: 'Source of src/main.rs' });
    await expect(code.locator('[aria-current]')).toContainText('fn show<T: Display>');
  });

  await test.step('back, and on to the changes between the two builds, of which the last has the finding', async () => {
    await page.keyboard.press('Alt+ArrowLeft');
    await page.getByRole('link', { name: 'The changes between them' }).click();
    const changes = page
      .getByRole('grid', { name: 'Changes' })
      .getByRole('row')
      .filter({ has: page.getByRole('gridcell') });
    await expect(changes).toHaveText([/Show more types/, /Explain/]);
    await changes.first().click();
    const finding = page.getByRole('group', { name: /^Finding: app\.wasm is .* the budget is 5%/ });
    await expect(finding).toContainText('app::show');
    await finding.getByRole('link', { name: 'Compare the two builds' }).click();
    await expect(rows.first()).toContainText('1 → 3');
  });

  await test.step('generic_cost has the measured bytes and copies', async () => {
    await app.navigate({ pane: 'lenses', name: 'generic_cost' });
    const row = page.getByRole('grid', { name: 'Generic cost' }).getByRole('row').filter({ hasText: 'show' });
    await row.getByRole('link', { name: /^[\d.]+ k?B$/ }).click();
    await expect(rows).toHaveText([/<u16>/, /<u32>/, /<u8>/]);
  });
});
