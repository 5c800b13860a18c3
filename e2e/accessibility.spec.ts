import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { PANE_KEYS } from '../shared/desktop-contract.ts';
import { pane, type Place } from '../shared/place.ts';
import { type App, expect, expectAccessibleInBothThemes, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';
import { button, healthOf, panelOf } from './window.fixture.ts';

/** Longer than the workspace's poll, and than any gap between two reloads. */
const QUIET_MS = 1500;

const PLACES: Place[] = [
  { pane: 'ledger', repo: 'alpha', name: 'complexity' },
  { pane: 'jera', id: 1 },
  { pane: 'status', repo: 'alpha' },
  { pane: 'changes' },
  { pane: 'lenses', name: 'complexity' },
  { pane: 'coderoom', repo: 'alpha', path: 'src/lib.rs' },
  { pane: 'dependencies' },
  { pane: 'binary' },
  { pane: 'lag' },
  { pane: 'snapshots' },
  { pane: 'alerts' },
];

async function expectLoaded(page: Page): Promise<void> {
  await expect(page.getByRole('status', { includeHidden: true }).getByText('Loading')).toHaveCount(0);
}

async function expectNoRequests(app: App): Promise<void> {
  // What was sent on opening may still be on its way, but a window that polls never has a quiet spell.
  await expect(async () => {
    const before = (await app.requests()).length;
    await app.page.waitForTimeout(QUIET_MS);
    expect((await app.requests()).slice(before)).toEqual([]);
  }).toPass({ intervals: [0], timeout: 30_000 });
}

async function tabTo(page: Page, target: Locator): Promise<void> {
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  await expect(target).toBeFocused();
}

test('every pane passes axe in both themes, and sends no request while idle', async ({ folder, launch }) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const { page } = app;
  const checkBothThemes = async (): Promise<void> => {
    await expectLoaded(page);
    await expectAccessibleInBothThemes(app);
  };
  await expectAllCurrent(page);
  await expect(healthOf(page)).toContainText('Idle');
  await app.request('snapshots.take', {});
  expect(PLACES.map((place) => place.pane)).toEqual(pane.options);

  for (const place of PLACES) {
    await test.step(place.pane, async () => {
      await app.navigate(place);
      await expect(page.getByRole('main', { name: place.pane })).toBeVisible();
      await checkBothThemes();
      await expectNoRequests(app);
    });
  }
  await test.step('the timeline', async () => {
    await app.navigate({ pane: 'jera' });
    await page.getByRole('radio', { name: 'Timeline' }).click();
    await checkBothThemes();
    await expectNoRequests(app);
  });
  for (const keys of ['ControlOrMeta+K', 'ControlOrMeta+E', '?']) {
    await test.step(`the dialog of ${keys}`, async () => {
      await page.keyboard.press(keys);
      await expect(page.getByRole('dialog')).toBeVisible();
      await checkBothThemes();
      await page.keyboard.press('Escape');
    });
  }
});

test('the smallest window shows every column beside a side panel', async ({ folder, launch }) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const { page } = app;
  await expectAllCurrent(page);
  await app.request('changes.workOut', {});
  await app.resize(900, 600);
  await app.request('jera.pause', { reason: 'Keeping a queue to show' });
  await app.request('repopulate.start', {});
  for (const place of PLACES.slice(0, 3)) {
    await app.navigate(place);
    const main = page.getByRole('main', { name: place.pane });
    await expect(main.getByRole('grid')).toHaveCount(place.pane === 'status' ? 1 : 2);
    const overflow = (): Promise<number> =>
      main
        .locator('[role=grid], [aria-label="Cells by state"]')
        .evaluateAll((all) => Math.max(...all.map((each) => each.scrollWidth - each.clientWidth)));
    await expect.poll(overflow, place.pane).toBe(0);
  }
});

test("Repopulate, export, a cell's detail, the palette and the history work by keyboard alone", async ({
  folder,
  launch,
}) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const { page } = app;
  const { keyboard } = page;
  await expectAllCurrent(page);

  await tabTo(page, button(page, 'Repopulate'));
  await keyboard.press('Enter');
  await expect(page.getByRole('status', { name: 'Repopulate' })).toContainText(/Repopulate #\d+ done/);

  const file = join(folder, 'ledger.json');
  await app.answerDialog(file);
  await keyboard.press('ControlOrMeta+E');
  await tabTo(page, button(page, 'Save…'));
  await keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect(existsSync(file)).toBe(true);
  await expect(button(page, 'Repopulate')).toBeFocused();

  const { cells } = await app.request('ledger.get', {});
  const grid = page.getByRole('grid', { name: 'Ledger' });
  await keyboard.press('ArrowDown');
  await expect(grid).toBeFocused();
  for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await keyboard.press(key);
  await expect(panelOf(page)).toHaveAccessibleName(`${cells[1]!.name} of beta`);
  await keyboard.press('ArrowUp');
  await expect(panelOf(page)).toHaveAccessibleName(`${cells[1]!.name} of alpha`);
  await tabTo(page, button(panelOf(page), 'Repopulate member'));
  await keyboard.press('Escape');
  await expect(panelOf(page)).toBeHidden();
  await expect(grid).toBeFocused();

  await keyboard.press('ControlOrMeta+K');
  await keyboard.type('beta hotsp');
  await keyboard.press('Enter');
  await expect(panelOf(page)).toHaveAccessibleName('hotspots of beta');
  await keyboard.press('ControlOrMeta+2');
  await expect(page.getByRole('main', { name: 'Jera' })).toBeVisible();
  await keyboard.press('Alt+ArrowLeft');
  await expect(panelOf(page)).toHaveAccessibleName('hotspots of beta');

  await test.step('each pane is reached by its key, and in the palette by its name or its purpose', async () => {
    const expectPane = (name: string): Promise<void> =>
      expect(page.getByRole('main', { name })).toBeVisible();
    const ask = async (query: string): Promise<void> => {
      await keyboard.press('ControlOrMeta+K');
      await page.getByRole('combobox', { name: 'Command' }).fill(query);
      await keyboard.press('Enter');
      await expect(page.getByRole('dialog')).toBeHidden();
    };
    for (const name of pane.options) {
      await keyboard.press(PANE_KEYS[name].replace('Mod', 'ControlOrMeta'));
      await expectPane(name);
    }
    for (const name of pane.options) {
      await ask(name);
      await expectPane(name);
    }
    await ask('queue');
    await expectPane('Jera');
  });

  await test.step('our words explain themselves', async () => {
    const expectMeaning = async (word: string, meaning: string): Promise<void> => {
      await tabTo(page, page.getByRole('main').getByRole('term').filter({ hasText: word }).first());
      await expect(page.getByRole('tooltip')).toContainText(meaning);
    };
    await expectMeaning('Jera', 'The job queue');
    await expectMeaning('republished', 'new commits and files');
    await expectMeaning('folded', 'To compute one feed or lens');
    await expectAccessibleInBothThemes(app);
    await keyboard.press('Escape');
    await expect(page.getByRole('tooltip')).toBeHidden();
    await keyboard.press('ControlOrMeta+1');
    await expectMeaning('feed', 'several analyses read');
  });

  await test.step('End pages back to the first job, with each job once', async () => {
    const control = new Database(join(app.options.dataDir!, 'control.db'), { timeout: 60_000 });
    const again = `INSERT INTO jobs (kind, key, repo, status, cause, queued_at, started_at, ended_at)
      SELECT kind, key, repo, status, cause, queued_at, started_at, ended_at FROM jobs WHERE status = 'done';`;
    const count = control
      .exec(again.repeat(3))
      .prepare<[], number>('SELECT count(*) FROM jobs')
      .pluck()
      .get()!;
    control.close();
    expect(count, 'more than two pages').toBeGreaterThan(400);

    await keyboard.press('ControlOrMeta+2');
    const history = page.getByRole('grid', { name: 'Job history' });
    await tabTo(page, history);
    await expect(async () => {
      await keyboard.press('End');
      expect(await history.getByRole('row').last().getByRole('gridcell').first().innerText()).toBe('1');
    }).toPass({ intervals: [200] });
    await expect(history).toHaveAttribute('aria-rowcount', String(count + 1));
  });
});
