import { join } from 'node:path';
import { createRepository } from '../electron/git/repository.fixture.ts';
import {
  expect,
  expectAccessibleInBothThemes,
  expectAllCurrent,
  test,
  writeWorkspace,
} from './console.fixture.ts';
import { openPane, selectedLine } from './window.fixture.ts';

const manifest = (name: string, requires = ''): string =>
  `[package]\nname = "${name}"\nversion = "1.0.0"\n[dependencies]\n${requires}\n`;

test('the graph leads to a skewed requirement, and the Coderoom to a caller in another member', async ({
  folder,
  launch,
}) => {
  const wire = createRepository(join(folder, 'wire'));
  wire.commit('Start', { 'Cargo.toml': manifest('wire'), 'src/lib.rs': 'pub fn parse() {}\n' });
  const server = createRepository(join(folder, 'server'));
  server.commit('Start', {
    'Cargo.toml': manifest('server', 'wire = "0.3"'),
    'src/lib.rs': 'use wire::parse;\npub fn serve() { parse(); }\n#[test]\nfn serves() { serve(); }\n',
  });
  const app = await launch({ workspaceFile: writeWorkspace(folder, [server.dir, wire.dir]) });
  const { page } = app;
  const nodes = page.getByRole('group', { name: 'Members in build order' }).getByRole('button');
  await expectAllCurrent(page);

  await test.step('the picture, by keyboard', async () => {
    await openPane(page, 'Dependencies');
    await expect(nodes).toHaveText(['wire', 'server']);
    await expect(nodes.last()).toHaveAccessibleName('server, stage 2, requires another version');
    await nodes.first().press('Enter');
    const panel = page.getByRole('complementary', { name: 'wire' });
    await expect(panel).toContainText('wire 0.3, but 1.0.0 is mirrored');
    await expectAccessibleInBothThemes(app);
    await panel.getByRole('link', { name: 'Cargo.toml' }).click();
    await expect(selectedLine(page)).toContainText('wire = "0.3"');
  });

  await test.step('callers, tests and importers across members', async () => {
    await app.navigate({ pane: 'coderoom', repo: 'wire', path: 'src/lib.rs', line: 1 });
    const about = page.getByRole('complementary', { name: 'About this file' });
    await expect(about.getByRole('listitem')).toHaveText([/^serve.*requires 0\.3/, /^serves.*requires 0\.3/]);
    await expectAccessibleInBothThemes(app);
    await about.getByRole('radio', { name: 'Importers' }).click();
    await about.getByRole('link', { name: 'lib.rs:1' }).click();
    await expect(selectedLine(page)).toContainText('use wire::parse');
  });

  await test.step('a push to the dependant shows in the picture', async () => {
    await app.navigate({ pane: 'dependencies' });
    server.commit('Catch up', { 'Cargo.toml': manifest('server', 'wire = "1"') });
    await app.request('members.fetch', { repo: 'server' });
    await expect(nodes.last()).toHaveAccessibleName('server, stage 2');
  });
});
