import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createRepository } from '../../electron/git/repository.fixture.ts';
import { ALL_CURRENT } from '../../electron/lenses/counts.fixture.ts';
import { type App, expect, expectAllCurrent, writeWorkspace } from '../console.fixture.ts';
import { root } from './artifacts.fixture.ts';
import { type Desktop, test } from './desktop.fixture.ts';

/** Versions of Electron differ in the window's class. */
const CONSOLE = 'nornir[ -]console';
const MARKUP = '<b>R&amp;D</b>';

function createMember(folder: string) {
  const repo = createRepository(join(folder, MARKUP, 'engine'));
  repo.commit('Begin', { 'src/lib.rs': 'pub fn answer() -> u32 { 42 }\n' });
  return { repo, workspaceFile: writeWorkspace(folder, [repo.dir]) };
}

async function closeWindow(app: App, desktop: Desktop): Promise<void> {
  await expect.poll(() => desktop.windowsOf(CONSOLE)).toHaveLength(1);
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
  await expect.poll(() => desktop.windowsOf(CONSOLE)).toEqual([]);
}

test("an alert reaches a real notification daemon as text, and a click opens the alert's place", async ({
  folder,
  desktop,
  launch,
}) => {
  const { repo, workspaceFile } = createMember(folder);
  const app = await launch({ workspaceFile, env: desktop.env, realNotifications: true });
  await expectAllCurrent(app.page);
  const expectNotShown = async (why = '') =>
    expect(await app.cli('alerts', 'test')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`Not shown: ${why}`),
    });

  await test.step('with no daemon, it does not count as shown', () => expectNotShown());

  const dunst = await desktop.startDunst('full');
  await closeWindow(app, desktop);
  renameSync(repo.dir, `${repo.dir}-moved`);
  await expect.poll(dunst.received).toContain("summary: 'engine cannot be fetched or republished'");
  await expect.poll(() => desktop.windowsOf('Dunst')).toHaveLength(1);
  expect(dunst.received()).toContain('&lt;b>R&amp;amp;D&lt;/b>');

  desktop.run('xdotool', 'mousemove', '--window', desktop.windowsOf('Dunst')[0]!, '100', '15', 'click', '1');
  await expect.poll(() => desktop.windowsOf(CONSOLE)).toHaveLength(1);
  await expect(app.page.getByRole('heading', { level: 1, name: 'Status' })).toBeVisible();
  expect(await app.cli('alerts', 'test')).toMatchObject({ status: 0 });

  await test.step('the engine answers while the daemon hangs, and after it has gone', async () => {
    dunst.hang();
    await expectNotShown('The notification service does not answer');
    await dunst.stop();
    await expectNotShown();
  });

  await test.step('a daemon that reads no markup gets the text as it is', async () => {
    const plain = await desktop.startDunst('no');
    const missing = join(folder, MARKUP, 'missing');
    writeWorkspace(folder, [repo.dir, missing]);
    await expect.poll(plain.received).toContain(`body: '${missing}`);
  });
});

test("a real panel shows the tray's icon by the health, and its menu works", async ({
  folder,
  desktop,
  launch,
}) => {
  const { repo, workspaceFile } = createMember(folder);
  await desktop.startPanel();
  const app = await launch({ workspaceFile, env: desktop.env });
  await expectAllCurrent(app.page);
  await closeWindow(app, desktop);

  async function expectTray(name: string, line: string): Promise<void> {
    const drawing = readFileSync(join(root, 'electron', 'desktop', 'icons', `tray-${name}.svg`), 'utf8');
    await expect.poll(() => desktop.trayColours()).toContain(/fill="(#\w{6})"/.exec(drawing)![1]);
    await expect.poll(() => desktop.trayMenu()).toContain(line);
  }
  /** The keys pass over the lines that only tell. */
  async function choose(item: string): Promise<void> {
    const before = desktop.windowsOf('.*').length;
    desktop.clickTray('right');
    await expect.poll(() => desktop.windowsOf('.*').length).toBeGreaterThan(before);
    const downs = Array<string>(['Open', 'Repopulate', 'Export', 'Quit'].indexOf(item)).fill('Down');
    desktop.run('xdotool', 'key', 'Home', ...downs, 'Return');
  }

  await expectTray('current', `nordisk: ${ALL_CURRENT} lenses current`);
  await app.cli('pause');
  await expectTray('stale', 'The chain is paused');
  await app.cli('resume');
  await expectTray('current', `nordisk: ${ALL_CURRENT} lenses current`);

  desktop.clickTray('left');
  await closeWindow(app, desktop);
  await choose('Open');
  await closeWindow(app, desktop);
  await choose('Repopulate');
  await expect
    .poll(() => app.request('jobs.list', { kind: 'repopulate' }))
    .toMatchObject([{ status: 'done' }]);
  await closeWindow(app, desktop);

  renameSync(repo.dir, `${repo.dir}-moved`);
  await expectTray('trouble', 'engine cannot be fetched');
  await choose('Export');
  await expect(app.page.getByRole('dialog', { name: 'Export the ledger' })).toBeVisible();
  await closeWindow(app, desktop);

  const program = app.electron.process();
  await choose('Quit');
  await expect.poll(() => program.exitCode).toBe(0);
});
