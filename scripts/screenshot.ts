// Pictures of the built app's window, on any workspace. It needs a display: `npm run screenshot` finds one.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Command } from 'commander';
import { z } from 'zod';
import { App } from '../e2e/app.fixture.ts';
import { place } from '../shared/place.ts';

const options = new Command('screenshot')
  .option('--workspace <file>', 'default: the demo', (file) => resolve(file))
  .option('--data <dir>', 'default: a temporary folder', (dir) => resolve(dir))
  .option('--pane <panes...>', 'a pane, or a place such as "lenses?name=hotspots&repo=engine"', ['ledger'])
  .option('--theme <themes...>', 'light or dark', ['light'])
  .option('--size <sizes...>', 'WIDTHxHEIGHT of the page', ['1440x900'])
  .option('--wait-for <text>', 'text to wait for first', '13 of 13 lenses current')
  .option('--pause <reason>', 'then pause the chain')
  .option('--then-wait-for <text>', 'text to wait for last, such as "3 of 5 members current"')
  .requiredOption('--out <file>', 'a PNG file; {pane}, {theme} and {size} in its name are filled in')
  .parse()
  .opts<{
    workspace?: string;
    data?: string;
    pane: string[];
    theme: string[];
    size: string[];
    waitFor: string;
    pause?: string;
    thenWaitFor?: string;
    out: string;
  }>();

/** Time for a pane's requests and transitions. */
const SETTLE_MS = 1500;

const folder = mkdtempSync(join(tmpdir(), 'nornir-screenshot-'));
const app = await App.launch({
  workspaceFile: options.workspace,
  dataDir: options.data ?? join(folder, 'data'),
  userDataDir: join(folder, 'user-data'),
  // In place of the account and the machine that take the pictures.
  env: { NORNIR_OPERATOR: 'on-call' },
});
const waitFor = (text: string): Promise<void> =>
  app.page.getByText(text).first().waitFor({ timeout: 600_000 });
try {
  await waitFor(options.waitFor);
  await app.request('changes.workOut', {});
  if (options.pause !== undefined) await app.request('jera.pause', { reason: options.pause });
  if (options.thenWaitFor !== undefined) await waitFor(options.thenWaitFor);
  for (const spot of options.pane) {
    const [pane, query] = spot.split('?');
    await app.navigate(
      place.parse({
        pane,
        ...Object.fromEntries(
          Array.from(new URLSearchParams(query), ([key, value]) => [
            key,
            ['line', 'id', 'against', 'days'].includes(key) ? Number(value) : value,
          ]),
        ),
      }),
    );
    // Away from anything that has a tip or a hover.
    await app.page.mouse.move(0, 0);
    for (const size of options.size) {
      const [width, height] = z.tuple([z.int(), z.int()]).parse(size.split('x').map(Number));
      await app.resize(width, height);
      for (const theme of options.theme) {
        await app.setTheme(z.enum(['light', 'dark']).parse(theme));
        await setTimeout(SETTLE_MS);
        const name = spot.replaceAll(/\W+/g, '-');
        const path = options.out.replace('{pane}', name).replace('{theme}', theme).replace('{size}', size);
        await app.page.screenshot({ path });
        console.log(path);
      }
    }
  }
} finally {
  await app.close();
  rmSync(folder, { recursive: true, force: true });
  for (const error of app.errors) console.error(`Error in the page: ${error}`);
}
