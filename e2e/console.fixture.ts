import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { ALL_CURRENT } from '../electron/lenses/counts.fixture.ts';
import { App, type LaunchOptions } from './app.fixture.ts';
import { healthOf } from './window.fixture.ts';

export { App, expect };

interface Fixtures {
  /** An empty folder that is removed after the test. */
  folder: string;
  /** Launches the app with user-data and data folders of its own. An error in its page fails the test. */
  launch(options?: Partial<LaunchOptions>): Promise<App>;
}

export const test = base.extend<Fixtures>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async folder({}, use) {
    const folder = mkdtempSync(join(tmpdir(), 'nornir-e2e-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  async launch({ folder }, use, info) {
    const apps: App[] = [];
    await use(async (options = {}) => {
      const app = await App.launch({
        userDataDir: join(folder, `user-data-${apps.length}`),
        dataDir: options.workspaceFile === undefined ? undefined : join(folder, 'data'),
        ...options,
        // A workspace that is opened from the window gets the default data folder, which must not be the user's.
        env: { XDG_DATA_HOME: join(folder, 'data-home'), ...options.env },
      });
      apps.push(app);
      return app;
    });
    for (const [index, app] of apps.entries()) {
      if (info.status !== info.expectedStatus)
        await app.page
          .screenshot({ path: info.outputPath(`window-${index}.png`), timeout: 5000 })
          .catch(() => {});
      await app.close();
    }
    expect(
      apps.flatMap((app) => app.errors),
      'errors in the page',
    ).toEqual([]);
  },
});

/** Writes a workspace file whose members are the repositories at `paths`, named after their folders. */
export function writeWorkspace(folder: string, paths: string[], settings = '[console]\npoll = "1s"'): string {
  const file = join(folder, 'nornir-workspace.toml');
  const members = paths.map((path) => `[repos.${basename(path, '.git')}]\npath = ${JSON.stringify(path)}`);
  writeFileSync(file, `${['[workspace]\nname = "nordisk"', ...members, settings].join('\n\n')}\n`);
  return file;
}

export async function expectAllCurrent(page: Page): Promise<void> {
  await expect(healthOf(page)).toContainText(`${ALL_CURRENT} lenses current`);
}

/** Fails on any finding of axe in the page as it stands. */
export async function expectAccessible(page: Page): Promise<void> {
  // Axe's default mode opens a second page, which Electron cannot.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const findings = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target.join(' ')}: ${node.failureSummary}`),
  );
  expect(findings).toEqual([]);
}

export async function expectAccessibleInBothThemes(app: App): Promise<void> {
  for (const theme of ['light', 'dark'] as const) {
    await app.setTheme(theme);
    // Soft, so that one run reports on every pane.
    await expect.soft(expectAccessible(app.page), theme).resolves.toBeUndefined();
  }
}
