import { userInfo } from 'node:os';
import { join } from 'node:path';
import { ALL_CURRENT } from '../electron/lenses/counts.fixture.ts';
import { startCli } from './app.fixture.ts';
import { expect, expectAllCurrent, test } from './console.fixture.ts';
import { startSshd } from './sshd.fixture.ts';
import { createTeam } from './team.fixture.ts';

test('the window works through ssh, beside a second operator, and recovers from a cut', async ({
  folder,
  launch,
}) => {
  const { workspaceFile, alpha } = createTeam(folder);
  const dataDir = join(folder, "oden's data");
  const where = ['--workspace', workspaceFile, '--data', dataDir];
  const sshd = await startSshd(folder);
  const serve = startCli(['serve', ...where]);
  const onOden = (...args: string[]) => startCli([...args, ...where]).ended;
  try {
    await expect.poll(async () => (await onOden('status', '--check')).status).toBe(0);
    const app = await launch({ workspaceFile, dataDir, host: 'oden', env: sshd.env });
    const { page } = app;
    const answer = page.getByRole('status', { name: 'Repopulate' });
    const lost = page.getByRole('alert').filter({ hasText: 'Connection lost' });
    const repopulates = () => app.request('jobs.list', { kind: 'repopulate' });
    await expectAllCurrent(page);
    expect(await app.request('desktop.session', {})).toMatchObject({ engine: 'remote', host: 'oden' });

    await test.step("a second client is refused with the id of the window's Repopulate", async () => {
      // The pause keeps it running until the second client has asked.
      await onOden('pause');
      await page.getByRole('banner').getByRole('button', { name: 'Repopulate' }).click();
      await expect(answer).toContainText(/Repopulate #\d+ accepted/);
      const [job] = await repopulates();
      expect(job!.operator).toContain(userInfo().username);
      await expect(answer).toContainText(`#${job!.id} `);

      const second = await app.cli('repopulate', '--host', 'oden', '--json');
      expect([second.status, JSON.parse(second.stdout)]).toEqual([
        3,
        { accepted: false, runningJobId: job!.id },
      ]);
      await app.cli('resume', '--host', 'oden');
      await expect(answer).toContainText(`Repopulate #${job!.id} done`);
      await expectAllCurrent(page);
    });

    await test.step('a cut shows, the ledger stays but not as current, and a press is refused', async () => {
      sshd.cut();
      await expect(lost).toBeVisible();
      await expect(page.getByRole('gridcell', { name: /^hotspots of alpha/ })).toBeVisible();
      await expect(page.getByText(`${ALL_CURRENT} lenses current`)).toBeHidden();
      await expect(app.request('repopulate.start', {})).rejects.toMatchObject({ code: 'refused' });
    });

    await test.step('it reconnects by itself and catches up, and the press is not sent', async () => {
      await onOden('pause');
      alpha.commit('During the cut', { 'src/more.rs': 'pub fn more() {}\n' });
      await onOden('fetch');
      sshd.restore();
      await expect(lost).toBeHidden();
      await expect(page.getByRole('gridcell', { name: /^complexity of alpha: stale/ })).toBeVisible();
      await onOden('resume');
      await expectAllCurrent(page);
      expect(await repopulates()).toHaveLength(1);
    });
  } finally {
    sshd.close();
    serve.child.kill();
    await serve.ended;
  }
});
