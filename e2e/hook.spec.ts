import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { AS_NOBODY, NOBODY, canBeNobody, giveTo } from '../electron/cli/other-user.fixture.ts';
import { readOccupant } from '../electron/control/occupant.ts';
import { startProgram } from '../electron/engine/program.fixture.ts';
import { createRepository, temporaryFolder } from '../electron/git/repository.fixture.ts';
import { startSshd } from './sshd.fixture.ts';

const root = join(import.meta.dirname, '..');
const COMMAND = join(root, 'scripts/nornir-console.js');
const documented = (file: string): string => readFileSync(join(root, 'docs', file), 'utf8');

test.skip(process.platform !== 'linux', 'The hook is for a Linux server.');

/** The engine's home folder, whose workspace has the bare repository of `gitHome` and polls it only at the start. */
function createServer() {
  const [home, gitHome] = [temporaryFolder(), temporaryFolder()];
  const checkout = createRepository(join(gitHome, 'checkout'));
  checkout.commit('Start');
  const bare = join(gitHome, 'engine.git');
  checkout.git('clone', '--bare', '.', bare);
  mkdirSync(join(bare, 'hooks'), { recursive: true });
  writeFileSync(join(home, '.gitconfig'), `[safe]\ndirectory = ${bare}\n`);
  writeFileSync(
    join(home, 'nornir-workspace.toml'),
    `[workspace]\nname = "w"\n[repos.engine]\npath = "${bare}"\n[console]\npoll = "1d"\n`,
  );
  const bin = join(gitHome, 'bin');
  mkdirSync(bin);
  const install = (file: string, text: string) => writeFileSync(file, text, { mode: 0o755 });
  install(join(bin, 'nornir-console'), `#!/bin/sh\nexec '${process.execPath}' '${COMMAND}' "$@"`);
  const PATH = `${bin}${delimiter}${process.env.PATH}`;
  const env = { HOME: home, XDG_DATA_HOME: '', PATH };
  const start = (...args: string[]) => startProgram(['env', '-C', home, 'nornir-console', ...args], env);
  const head = async () =>
    JSON.parse((await start('status', '--json').ended).stdout).members[0].publishedHead;
  return {
    ...{ home, gitHome, bin, checkout, bare, env, install, start, head },
    installHook: (user: string) =>
      install(
        join(bare, 'hooks/post-receive'),
        documented('examples/post-receive').replace(/\bnornir(?=@| \])/g, user),
      ),
    push: ['git', '-C', checkout.dir, 'push', '--quiet', bare, 'main'] as const,
    async serve() {
      const server = start('serve');
      const stop = async () => void (server.child.kill(), await server.ended);
      stops.push(stop);
      await expect
        .poll(() => readOccupant(join(home, '.local/share/nornir-console/workspaces/w'))?.socket)
        .toBeTruthy();
      await start('sync').ended;
      return stop;
    },
  };
}

const stops: (() => unknown)[] = [];
test.afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));
const me = (): string => execFileSync('id', ['-un'], { encoding: 'utf8' }).trim();

test("the documented hook brings a push from the engine's own account", async () => {
  const { checkout, env, push, head, installHook, serve } = createServer();
  installHook(me());
  const stop = await serve();
  const pushed = checkout.commit('More');
  expect(await startProgram(push, env).ended).toEqual({ status: 0, stdout: '', stderr: '' });
  await expect.poll(head).toBe(pushed);

  await stop();
  checkout.commit('Unseen');
  expect(await startProgram(push, env).ended).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('No engine'),
  });
});

test('the documented hook and key bring a push from a separate git account', async () => {
  test.skip(!canBeNobody, 'A second account takes root.');
  const { home, gitHome, bin, checkout, env, push, head, install, installHook, serve } = createServer();
  const sshd = await startSshd(gitHome);
  stops.push(sshd.close);
  install(join(bin, 'ssh'), `#!/bin/sh\nexec /usr/bin/ssh -F '${sshd.folder}/ssh-config' "$@"`);
  // A login starts in the engine's home folder, and finds the command.
  const restriction = /restrict,command="nornir-console fetch.*" /
    .exec(documented('server.md'))![0]
    .replace('"', `"cd ${home} && HOME=${home} ${bin}/`);
  const keys = join(sshd.folder, 'user-key.pub');
  writeFileSync(keys, restriction + readFileSync(keys, 'utf8'));
  installHook(me());
  const pushed = checkout.commit('More');
  giveTo(NOBODY, gitHome);
  giveTo(0, join(sshd.folder, 'host-key'));
  await serve();

  const asGit = (...command: string[]) =>
    startProgram([...AS_NOBODY, ...command], { ...env, HOME: gitHome }).ended;
  expect(await asGit(...push)).toEqual({ status: 0, stdout: '', stderr: '' });
  await expect.poll(head).toBe(pushed);
  expect(await asGit('ssh', '--', `${me()}@oden`, '--help')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no member "--help"'),
  });

  // Without the key it has no way in, and makes no data folder of its own.
  chmodSync(home, 0o711);
  for (const flag of ['--no-wait', '--require-engine']) {
    const direct = await asGit(
      'nornir-console',
      'fetch',
      flag,
      '--workspace',
      join(home, 'nornir-workspace.toml'),
    );
    expect(direct).toMatchObject({ status: 3, stderr: expect.stringContaining('No engine') });
  }
  expect(existsSync(join(gitHome, '.local'))).toBe(false);
});

test('--version and fetch --no-wait load neither the command line nor any package', async () => {
  const { home, env, serve } = createServer();
  await serve();
  const listLoads = `data:text/javascript,import { registerHooks } from 'node:module';
    registerHooks({ load(url, context, next) { if (url.startsWith('file:')) console.error(url.split('/').at(-1)); return next(url, context); } });`;
  const run = (...args: string[]) =>
    startProgram(['env', '-C', home, process.execPath, '--import', listLoads, COMMAND, ...args], env).ended;
  expect(await run('--version')).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
    stderr: 'nornir-console.js\npackage.json\n',
  });
  expect(await run('fetch', '--no-wait', 'engine')).toEqual({
    status: 0,
    stdout: 'Asked the engine to fetch engine.\n',
    stderr: 'nornir-console.js\nshortcut.cjs\n',
  });
  expect(readFileSync(join(root, 'out/main/shortcut.cjs'), 'utf8')).not.toMatch(
    /node_modules\/(zod|commander|better)/,
  );
});
