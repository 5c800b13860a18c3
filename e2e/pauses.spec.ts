import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LENSES } from '../electron/lenses/counts.fixture.ts';
import { startCli } from './app.fixture.ts';
import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';
import { button, cellOf, healthOf, openPane } from './window.fixture.ts';

test('two operators pause, and each press says what it did', async ({ folder, launch }) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const app = await launch({ workspaceFile, env: { NORNIR_OPERATOR: 'bo' } });
  const { page } = app;
  const where = ['--workspace', workspaceFile, '--data', app.options.dataDir!];
  const asAnna = async (...args: string[]) =>
    (await startCli([...args, ...where], { NORNIR_OPERATOR: 'anna' }).ended).stdout;
  await expectAllCurrent(page);

  await test.step("a second pause stands beside a colleague's", async () => {
    await asAnna('pause', 'disk swap', '--for', '2h');
    await app.clickMenu('pause');
    await expect(page.getByRole('dialog')).toContainText(/Paused by anna.*disk swap.*beside it/);
    await page.getByLabel('Reason').fill('a look');
    await page.getByLabel('For how long').fill('1h');
    await page.keyboard.press('Enter');
    await expect(healthOf(page)).toContainText(/Paused by anna.*disk swap; and by bo.*a look/);
  });

  await test.step('the headline counts the members too', async () => {
    alpha.commit('Push', { 'src/more.rs': 'pub fn more() {}\n' });
    await expect(cellOf(page, 'alpha', 'complexity')).toHaveAccessibleName(/stale/);
    await expect(healthOf(page)).toContainText(
      new RegExp(String.raw`1 of 2 members current \d of ${LENSES} lenses current`),
    );
  });

  await test.step("Resume ends one's own, and names the one that is left", async () => {
    await app.clickMenu('resume');
    await expect(
      page.getByText(/Ended the pause of bo \(a look\)\. The chain is still held\. Paused by anna/),
    ).toBeVisible();
  });

  await test.step('"Stay paused" leaves it hers', async () => {
    await openPane(page, 'Alerts');
    await page.getByRole('radio', { name: 'Scheduled' }).click();
    await expect(button(page, 'Stay paused')).toHaveCount(1);
    await button(page, 'Stay paused').click();
    await expect(healthOf(page)).toContainText(/Paused by anna [^,]* ago, kept on by bo: disk swap/);
    expect(await asAnna('resume')).toBe('Ended the pause of anna (disk swap). The chain is resumed.\n');
    await expectAllCurrent(page);
  });

  await test.step('with no pause, Resume says so, and names the gate', async () => {
    expect(await asAnna('resume')).toBe('There was no pause to end.\n');
    const benchmark = app.startCli('exclusive', '--', process.execPath, '-e', 'process.stdin.resume()');
    await expect(healthOf(page)).toContainText('Held by');
    await app.clickMenu('resume');
    await expect(
      page.getByText(/There was no pause to end\. The chain is still held\. Held by/),
    ).toBeVisible();
    benchmark.child.stdin.end();
  });

  await test.step('the Export dialog hands it all over', async () => {
    const file = join(folder, 'night.md');
    await app.answerDialog(file);
    await button(page, 'Export').click();
    await page.getByRole('radio', { name: 'Markdown' }).check();
    await page.getByLabel('With a timeline since').fill('1h ago');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
    expect(readFileSync(file, 'utf8')).toMatch(
      /anna paused[^]*bo paused[^]*bo ended the pause of bo[^]*bo kept the pause of anna[^]*anna ended the pause of anna/,
    );
  });
});
