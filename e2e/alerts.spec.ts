import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startReceiver } from '../electron/alerts/receiver.fixture.ts';
import { createRepository } from '../electron/git/repository.fixture.ts';
import {
  expect,
  expectAccessible,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { button, openPane } from './window.fixture.ts';

test('an operator is called to a broken member, attends to the alert, and sees it resolve', async ({
  folder,
  launch,
}) => {
  const receiver = await startReceiver((response) => response.writeHead(410).end('<b>no_service</b>'));
  const repo = createRepository(join(folder, 'engine'));
  repo.commit('Begin', { 'src/lib.rs': 'pub fn answer() -> u32 { 42 }\n' });
  const settings = `[console]\npoll = "1s"\n\n[[alerts.webhooks]]\nname = "ops"\nurl = "${receiver.url}"`;
  const app = await launch({ workspaceFile: writeWorkspace(folder, [repo.dir], settings) });
  const { page } = app;
  await expectAllCurrent(page);

  await test.step('the notification opens the place', async () => {
    renameSync(repo.dir, `${repo.dir}-moved`);
    await expect
      .poll(() => app.notifications())
      .toMatchObject([{ title: 'engine cannot be fetched or republished' }]);
    await app.clickNotification(0);
    await expect(page.getByRole('heading', { level: 1, name: 'Status' })).toBeVisible();
  });

  await test.step('acknowledge and silence', async () => {
    const navigation = page.getByRole('navigation').getByRole('button', { name: 'Alerts' });
    await expect(navigation).toHaveText('Alerts1');
    await navigation.click();
    await button(page, 'Acknowledge').click();
    await expect(navigation).toHaveText('Alerts');
    // The badge has an answer of its own, and the buttons move once the card has its.
    await expect(button(page, 'Acknowledge')).toBeHidden();
    await button(page, 'Silence…').click();
    await page.getByLabel('Until').fill('2h');
    await button(page, 'Silence').click();
    await button(page, 'End silence').click();
    await expect(button(page, 'Silence…')).toBeVisible();
  });

  await test.step('a dead delivery shows its answer as text, and is sent again', async () => {
    await button(page, 'Deliveries').click();
    await expect(page.getByText('HTTP 410 Gone: <b>no_service</b>')).toBeVisible();
    await expectAccessibleInBothThemes(app);
    receiver.answer = 200;
    await button(page, 'Send again').click();
    await expect(page.getByText('Delivered to ops')).toBeVisible();
  });

  await test.step('it resolves, and a test goes through', async () => {
    renameSync(`${repo.dir}-moved`, repo.dir);
    await expect(page.getByText('No alert is firing')).toBeVisible();
    await receiver.received(3);
    await button(page, 'Send a test').click();
    await expect(page.getByText('Delivered to Desktop, ops')).toBeVisible();
    const types = receiver.posts.map(({ json }) => json.type);
    expect(types).toEqual(['alert.fired', 'alert.fired', 'alert.resolved', 'alert.test']);
    await page.getByRole('radio', { name: 'Endpoints' }).click();
    await expect(page.getByText('last delivered')).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('a Repopulate is set for later and cancelled', async () => {
    await page.getByRole('radio', { name: 'Scheduled' }).click();
    await button(page, 'Repopulate later…').click();
    await page.getByLabel('At', { exact: true }).fill('in 3h');
    await button(page, 'Schedule').click();
    const job = page.getByRole('listitem').filter({ hasText: 'Repopulate the workspace' });
    await job.getByRole('button', { name: 'Cancel' }).click();
    await expect(job).toContainText('cancelled');
    await expectAccessible(page);
  });
  await receiver.close();
});

test('a notification that the desktop refuses is not recorded as delivered', async ({ folder, launch }) => {
  const app = await launch({ workspaceFile: writeWorkspace(folder, []) });
  await openPane(app.page, 'Alerts');
  await app.failNotifications('UNErrorDomain error 1');
  const refused = await app.cli('alerts', 'test');
  expect([refused.status, refused.stdout]).toEqual([
    1,
    expect.stringMatching(/Desktop .*dead .*Not shown: UNErrorDomain error 1/),
  ]);
  await app.failNotifications(undefined);
  const shown = await app.cli('alerts', 'test');
  expect([shown.status, shown.stdout]).toEqual([0, expect.stringContaining('Shown on the desktop')]);
});

test("a window without the shell's variables takes them from a login shell, or opens and says so", async ({
  folder,
  launch,
}) => {
  test.skip(process.platform === 'win32', 'There, a launcher has the variables.');
  const receiver = await startReceiver();
  const webhook = (name: string) => `[[alerts.webhooks]]\nname = "${name}"\nurl_env = "NORNIR_${name}"`;
  writeFileSync(join(folder, '.profile'), `echo Welcome\nexport NORNIR_ops='${receiver.url}'\n`);
  const app = await launch({
    workspaceFile: writeWorkspace(folder, [], `${webhook('ops')}\n${webhook('pager')}`),
    env: { HOME: folder, SHELL: '/bin/sh' },
  });
  await expect(app.page.getByRole('alert')).toContainText(
    /1 webhook gets no alerts.*NORNIR_pager is not set/,
  );
  expect((await app.request('alerts.test', {})).deliveries).toMatchObject([
    { to: 'Desktop' },
    { to: 'ops', state: 'done' },
    { to: 'pager', state: 'dead' },
  ]);
  await receiver.close();
});
