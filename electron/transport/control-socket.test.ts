import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PROTOCOL } from '../../shared/contract/workspace.ts';
import { isHealthy } from '../../shared/describe.ts';
import { VERSION } from '../../shared/version.ts';
import { readOccupant } from '../control/data-folder.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { startEngine } from '../engine/engine.ts';
import { MAX_UNSENT_BYTES } from './control-socket.ts';
import { attachTo, openSocket } from './link.ts';
import { sshArguments } from './ssh.ts';
import { MAX_REQUEST_LENGTH, decode, encode, engineMessage } from './wire.ts';

const hello = (params = {}) =>
  encode({
    id: 1,
    method: 'engine.hello',
    params: { protocol: PROTOCOL, version: VERSION, operator: 'second', ...params },
  });

async function served() {
  const workspace = createWorkspace(['a']);
  const running = await workspace.start();
  const line = (await attachTo(workspace.dataDir, 'events'))!;
  onTestFinished(() => line.close());
  const raw = async () => (await openSocket(workspace.dataDir))!.on('error', () => undefined);
  const ask = async (text: string) => {
    const socket = await raw();
    socket.write(text);
    for await (const message of decode(socket, engineMessage, Infinity)) return message;
  };
  return { ...workspace, ...running, client: line.connection, raw, ask };
}

test("operators see each other's actions, a job row says who pressed, and a holder that dies opens the gate", async () => {
  const { client, request, until, raw } = await served();
  await until(isHealthy);
  const seen: unknown[] = [];
  client.subscribe(
    ({ name, payload }) =>
      name === 'ledger.changed' && seen.push(payload.chain.hold?.state, payload.chain.repopulate?.by),
  );
  const holder = await raw();
  holder.write(hello() + encode({ id: 2, method: 'exclusive.acquire', params: { command: 'cargo bench' } }));
  await expect.poll(() => seen).toContain('exclusive');

  const first = await request('repopulate.start', {});
  await expect.poll(() => seen).toContain('operator');
  expect(await client.request('repopulate.start', {})).toEqual({
    accepted: false,
    runningJobId: first.accepted && first.jobId,
  });
  holder.destroy();
  await until(isHealthy);
  expect(await client.request('jobs.list', { kind: 'exclusive' })).toMatchObject([
    { operator: 'second', status: 'stopped' },
  ]);
});

test('an oversized or malformed message closes that connection only, saying why, and a wrong request not even that', async () => {
  const { client, raw, ask } = await served();
  const tooLong = 'can have 1,048,576 characters at most';
  for (const [text, reason] of [
    ...['not json\n', '{"id":"one"}\n', 'null\n'].map((text) => [text, 'is not a Nornir Console message']),
    ['x'.repeat(MAX_REQUEST_LENGTH + 1), tooLong],
    [`${'x'.repeat(MAX_REQUEST_LENGTH + 1)}\n`, tooLong],
  ]) {
    const socket = await raw();
    socket.write(text);
    expect(await Array.fromAsync(decode(socket, engineMessage, Infinity))).toEqual([
      { event: 'dropped', payload: { reason: expect.stringContaining(reason) } },
    ]);
  }
  await expect(client.request('jera.pause', { reason: 'x'.repeat(MAX_REQUEST_LENGTH) })).rejects.toThrow(
    tooLong,
  );
  expect(await ask(encode({ id: 1, method: 'ledger.get' }))).toMatchObject({
    failure: { message: expect.stringContaining('engine.hello') },
  });
  await expect(client.request('jera.cancel', { jobId: 'one' as never })).rejects.toMatchObject({
    code: 'usage',
  });
  await expect(client.request('constructor' as never, {} as never)).rejects.toThrow('has no request');
  expect((await client.request('ledger.get', {})).workspace).toBe('test');
});

test('a client that stops reading is dropped before much is kept for it', async () => {
  const { engine, raw, client } = await served();
  client.close();
  const socket = await raw();
  socket.write(hello({ watch: 'window' }));
  await once(socket, 'readable');
  const body = 'x'.repeat(2 ** 20);
  for (let bytes = 0; bytes < 2 * MAX_UNSENT_BYTES; bytes += body.length) {
    engine.core.emit({
      name: 'alerts.notify',
      payload: { id: '1', title: '', body, place: { pane: 'ledger' } },
    });
  }
  await expect.poll(() => engine.core.windows()).toBe(0);
});

test('a peer of another protocol is refused with a message naming both versions', async () => {
  const { ask } = await served();
  const message = expect.stringMatching(new RegExp(`${VERSION}.*9\\.9\\.9`));
  expect(await ask(hello({ protocol: PROTOCOL + 1, version: '9.9.9' }))).toMatchObject({
    failure: { code: 'refused', message },
  });
});

test.skipIf(process.platform === 'win32').each(['data', 'deep'.repeat(30)])(
  'only its user can open the socket, in %s',
  async (name) => {
    const { folder, workspaceFile } = createWorkspace([]);
    const dataDir = join(folder, name);
    const engine = await startEngine({ workspaceFile, dataDir, role: 'serve' });
    onTestFinished(() => engine.stop());
    const path = readOccupant(dataDir)!.socket!;
    expect([statSync(dirname(path)).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
    expect((await openSocket(dataDir))?.destroy()).toBeDefined();
    if (process.getuid?.() !== 0) return;

    // Root can become somebody else, and try for real.
    for (const open of [folder, dataDir]) chmodSync(open, 0o755);
    const script = `process.setuid(65534); require('net').connect(process.argv[1], process.exit).on('error', (e) => console.log(e.code))`;
    expect(spawnSync(process.execPath, ['-e', script, path], { encoding: 'utf8' }).stdout).toBe('EACCES\n');
  },
);

test('a host that could pass for an option is refused, and paths reach the far side as they were typed', () => {
  for (const host of ['-oProxyCommand=x', 'ops@-x', 'oden;x', 'a b', '']) {
    expect(() => sshArguments({ host, window: false })).toThrow('is not a host name');
  }
  const workspaceFile = `it's $HOME; å.toml`;
  const command = sshArguments({ host: 'ops@oden', workspaceFile, dataDir: '~/da ta', window: true }).at(-1)!;
  const words = spawnSync('sh', ['-c', `printf '%s\\n' ${command}`], {
    encoding: 'utf8',
    env: { HOME: '/home/ops' },
  }).stdout;
  expect(words.trim().split('\n')).toEqual([
    'nornir-console',
    'attach',
    '--workspace',
    workspaceFile,
    '--data',
    '/home/ops/da ta',
  ]);
});
