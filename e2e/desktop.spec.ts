import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ALL_CURRENT, LENSES } from '../electron/lenses/counts.fixture.ts';
import { appArguments, startCli } from './app.fixture.ts';
import { type App, expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';

const status = async (app: App) => JSON.parse((await app.cli('status', '--json')).stdout);
const isVisible = (app: App) =>
  app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.isVisible());
const caughtUp = (head: string) => ({ members: [{ publishedHead: head }, {}], lenses: { current: LENSES } });

test('the first run opens the demo; later ones the last workspace, size and theme', async ({
  folder,
  launch,
}) => {
  const app = await launch();
  await expectAllCurrent(app.page);
  await expect(app.page.getByText(/demo/i).first()).toBeVisible();
  expect(await app.request('desktop.session', {})).toMatchObject({ demo: true, engine: 'own' });

  const { workspaceFile } = createTeam(folder);
  await app.answerDialog(workspaceFile);
  await app.clickMenu('open');
  await expect(app.page.getByRole('gridcell', { name: /^hotspots of alpha: current/ })).toBeVisible();
  await app.resize(1100, 720);
  await app.clickMenu('dark');
  expect(await app.kill('SIGTERM')).toBe(0);

  await app.relaunch();
  await expectAllCurrent(app.page);
  expect(await app.request('desktop.session', {})).toMatchObject({ demo: false, workspaceFile });
  const look = await app.page.evaluate(() => [
    innerWidth,
    innerHeight,
    matchMedia('(prefers-color-scheme: dark)').matches,
  ]);
  expect(look).toEqual([1100, 720, true]);
});

test('a broken workspace file is named, and chosen repositories make a new one', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha } = createTeam(folder);
  writeFileSync(workspaceFile, '[workspace]\nname = 7\n');
  const app = await launch({ workspaceFile });
  await expect(app.page.getByText(/nornir-workspace\.toml.*name/s).first()).toBeVisible();

  const newFile = join(folder, 'new.toml');
  await app.answerDialog(alpha.dir);
  await app.answerDialog(newFile);
  await app.request('desktop.newWorkspace', {});
  await expectAllCurrent(app.page);
  expect(readFileSync(newFile, 'utf8')).toContain('[repos.alpha]');

  await app.answerDialog(workspaceFile);
  await expect(app.request('desktop.openWorkspace', {})).rejects.toThrow(workspaceFile);
  await expect(app.request('desktop.connect', { host: '-V' })).rejects.toThrow('not a host name');
  expect(await app.request('desktop.session', {})).toMatchObject({ state: 'connected', serial: 1 });
});

test('the chain runs on with the window closed, and a second launch shows it', async ({ folder, launch }) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const app = await launch({ workspaceFile });
  await expectAllCurrent(app.page);
  await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close());
  await expect.poll(() => isVisible(app)).toBe(false);
  const head = alpha.commit('While closed', { 'src/more.rs': 'pub fn more() {}\n' });
  await expect.poll(() => status(app)).toMatchObject(caughtUp(head));

  const program = await app.inMain(() => process.execPath);
  await promisify(execFile)(program, [...appArguments(app.options), '--no-sandbox']);
  await expect.poll(() => isVisible(app)).toBe(true);
  expect(await app.request('desktop.session', {})).toMatchObject({ state: 'connected', serial: 1 });

  expect(await app.kill('SIGTERM')).toBe(0);
  expect(await status(app)).toMatchObject({ chain: { state: 'offline' }, ...caughtUp(head) });
});

test('a crashed page is loaded again while the chain runs on', async ({ folder, launch }) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const app = await launch({ workspaceFile });
  await expectAllCurrent(app.page);
  await app.inMain(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    const loaded = new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return loaded;
  });
  const head = alpha.commit('After the crash', { 'src/more.rs': 'pub fn more() {}\n' });
  await expect.poll(() => status(app)).toMatchObject(caughtUp(head));

  // Playwright gives up a page that has crashed, so the main process reads it.
  const inPage = (code: string) =>
    app.inMain(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0]!.webContents.executeJavaScript(code),
      code,
    );
  await expect
    .poll(() => inPage('document.body.innerText'))
    .toMatch(new RegExp(String.raw`${ALL_CURRENT}\s+lenses current`));
  expect(await inPage('nornir.request("desktop.session", {})')).toMatchObject({ value: { serial: 1 } });
});

test('the native menu and the list of shortcuts name the same keys', async ({ folder, launch }) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const accelerators = await app.inMain(({ Menu }) =>
    Menu.getApplicationMenu()!
      .items.flatMap(({ submenu }) => submenu?.items ?? [])
      .flatMap(({ id, accelerator }) => (id && accelerator ? [accelerator] : [])),
  );
  expect(accelerators).toContain('CmdOrCtrl+Shift+G');
  await app.page.keyboard.press('?');
  for (const keys of accelerators)
    await expect(app.page.getByRole('dialog')).toContainText(keys.replaceAll(/CmdOr|\+/g, ''));
});

test('saving says why it failed, and a cancelled dialog writes nothing', async ({ folder, launch }) => {
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const save = () => app.request('desktop.save', { suggestedName: 'ledger.csv', content: 'Åsa' });
  expect(await save()).toEqual({ path: null });
  await app.answerDialog(join(folder, 'gone', 'ledger.csv'));
  await expect(save()).rejects.toThrow('its folder does not exist');
  await app.answerDialog(join(folder, 'ledger.csv'));
  expect(readFileSync((await save()).path!, 'utf8')).toBe('Åsa');
});

test('the window attaches to `serve`, and lets it restart', async ({ folder, launch }) => {
  const { workspaceFile } = createTeam(folder);
  const where = ['--workspace', workspaceFile, '--data', join(folder, 'data')];
  let serve = startCli(['serve', ...where]);
  try {
    await expect.poll(async () => (await startCli(['status', '--check', ...where]).ended).status).toBe(0);
    const app = await launch({ workspaceFile });
    const session = () => app.request('desktop.session', {});
    await expectAllCurrent(app.page);
    expect(await session()).toMatchObject({ engine: 'attached' });

    serve.child.kill();
    await serve.ended;
    await expect
      .poll(session)
      .toMatchObject({ state: 'disconnected', error: expect.stringContaining('No engine') });
    serve = startCli(['serve', ...where]);
    await expect.poll(session).toMatchObject({ state: 'connected', engine: 'attached', serial: 2 });
  } finally {
    serve.child.kill();
    await serve.ended;
  }
});
