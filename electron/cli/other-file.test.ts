import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';

test('an engine that follows another file is named, and passes no check of this one', async () => {
  const { folder, workspaceFile, cli, start } = createWorkspace(['a']);
  await (await start()).request('chain.sync', {});
  const [same, other] = [join(folder, 'same.toml'), join(folder, 'other.toml')];
  const text = readFileSync(workspaceFile, 'utf8');
  writeFileSync(same, text);
  writeFileSync(other, `${text}[repos.b]\npath = "nowhere"\n`);
  const named = expect.stringContaining(`follows ${workspaceFile}, which differs from ${other}`);
  expect(
    await Promise.all([
      cli('status', '--check', '--workspace', same),
      cli('status', '--check', '--workspace', other),
      cli('lens', 'complexity', '--workspace', other),
    ]),
  ).toMatchObject([
    { status: 0, stderr: '' },
    { status: 1, stderr: named, stdout: expect.stringContaining('1 of 1 member current') },
    { status: 0, stderr: named },
  ]);
});
