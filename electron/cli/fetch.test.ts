import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createWorkspace } from '../engine/engine.fixture.ts';
import { fetchWithoutWaiting } from './shortcut.ts';

test('with no engine, a fetch that insists on one is refused, and any other says where it works', async () => {
  const { dataDir, write, cli } = createWorkspace(['a']);
  for (const flag of ['--no-wait', '--require-engine'])
    expect(await cli('fetch', flag)).toEqual({
      status: 3,
      stdout: '',
      stderr: expect.stringContaining('No engine'),
    });
  expect(existsSync(dataDir)).toBe(false);

  expect(await cli('fetch')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('published'),
    stderr: expect.stringContaining(`No engine is running on ${dataDir}`),
  });
  write(['a', 'gone']);
  expect(await cli('fetch', '--quiet')).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^gone: .* does not exist.*\n$/),
  });
});

test('--no-wait is answered while the source has not answered', async () => {
  const silent = createServer((socket) => socket.on('error', () => undefined).resume());
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void silent.close());
  const address = `git://127.0.0.1:${(silent.address() as AddressInfo).port}/slow`;
  const { workspaceFile, dataDir, cli, start } = createWorkspace([], `[repos.slow]\ngit = "${address}"`);
  await start();

  expect(await cli('fetch', '--no-wait', '--quiet', 'slow')).toEqual({ status: 0, stdout: '', stderr: '' });
  const shortcut = (...args: string[]) =>
    fetchWithoutWaiting(['--no-wait', '--quiet', '--workspace', workspaceFile, '--data', dataDir, ...args]);
  expect(await shortcut('slow')).toBe(true);
  await expect(shortcut('typo')).rejects.toThrow(/no member "typo"/);
  const { members } = JSON.parse((await cli('fetch', '--no-wait', '--json')).stdout);
  expect(members).toMatchObject([{ name: 'slow', error: null }]);
});
