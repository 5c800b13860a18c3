import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';

test('the page has the contract and nothing else', async ({ folder, launch }) => {
  const visits: string[] = [];
  const server = createServer((request, response) => (visits.push(request.url!), response.end())).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const elsewhere = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const app = await launch({ workspaceFile: createTeam(folder).workspaceFile });
  const { page } = app;
  await expectAllCurrent(page);
  expect(app.errors).toEqual([]);

  await test.step('it is sandboxed, isolated and served from its own protocol', async () => {
    const preferences = await app.inMain(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0]!.webContents.getLastWebPreferences(),
    );
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(
      await page.evaluate('[location.origin, typeof require, typeof process, ...Object.keys(nornir)]'),
    ).toEqual(['nornir://console', 'undefined', 'undefined', 'request', 'subscribe']);
  });

  await test.step('requests are checked against the contract', async () => {
    await expect(app.request('constructor' as never, {} as never)).rejects.toThrow('no such request');
    await expect(app.request('jera.cancel', { jobId: 'one' as never })).rejects.toThrow(
      'Bad jera.cancel request',
    );
    await expect(app.request('desktop.save', null as never)).rejects.toThrow('Bad desktop.save request');
  });

  await test.step('another window is refused, although it has the preload and the address', async () => {
    const outcome = await app.inMain(
      async ({ app, BrowserWindow }, preload) => {
        const other = new BrowserWindow({
          show: false,
          webPreferences: { preload: app.getAppPath() + preload },
        });
        await other.loadURL('nornir://console/index.html');
        const answer = await other.webContents.executeJavaScript('nornir.request("repopulate.start", {})');
        other.destroy();
        return answer;
      },
      join('/out', 'preload', 'preload.cjs'),
    );
    expect(outcome).toMatchObject({ ok: false, failure: { code: 'refused' } });
    expect(await app.request('jobs.list', { kind: 'repopulate' })).toEqual([]);
  });

  await test.step('the protocol serves only the page', async () => {
    const status = (url: string) => app.inMain(async ({ net }, url) => (await net.fetch(url)).status, url);
    expect(await status('nornir://console/index.html')).toBe(200);
    for (const path of ['console/../main/cli.js', 'console/..%2fmain%2fcli.js', 'other/index.html'])
      expect(await status(`nornir://${path}`), path).toBe(404);
  });

  await test.step('inline script, the network, permissions, new windows and navigation are denied', async () => {
    const results = await page.evaluate(async (url) => {
      document.head.append(
        Object.assign(document.createElement('script'), { textContent: 'window.ran = 1' }),
      );
      const results = {
        ran: 'ran' in window,
        fetched: await fetch(url, { mode: 'no-cors' }).then(
          () => true,
          () => false,
        ),
        permission: await Notification.requestPermission(),
        opened: window.open(url) !== null,
      };
      return results;
    }, elsewhere);
    expect(results).toEqual({ ran: false, fetched: false, permission: 'denied', opened: false });
    const stayed = await app.inMain(({ BrowserWindow }, url) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
      return new Promise((resolve) =>
        webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
      );
    }, elsewhere);
    const windows = await app.inMain(({ BrowserWindow }) => BrowserWindow.getAllWindows().length);
    expect([stayed, windows, visits]).toEqual([true, 1, []]);
  });

  // The denials above are logged.
  app.errors.length = 0;
  server.close();
});
