import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { LENSES } from '../../electron/lenses/counts.fixture.ts';
import { cliCommand } from '../app.fixture.ts';
import { expect, test } from '../console.fixture.ts';
import { createTeam, TEAM_FUNCTIONS } from '../team.fixture.ts';
import { builtProgram } from './copy-app.fixture.ts';

// Installing takes minutes on a slow line.
test.slow();

const root = join(import.meta.dirname, '..', '..');

/** A user's shell: the machine's own Node, no display, and nothing that npm or our set-up added. */
function asUser(folder: string) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(npm_|DISPLAY$|ELECTRON_OVERRIDE|NODE$|INIT_CWD$)/.test(name),
  );
  const path = process.env
    .NORNIR_TEST_HOST_PATH!.split(':')
    .filter((entry) => !entry.includes('node_modules'));
  const env = { ...Object.fromEntries(kept), PATH: path.join(':'), XDG_CACHE_HOME: join(folder, 'cache') };
  return { cwd: folder, env, encoding: 'utf8' } as const;
}

function runAsUser(folder: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { ...asUser(folder), stdio: 'pipe' });
}

async function expectToWork(folder: string, command: string): Promise<void> {
  const where = ['--workspace', createTeam(folder).workspaceFile, '--data', join(folder, 'data'), '--json'];
  expect(JSON.parse(runAsUser(folder, command, 'sync', ...where)).lenses).toEqual({
    current: LENSES,
    total: LENSES,
  });
  const rows = runAsUser(folder, command, 'lens', 'complexity', ...where);
  for (const name of TEAM_FUNCTIONS) expect(rows).toContain(name);
  expect(spawnSync(command, ['lens', 'no_such_lens', ...where], asUser(folder)).status).toBe(2);

  // On an old Node the command is a relay, whose engine must end with it, however it ends.
  const chainState = () => JSON.parse(runAsUser(folder, command, 'status', ...where)).chain.state;
  for (const [signal, ending] of [
    ['SIGTERM', [0, null]],
    ['SIGKILL', [null, 'SIGKILL']],
  ] as const) {
    const serve = spawn(command, ['serve', ...where], { ...asUser(folder), stdio: 'ignore' });
    const ended = once(serve, 'exit');
    await expect
      .poll(chainState)
      .toBe('idle')
      .finally(() => serve.kill(signal));
    expect(await ended).toEqual(ending);
    await expect.poll(chainState).toBe('offline');
  }
}

function install(folder: string, what: string): string {
  writeFileSync(join(folder, 'package.json'), '{}');
  runAsUser(folder, 'npm', 'install', what);
  console.log(`Installed on Node ${runAsUser(folder, 'node', '--version').trim()}`);
  return join(folder, 'node_modules', '.bin', 'nornir-console');
}

test('the package has its fuses set', async () => {
  const wire = await getCurrentFuseWire(builtProgram);
  const isOn = (fuse: FuseV1Options) => String.fromCharCode(wire[fuse]!) === '1';
  expect(isOn(FuseV1Options.EnableNodeCliInspectArguments)).toBe(false);
  expect(isOn(FuseV1Options.EnableNodeOptionsEnvironmentVariable)).toBe(false);
  expect(isOn(FuseV1Options.GrantFileProtocolExtraPrivileges)).toBe(false);
  expect(isOn(FuseV1Options.OnlyLoadAppFromAsar)).toBe(true);
});

test("the package's command syncs with no display, through a link", async ({ folder }) => {
  mkdirSync(join(folder, 'bin'));
  symlinkSync(cliCommand[0], join(folder, 'bin', 'nornir-console'));
  await expectToWork(folder, join(folder, 'bin', 'nornir-console'));
});

test("the command syncs when installed from npm pack's tarball", async ({ folder }) => {
  runAsUser(folder, 'npm', 'pack', root);
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'))!;
  await expectToWork(folder, install(folder, join(folder, tarball)));
});

test('the command syncs when installed from a git URL', async ({ folder }) => {
  await expectToWork(folder, install(folder, `git+${pathToFileURL(root).href}`));
});
