import { expect, test } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import { sampleCell, sampleLedger, sampleMember } from '../../shared/ledger.fixture.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { createWorkspaceFile } from '../workspace/edit-workspace-file.ts';
import { openTarget } from './open-target.ts';
import { keepSession } from './session.ts';
import { type TrayStatus, trayStatusOf, watchTrayStatus } from './tray-status.ts';

test('13 of 13 hides neither a member that fails nor a lost connection', () => {
  const members = [sampleMember('alpha', { error: 'No route' })];
  expect(trayStatusOf('connected', sampleLedger(['alpha'], { members }))).toMatchObject({
    icon: 'trouble',
    lines: [expect.any(String), 'alpha cannot be fetched'],
  });
  expect(trayStatusOf('disconnected', sampleLedger(['alpha'])).icon).toBe('unknown');
});

test.each([
  ['current', 'current'],
  ['missing', 'stale'],
  ['failed', 'trouble'],
] as const)('a %s cell shows as %s', (state, icon) => {
  const cells = [sampleCell('alpha', 'churn', { state })];
  expect(trayStatusOf('connected', sampleLedger(['alpha'], { cells })).icon).toBe(icon);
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
      openLink: (target, options) => openTarget(target, { ...options, demoFolder: folder }),
      onConnected: () => {},
    },
  );
  const shown: TrayStatus[] = [];
  watchTrayStatus(session, (status) => void shown.push(status));
  try {
    await expect
      .poll(() => shown.at(-1))
      .toEqual({ icon: 'current', lines: ['nordisk: 13 of 13 lenses current'] });
    await session.request('jera.pause', { reason: '' });
    await expect.poll(() => shown.at(-1)!.lines).toContain('The chain is paused');
    expect(shown.at(-1)!.icon, 'a held chain gets no tick').toBe('stale');
    shown.forEach((status, index) => expect(status).not.toEqual(shown[index - 1]));
  } finally {
    await session.close();
  }
});
