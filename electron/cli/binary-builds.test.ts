import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeWasm } from '../demo/write-wasm.ts';
import { CLI, createWorkspace } from '../engine/engine.fixture.ts';
import { startProgram } from '../engine/program.fixture.ts';

test('a build is added through the socket, and is listed and compared by its id with no engine and no file', async () => {
  const { folder, repos, workspaceFile, dataDir, start } = createWorkspace(['a']);
  const inFolder = ['sh', '-c', 'cd "$0" && exec "$@"', folder, process.execPath, CLI] as const;
  const binary = (...args: string[]) =>
    startProgram([...inFolder, 'binary', ...args, '--workspace', workspaceFile, '--data', dataDir]).ended;
  const [old, fresh] = [['u8'], ['u8', 'u16']].map((types) => {
    const file = join(folder, `${types.length}.wasm`);
    writeFileSync(file, writeWasm(types.map((type) => ({ name: `app::show::<${type}>`, terms: [1, 2] }))));
    return file;
  }) as [string, string];
  repos.a.commit('Grow');
  const { engine } = await start('sync');

  const [added, refused] = await Promise.all([
    binary('add', 'a', old, '--commit', 'HEAD^', '--name', 'app\x1b[2J'),
    binary('add', 'a', workspaceFile),
  ]);
  expect(added).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Recorded as #1: app\\u001b[2J of a'),
  });
  expect(refused).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nornir-workspace.toml is not'),
  });
  await engine.stop();
  rmSync(old);
  writeFileSync(join(folder, '#1'), 'This file does not hide the build.');

  const [listed, shown, diff] = await Promise.all([
    binary('list', '--json'),
    binary('show', '1'),
    binary('diff', '#1', fresh),
  ]);
  expect(JSON.parse(listed.stdout)).toMatchObject({
    total: 1,
    builds: [{ id: 1, subject: 'Begin', format: 'wasm' }],
  });
  expect(shown.stdout).toMatch(/^wasm, /);
  expect(diff.stdout).toMatch(/1 → 2 {2}app::show\n/);
});
