import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { CELLS, LENSES } from '../electron/lenses/counts.fixture.ts';
import { ledger } from '../shared/contract/ledger.ts';
import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam, TEAM_FUNCTIONS } from './team.fixture.ts';
import { cellOf } from './window.fixture.ts';

/** Puts a git on the PATH that is the real one, except that its fetches, but not its polls, wait between `hold` and `release`. */
function gateFetches(folder: string) {
  const [bin, gate, waiting] = ['bin', 'gate', 'waiting'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh
case " $* " in *" --dry-run "*) ;; *" fetch "*) while [ -e "${gate}" ]; do touch "${waiting}"; sleep 0.1; done ;; esac
exec "${git}" "$@"
`;
  mkdirSync(bin);
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 });
  return {
    env: { PATH: `${bin}${delimiter}${process.env.PATH}` },
    hold: () => writeFileSync(gate, ''),
    isWaiting: () => existsSync(waiting),
    release: () => rmSync(gate),
  };
}

test('from a push to an exported ledger, with Repopulate pressed during a fetch', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const fetches = gateFetches(folder);
  const app = await launch({ workspaceFile, env: fetches.env });
  const { page } = app;
  const cell = (repo: string) => cellOf(page, repo, 'complexity');
  const functions = async () => (await app.cli('lens', 'complexity', '--csv')).stdout;
  await expectAllCurrent(page);
  const first = await functions();
  for (const name of TEAM_FUNCTIONS) expect(first).toContain(name);

  await test.step("a push makes its member's cell stale, and the chain brings it back", async () => {
    // Paused, so that the stale cell is there for as long as it takes to see it.
    await app.cli('pause');
    alpha.commit('Add a function', {
      'src/more.rs': 'pub fn pushed(x: bool) -> u8 { if x { 1 } else { 2 } }\n',
    });
    await expect(cell('alpha')).toHaveAttribute('data-state', 'stale');
    await expect(cell('beta')).toHaveAttribute('data-state', 'current');
    await app.clickMenu('resume');
    await expect(cell('alpha')).toHaveAttribute('data-state', 'current');
    await expectAllCurrent(page);
    expect(await functions()).toContain('pushed');
  });

  fetches.hold();
  const head = alpha.commit('Add another', { 'src/last.rs': 'pub fn last() {}\n' });

  await test.step('Repopulate is accepted at the first press, and ends, while a fetch is in flight', async () => {
    await expect.poll(fetches.isWaiting).toBe(true);
    await page.getByRole('banner').getByRole('button', { name: 'Repopulate' }).click();
    const answer = page.getByRole('status', { name: 'Repopulate' });
    await expect(answer).toContainText(/Repopulate #\d+ (accepted|done)/);
    await expect(answer).toContainText(/Repopulate #\d+ done/);
    const jobs = await app.request('jobs.list', { kind: 'repopulate' });
    expect(jobs).toMatchObject([{ status: 'done' }]);
    await expect(answer).toContainText(`#${jobs[0]!.id} `);
    expect(await app.request('jobs.list', { kind: 'workspace_fetch', status: 'running' })).toMatchObject([
      { repo: 'alpha' },
    ]);
  });

  await test.step('the fetch ends, and all is current again', async () => {
    fetches.release();
    await expect
      .poll(() => app.request('ledger.get', {}))
      .toMatchObject({
        members: [{ publishedHead: head }, {}],
        lenses: { current: LENSES },
        chain: { state: 'idle' },
      });
    await expectAllCurrent(page);
  });

  await test.step('the export holds that ledger', async () => {
    const file = join(folder, 'ledger.json');
    await app.answerDialog(file);
    await page.getByRole('banner').getByRole('button', { name: 'Export' }).click();
    const dialog = page.getByRole('dialog', { name: 'Export the ledger' });
    await dialog.getByRole('radio', { name: /JSON/ }).click();
    await dialog.getByRole('button', { name: 'Save…' }).click();
    await expect(dialog).toBeHidden();
    const exported = ledger.parse(JSON.parse(readFileSync(file, 'utf8')));
    expect(exported).toMatchObject({
      workspace: 'nordisk',
      lenses: { current: LENSES, total: LENSES },
      members: [{ name: 'alpha', head, error: null }, { name: 'beta' }],
    });
    expect(exported.cells).toHaveLength(2 * CELLS);
    expect(exported.cells).toEqual((await app.request('ledger.get', {})).cells);
  });
});
