import { join } from 'node:path';
import { oldCliCommand, WHY_NO_OLD_RELEASE } from '../electron/engine/old-release.fixture.ts';
import { startProgram } from '../electron/engine/program.fixture.ts';
import type { TestRepository } from '../electron/git/repository.fixture.ts';
import { pane, type Place } from '../shared/place.ts';
import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { createTeam } from './team.fixture.ts';
import { button, healthOf, panelOf } from './window.fixture.ts';

test.skip(WHY_NO_OLD_RELEASE !== null, WHY_NO_OLD_RELEASE ?? '');

const NEEDS_NEWER = /needs? a newer engine/;

/** So that each picture is drawn from the columns that 0.2 has. */
function fillEveryLens(repo: TestRepository, other: TestRepository): void {
  const sum = Array.from({ length: 30 }, (_, n) => `    total += ${n}`).join('\n');
  const source = (imported: string, round: number) =>
    `import ${imported}\n\ndef add(total):\n${sum}\n    return ${round}\n`;
  for (let round = 0; round < 5; round++)
    repo.commit('Tangle', { 'one.py': source('two', round), 'two.py': source('one', round) });
  repo.commit('Disagree', {
    'src/generic.rs': 'pub fn same<T>(t: T) -> T { t }\npub fn both() { same::<u8>(1); same::<u16>(1); }\n',
    'package.json': '{"dependencies":{"zod":"3"}}',
  });
  other.commit('Disagree', { 'package.json': '{"dependencies":{"zod":"4"}}' });
}

test('the window works on an engine of release 0.2, and says what needs a newer one', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha, beta } = createTeam(folder);
  fillEveryLens(alpha, beta);
  const where = ['--workspace', workspaceFile, '--data', join(folder, 'data')];
  const old = (...args: string[]) => startProgram([...oldCliCommand(), ...args, ...where]);
  const serve = old('serve');
  try {
    await expect.poll(() => serve.output.stderr).toContain('all lenses current');
    const app = await launch({ workspaceFile });
    const { page } = app;
    const main = page.getByRole('main');
    const visited = new Set<string>();
    const show = async (place: Place, text: string | RegExp) => {
      visited.add(place.pane);
      await app.navigate(place);
      await expect(main).toContainText(text);
      await expect(main.getByRole('status').filter({ hasText: 'Loading' })).toHaveCount(0);
      // A function's callees in its own member are known to 0.2.
      expect(await main.innerText(), JSON.stringify(place)).not.toMatch(
        /could not be|has no request|none found(?! in alpha)/i,
      );
    };
    await expectAllCurrent(page);
    await expect(page.getByRole('alert')).toContainText('is Nornir Console 0.2.0');

    await test.step('a push, a pause and a Repopulate', async () => {
      await app.clickMenu('pause');
      await page.getByLabel('Reason').fill('disk swap');
      await page.keyboard.press('Enter');
      await expect(healthOf(page)).toContainText('disk swap');
      alpha.commit('Call it', { 'src/more.rs': 'pub fn more() -> i32 { crate::in_rust(1) }\n' });
      await expect(page.getByRole('gridcell', { name: /^complexity of alpha: stale/ })).toBeVisible();
      await app.clickMenu('resume');
      await expectAllCurrent(page);
      await button(page.getByRole('banner'), 'Repopulate').click();
      await expect(page.getByRole('status', { name: 'Repopulate' })).toContainText(/#\d+ done/);
    });

    await test.step('the panes that 0.2 had', async () => {
      await app.request('snapshots.take', { note: 'by the window' });
      await app.request('alerts.test', {});
      await show({ pane: 'jera' }, 'complexity');
      await show({ pane: 'status', repo: 'alpha' }, alpha.head().slice(0, 7));
      await show({ pane: 'lag' }, /needs a newer engine.*Caught up/s);
      await show({ pane: 'snapshots' }, 'by the window');
      await show({ pane: 'alerts' }, /test/i);
      await show({ pane: 'alerts', name: 'endpoints' }, 'url_env');
      await expect(main).not.toContainText('findings = ');
      await show({ pane: 'alerts', name: 'scheduled' }, 'Prune history');
      for (const { name, question } of await app.request('lenses.list', {})) {
        await show({ pane: 'lenses', name }, question);
        await expect(main.getByRole('status').filter({ hasText: /^[1-9]\d* rows?$/ }), name).toBeVisible();
        // How much it read.
        await expect(main).toContainText(NEEDS_NEWER);
      }
      await show({ pane: 'lenses', name: 'complexity' }, 'in_python');
    });

    await test.step('the new parts of those panes', async () => {
      await main.getByLabel('Filter rows').fill('ccn>1');
      await expect(main).toContainText('Comparisons need a newer engine');
      await show({ pane: 'lenses', name: 'change_risk' }, 'Call it');
      await main.getByRole('row', { name: 'Call it' }).click();
      await expect(panelOf(page)).toContainText(/1 file changed.*needs a newer engine/s);
      await show(
        { pane: 'coderoom', repo: 'alpha', path: 'src/lib.rs', line: 1 },
        /Callers.*more.*not searched/s,
      );
      await expect(panelOf(page)).toContainText(NEEDS_NEWER);
      await page.getByRole('radio', { name: 'Importers' }).click();
      await expect(panelOf(page)).toContainText(/older than the window.*needs a newer engine/s);
      await app.navigate({ pane: 'coderoom', repo: 'alpha', path: 'one.py' });
      await page.getByRole('radio', { name: 'Lenses' }).click();
      await expect(panelOf(page)).toContainText(/Duplicates.*Import cycles.*One of 2 files/s);
      await show({ pane: 'lenses', name: 'duplicates' }, 'one.py');
      await show({ pane: 'lag' }, 'Caught');
      await show({ pane: 'ledger' }, /Latest changes.*needs a newer engine/s);
    });

    await test.step('the new panes', async () => {
      for (const name of ['changes', 'findings', 'trends'])
        await show({ pane: 'changes', name }, NEEDS_NEWER);
      await show({ pane: 'binary' }, /Binary.*needs a newer engine/s);
      await show({ pane: 'dependencies' }, /Dependencies.*needs a newer engine/s);
    });
    expect([...visited].sort()).toEqual(pane.options.toSorted());
  } finally {
    serve.child.kill('SIGKILL');
    await serve.ended;
  }
});
