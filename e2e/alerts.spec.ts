import { renameSync } from 'node:fs';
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
import { button } from './window.fixture.ts';

test('an operator is called to a broken member, attends to the alert, and sees it resolve', async ({
  folder,
  launch,
}) => {
  const receiver = await startReceiver((response) => response.writeHead(404).end('<b>no_service</b>'));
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
    await button(page, 'Silence…').click();
    await page.getByLabel('Until').fill('2h');
    await button(page, 'Silence').click();
    await button(page, 'End silence').click();
    await expect(button(page, 'Silence…')).toBeVisible();
  });

  await test.step('a dead delivery shows its answer as text, and is sent again', async () => {
    await button(page, 'Deliveries').click();
    await expect(page.getByText('HTTP 404 Not Found: <b>no_service</b>')).toBeVisible();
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
