import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LENSES } from '../electron/lenses/counts.fixture.ts';
import { startCli } from './app.fixture.ts';
import { expect, expectAccessible, expectAllCurrent, test, writeWorkspace } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';
import { button, cellOf, healthOf, openPane } from './window.fixture.ts';

const UNKNOWN = 'Unknown until the engine answers again';

test('no pane says more than the engine has answered', async ({ folder, launch }) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const where = ['--workspace', workspaceFile, '--data', join(folder, 'data')];
  let serve = startCli(['serve', ...where]);
  const check = async () => (await startCli(['status', '--check', ...where]).ended).status;
  try {
    await expect.poll(check).toBe(0);
    const app = await launch({ workspaceFile });
    const { page } = app;
    const main = page.getByRole('main');
    const killEngine = async () => {
      serve.child.kill('SIGKILL');
      await serve.ended;
      await expect(healthOf(page)).toContainText('State unknown');
    };
    const restartEngine = async () => {
      serve = startCli(['serve', ...where]);
      await expectAllCurrent(page);
    };
    await expectAllCurrent(page);

    await test.step("a member's rows never stand under another's name", async () => {
      await app.navigate({ pane: 'lenses', name: 'complexity', repo: 'alpha' });
      const rowOf = (name: string) => main.getByRole('row', { name });
      await expect(rowOf('in_rust')).toBeVisible();
      serve.child.kill('SIGSTOP');
      await main.getByRole('combobox', { name: 'Member' }).selectOption('beta');
      await expect(main.getByRole('combobox', { name: 'Member' })).toHaveValue('beta');
      expect(await main.getByText('in_rust').count()).toBe(0);
      serve.child.kill('SIGCONT');
      await expect(rowOf('in_python')).toBeVisible();
    });

    await test.step('an open Alerts pane loses its green, and gets it back', async () => {
      await openPane(page, 'Alerts');
      await expect(main.getByText('No alert is firing')).toBeVisible();
      await killEngine();
      expect(await main.innerText()).not.toContain('firing');
      await expect(main.getByText(UNKNOWN)).toBeVisible();
      await expectAccessible(page);
      await restartEngine();
      await expect(main.getByText('No alert is firing')).toBeVisible();
    });

    await test.step('a half-filled dialog waits for the engine', async () => {
      await app.navigate({ pane: 'status', repo: 'beta' });
      await button(main, 'Edit').click();
      await page.getByLabel('Branch').fill('half-typed');
      serve.child.kill('SIGKILL');
      await serve.ended;
      await expect(page.getByText(UNKNOWN)).toBeVisible();
      await expect(button(page, 'Reconnect now')).toBeVisible();
      serve = startCli(['serve', ...where]);
      await expect(page.getByLabel('Branch')).toBeVisible();
      await expect(page.getByLabel('Branch')).toHaveValue('half-typed');
      await page.keyboard.press('Escape');
    });

    await test.step('an open Lag pane, and every other, is unknown', async () => {
      alpha.commit('Push', { 'src/more.rs': 'pub fn more() {}\n' });
      await app.cli('sync');
      await openPane(page, 'Lag');
      await expect(main.getByRole('row', { name: 'alpha' })).toBeVisible();
      await killEngine();
      for (const title of [
        'Lag',
        'Jera',
        'Status',
        'Changes',
        'Lenses',
        'Coderoom',
        'Dependencies',
        'Binary',
        'Snapshots',
        'Alerts',
      ]) {
        await openPane(page, title);
        await expect(main).toHaveText(`${title} ${UNKNOWN} Show the last ledger`, { useInnerText: true });
      }
      await main.getByRole('link', { name: 'Show the last ledger' }).click();
      await expect(cellOf(page, 'alpha', 'hotspots')).toHaveAccessibleName(/unknown/);
    });

    await test.step('presses are refused, and not kept for when the engine is back', async () => {
      const refusal = 'Not connected to the engine, so nothing was sent.';
      await expect(page.getByRole('gridcell', { name: /: current/ })).toHaveCount(0);
      expect(await page.locator('body').innerText()).not.toMatch(/(?<!Not )\bcurrent\b/);
      await button(page.getByRole('banner'), 'Repopulate').click();
      await expect(page.getByText(refusal).first()).toBeVisible();
      await app.clickMenu('pause');
      await button(page.getByRole('dialog'), 'Pause').click();
      await expect(page.getByRole('dialog')).toContainText(refusal);

      // With the dialog still open.
      serve = startCli(['serve', ...where]);
      await expect.poll(() => app.request('desktop.session', {})).toMatchObject({ state: 'connected' });
      await page.keyboard.press('Escape');
      await expectAllCurrent(page);
      expect(await app.request('jobs.list', { kind: 'repopulate' })).toEqual([]);
      expect((await app.request('ledger.get', {})).chain.hold).toBeNull();
    });
  } finally {
    serve.child.kill('SIGKILL');
    await serve.ended;
  }
});

test('a workspace without members is unknown, and is exported as that', async ({ folder, launch }) => {
  const app = await launch({ workspaceFile: writeWorkspace(folder, []) });
  const { page } = app;
  await expect(healthOf(page)).toContainText('No members yet');
  await openPane(page, 'Lenses');
  await expect(page.getByText('This workspace has no members')).toBeVisible();
  expect(await page.getByRole('main').innerText()).not.toMatch(/\bcurrent\b/);

  const file = join(folder, 'ledger.md');
  await app.answerDialog(file);
  await button(page, 'Export').click();
  await page.getByRole('radio', { name: 'Markdown' }).check();
  await button(page, 'Save…').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(readFileSync(file, 'utf8')).toMatch(/^\*\*State unknown: no members yet/);
  await openPane(page, 'Snapshots');
  await expect(page.getByRole('gridcell', { name: 'no members' })).toBeVisible();
  const status = await app.cli('status', '--check', '--json');
  expect([status.status, JSON.parse(status.stdout).lenses]).toEqual([1, { current: 0, total: LENSES }]);
});
