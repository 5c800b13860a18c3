import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readOccupant } from '../control/occupant.ts';
import { CLI, createWorkspace } from '../engine/engine.fixture.ts';
import { startProgram } from '../engine/program.fixture.ts';

test('the example unit starts the engine again after any exit, and never gives up', () => {
  const unit = readFileSync(join(import.meta.dirname, '../../docs/examples/nornir-console.service'), 'utf8');
  expect(unit.match(/^(Restart|StartLimit).*/gm)).toEqual([
    'StartLimitIntervalSec=0',
    'Restart=always',
    'RestartSec=5',
  ]);
});

// The unit of release 0.2 may still be installed. It stays down after status 2, and after an end by SIGHUP.
test('a taken metrics port is a failure, not wrong usage', async () => {
  const taken = createServer();
  await once(taken.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void taken.close());
  expect(
    await createWorkspace([]).cli('serve', '--metrics', String((taken.address() as AddressInfo).port)),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('address already in use'),
  });
});

test.skipIf(process.platform === 'win32')('a service outlasts SIGHUP', async () => {
  const { serve, cli } = createWorkspace([]);
  const server = await serve();
  server.child.kill('SIGHUP');
  expect(await cli('fetch', '--require-engine')).toMatchObject({ status: 0 });
});

test.runIf(process.platform === 'linux')('in a terminal that is closed, it stops in good order', async () => {
  const { workspaceFile, dataDir } = createWorkspace([]);
  const command = `exec '${process.execPath}' '${CLI}' serve --workspace '${workspaceFile}' --data '${dataDir}'`;
  const terminal = startProgram(['script', '--quiet', '--command', command, '/dev/null']);
  onTestFinished(() => void terminal.child.kill('SIGKILL'));
  await expect.poll(() => terminal.output.stdout).toContain('"started"');
  terminal.child.kill('SIGKILL');
  await expect.poll(() => readOccupant(dataDir)).toBeNull();
  expect(existsSync(join(dataDir, 'engine.run'))).toBe(false);
});
