import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, createWorkspace } from '../engine/engine.fixture.ts';
import { startProgram } from '../engine/program.fixture.ts';
import { AS_NOBODY, NOBODY, canBeNobody, giveTo } from './other-user.fixture.ts';

/** A workspace that has been fetched once, by a user who is not root. */
async function usersWorkspace() {
  const workspace = createWorkspace(['a']);
  const { folder, workspaceFile, dataDir } = workspace;
  const asUser = (verb: string) =>
    startProgram(
      [...AS_NOBODY, process.execPath, CLI, verb, '--workspace', workspaceFile, '--data', dataDir],
      {
        HOME: folder,
      },
    ).ended;
  giveTo(NOBODY, folder);
  expect(await asUser('fetch')).toMatchObject({ status: 0 });
  return { ...workspace, asUser };
}

describe.runIf(canBeNobody)("a user's data folder", () => {
  test('that is read-only is named as the cause', async () => {
    const { dataDir, asUser } = await usersWorkspace();
    chmodSync(dataDir, 0o500);
    for (const result of await Promise.all([asUser('fetch'), asUser('status')]))
      expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(`${dataDir} is read-only`) });
  });

  test('keeps root out, and what root left there before is named', async () => {
    const { dataDir, repos, cli, asUser } = await usersWorkspace();
    expect(await cli('fetch')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`sudo -u '#${NOBODY}'`),
    });

    giveTo(0, repos.a.dir);
    repos.a.commit('More');
    giveTo(NOBODY, repos.a.dir);
    const refs = join(dataDir, 'git/a/refs/heads');
    giveTo(0, refs);
    expect(await asUser('fetch')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`${refs} belongs to root`),
    });
    expect(readdirSync(join(dataDir, 'git'))).not.toContain('.damaged');

    giveTo(0, join(dataDir, 'control.db'));
    expect(await asUser('fetch')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/control\.db belongs to root.*chown/),
    });
  });
});
