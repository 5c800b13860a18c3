import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { ALL_CURRENT } from '../electron/lenses/counts.fixture.ts';
import { type App, expect, expectAccessible, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';
import { button, cellOf, healthOf, openPane, panelOf } from './window.fixture.ts';

const ENDLESS = '(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n)';

/** Makes SQLite evaluate `expression` whenever the complexity lens writes a row. Returns the repair. */
function sabotageComplexity(app: App, expression: string): () => void {
  const run = (sql: string): void => {
    const db = new Database(join(app.options.dataDir!, 'warehouse.db'), { timeout: 60_000 });
    db.exec(sql).close();
  };
  run(`CREATE TRIGGER sabotage BEFORE INSERT ON complexity_rows BEGIN SELECT ${expression}; END`);
  return () => run('DROP TRIGGER sabotage');
}

const newFunction = (name: string) => ({ [`src/${name}.rs`]: `pub fn ${name}(x: bool) { if x {} }\n` });

async function expectHealthy(page: Page): Promise<void> {
  await expect(healthOf(page).getByRole('img', { name: 'Healthy' })).toBeVisible();
  await expect(healthOf(page)).toContainText(`${ALL_CURRENT} lenses current`);
}

/** Exports the ledger, which also keeps it, and gives the snapshot's id. */
async function keepSnapshot(app: App, folder: string, note: string): Promise<number> {
  await app.answerDialog(join(folder, 'export.json'));
  await button(app.page, 'Export').click();
  await app.page.getByLabel('Note').fill(note);
  await app.page.keyboard.press('Enter');
  await expect(app.page.getByRole('dialog')).toBeHidden();
  return (await app.request('snapshots.list', {})).find((snapshot) => snapshot.note === note)!.id;
}

/** Compares the snapshot `before` with a new one, and gives the rows of what got fresher. */
async function compareWithAfter(app: App, folder: string, before: number): Promise<Locator> {
  const after = await keepSnapshot(app, folder, `Resolved since ${before}`);
  await openPane(app.page, 'Snapshots');
  await app.page.getByRole('gridcell', { name: `#${before}`, exact: true }).click();
  await app.page.getByRole('combobox', { name: 'Compare' }).selectOption(String(after));
  return app.page.getByRole('grid', { name: 'Differences' }).getByRole('row', { name: /^fresher/ });
}

test('four incidents are each diagnosed from the Ledger, resolved and compared', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const app = await launch({ workspaceFile });
  await expectHealthy(app.page);

  await test.step('a member cannot be fetched', async () => {
    const { page } = app;
    renameSync(alpha.dir, `${alpha.dir}-moved`);
    await button(page, 'alpha cannot be fetched').click();
    await expect(panelOf(page).getByRole('alert')).toContainText(alpha.dir);
    await expect(panelOf(page).getByRole('alert')).toContainText('What to do');
    await expect(healthOf(page).getByRole('img', { name: 'Needs attention' })).toBeVisible();
    await expectAccessible(page);
    const before = await keepSnapshot(app, folder, 'The source moved');

    renameSync(`${alpha.dir}-moved`, alpha.dir);
    await button(panelOf(page), 'Fetch now').click();
    await expectHealthy(page);
    await expect(await compareWithAfter(app, folder, before)).toHaveText([/alpha.*the member/]);
  });

  await test.step('a fold fails', async () => {
    const { page } = app;
    await openPane(page, 'Ledger');
    const repair = sabotageComplexity(app, "RAISE(ABORT, 'the table is locked for an audit')");
    alpha.commit('Add a function', newFunction('audited'));
    await button(page, '1 cell failed').click();
    await expect(panelOf(page)).toHaveAccessibleName('complexity of alpha');
    await expect(panelOf(page).getByRole('alert')).toContainText('the table is locked for an audit');
    await expect(cellOf(page, 'alpha', 'complexity')).toHaveAttribute('data-state', 'failed');
    await expectAccessible(page);
    const before = await keepSnapshot(app, folder, 'A fold fails');

    // Under a pause, so that it is the press that retries and not the back-off.
    await page.keyboard.press('ControlOrMeta+Shift+P');
    await page.getByLabel('Reason').fill('Repairing the table');
    await page.keyboard.press('Enter');
    await expect(healthOf(page)).toContainText(/Paused by .*Repairing the table/);
    // A pause lets a try that has begun go on.
    await expect.poll(() => app.request('jera.queue', {})).toMatchObject({ running: null });
    repair();
    await button(panelOf(page), 'Retry').click();
    await expect(page.getByText(/Retrying as job #\d+/)).toBeVisible();
    await expect(panelOf(page)).toContainText(/Place \d+ in the queue/);
    await button(panelOf(page), 'Resume').click();
    await expectHealthy(page);
    const fresher = await compareWithAfter(app, folder, before);
    await expect(fresher.filter({ hasText: 'complexity' })).toHaveText([/alpha.*failed.*current/]);
  });

  await test.step('a benchmark holds the chain', async () => {
    const { page } = app;
    await openPane(page, 'Ledger');
    const benchmark = app.startCli('exclusive', '--', process.execPath, '-e', 'process.stdin.resume()');
    await expect(healthOf(page)).toContainText(/Held by .*process\.stdin\.resume/);
    const head = alpha.commit('Add another function', newFunction('held'));
    await expect(cellOf(page, 'alpha', 'complexity')).toHaveAccessibleName(/stale, queued/);
    await cellOf(page, 'alpha', 'complexity').click();
    await expect(panelOf(page)).toContainText(/Held by .*process\.stdin\.resume/);
    await expect(panelOf(page)).toContainText(`moved at ${head.slice(0, 8)}`);
    await expectAccessible(page);
    const before = await keepSnapshot(app, folder, 'Held by a benchmark');

    await button(page, 'Repopulate').click();
    const answer = page.getByRole('status', { name: 'Repopulate' });
    await expect(answer).toContainText(/Repopulate #\d+ accepted.*Held by/);
    const id = /#\d+/.exec(await answer.innerText())![0];
    await button(page, 'Repopulate').click();
    await expect(answer).toContainText(`Refused: Repopulate ${id} is already running`);
    await answer.getByRole('link').click();
    await expect(panelOf(page)).toHaveAccessibleName(`Job ${id}`);
    await expect(page.getByRole('grid', { name: 'Queue' })).toHaveAttribute('aria-rowcount', '33');
    await expectAccessible(page);

    benchmark.child.stdin.end();
    expect((await benchmark.ended).status).toBe(0);
    await expect(answer).toContainText(`Repopulate ${id} done`);
    await expectHealthy(page);
    const fresher = await compareWithAfter(app, folder, before);
    await expect(fresher.filter({ hasText: 'complexity' })).toHaveText([/alpha.*stale.*current/]);
  });

  await test.step('the app is killed in mid-fold', async () => {
    await openPane(app.page, 'Ledger');
    const repair = sabotageComplexity(app, ENDLESS);
    alpha.commit('Add a third function', newFunction('crashed'));
    await expect(cellOf(app.page, 'alpha', 'complexity')).toHaveAccessibleName(/stale, running/);
    const before = await keepSnapshot(app, folder, 'A fold hangs');
    await app.kill('SIGKILL');
    repair();
    await app.relaunch();

    const { page } = app;
    await openPane(page, 'Ledger');
    await cellOf(page, 'alpha', 'complexity').click();
    await expect(panelOf(page).getByRole('listitem').filter({ hasText: 'stopped' })).toContainText(
      'Its process is gone',
    );
    await expectHealthy(page);
    const fresher = await compareWithAfter(app, folder, before);
    await expect(fresher.filter({ hasText: 'complexity' })).toHaveText([/alpha.*stale.*current/]);
  });
});
