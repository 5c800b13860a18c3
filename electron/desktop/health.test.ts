import { expect, test } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import { sampleCell, sampleLedger, sampleMember } from '../../shared/ledger.fixture.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { createWorkspaceFile } from '../workspace/edit-workspace-file.ts';
import { type Health, healthOf, watchHealth } from './health.ts';
import { openTarget } from './open-target.ts';
import { keepSession } from './session.ts';

test('13 of 13 hides neither a member that fails nor a lost connection', () => {
  const members = [sampleMember('alpha', { error: 'No route' })];
  expect(healthOf('connected', sampleLedger(['alpha'], { members }))).toMatchObject({
    level: 'trouble',
    lines: [expect.any(String), '1 member failing'],
  });
  expect(healthOf('disconnected', sampleLedger(['alpha'])).level).toBe('unknown');
});

test.each([
  ['current', 'current'],
  ['missing', 'stale'],
  ['failed', 'trouble'],
] as const)('a %s cell shows as %s', (state, level) => {
  const cells = [sampleCell('alpha', 'churn', { state })];
  expect(healthOf('connected', sampleLedger(['alpha'], { cells })).level).toBe(level);
});

test('the tray follows a real engine, and is told only of differences', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'a.py': 'def a():\n    pass\n' });
  const folder = temporaryFolder();
  const workspaceFile = `${folder}/nornir-workspace.toml`;
  await createWorkspaceFile(workspaceFile, 'nordisk', [repository.dir]);
  const session = keepSession(
    { kind: 'local', workspaceFile, dataDir: `${folder}/data` },
    {
      clock: systemClock,
      openLine: (target, options) => openTarget(target, { ...options, demoFolder: folder }),
      onConnected: () => {},
    },
  );
  const shown: Health[] = [];
  watchHealth(session, (health) => void shown.push(health));
  try {
    await expect
      .poll(() => shown.at(-1))
      .toEqual({ level: 'current', lines: ['nordisk: 13 of 13 lenses current'] });
    await session.request('jera.pause', { reason: '' });
    await expect.poll(() => shown.at(-1)!.lines).toContain('The chain is paused');
    shown.forEach((health, index) => expect(health).not.toEqual(shown[index - 1]));
  } finally {
    await session.close();
  }
});
