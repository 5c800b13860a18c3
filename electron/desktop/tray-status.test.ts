import { expect, test } from 'vitest';
import { systemClock } from '../../shared/clock.ts';
import { sampleCell, sampleLedger, sampleMember } from '../../shared/ledger.fixture.ts';
import { toIso } from '../../shared/time.ts';
import { VirtualClock } from '../../shared/virtual-clock.fixture.ts';
import { createRepository, temporaryFolder } from '../git/repository.fixture.ts';
import { ALL_CURRENT } from '../lenses/counts.fixture.ts';
import { createWorkspaceFile } from '../workspace/edit-workspace-file.ts';
import { openTarget } from './open-target.ts';
import { keepSession, type SessionKeeper } from './session.ts';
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
  ['missing', 'working'],
  ['failed', 'trouble'],
] as const)('a %s cell shows as %s', (state, icon) => {
  const cells = [sampleCell('alpha', 'churn', { state })];
  expect(trayStatusOf('connected', sampleLedger(['alpha'], { cells })).icon).toBe(icon);
});

test('the tray stays calm within the target, and turns by itself when that passes', async () => {
  const clock = new VirtualClock();
  const cells = [sampleCell('alpha', 'churn', { state: 'stale', staleSince: toIso(clock.now()) })];
  const ledger = sampleLedger(['alpha', 'beta'], { cells });
  const session = {
    current: () => ({ state: 'connected', clockOffsetMs: 0 }),
    request: async (method: string) => (method === 'ledger.get' ? ledger : { targetLagMs: 1000 }),
    subscribe: () => {},
  } as unknown as SessionKeeper;
  const shown: TrayStatus[] = [];
  watchTrayStatus(session, clock, (status) => void shown.push(status));
  await clock.advance(1000);
  expect(shown.at(-1)).toEqual({
    icon: 'working',
    lines: [expect.stringContaining('1 of 2 members current')],
  });
  await clock.advance(1);
  expect(shown.at(-1)!.icon).toBe('stale');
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
  watchTrayStatus(session, systemClock, (status) => void shown.push(status));
  try {
    await expect
      .poll(() => shown.at(-1))
      .toEqual({ icon: 'current', lines: [`nordisk: ${ALL_CURRENT} lenses current, 1 of 1 member current`] });
    await session.request('jera.pause', { reason: '' });
    await expect.poll(() => shown.at(-1)!.lines).toContain('The chain is paused');
    expect(shown.at(-1)!.icon, 'a held chain gets no tick').toBe('stale');
    shown.forEach((status, index) => expect(status).not.toEqual(shown[index - 1]));
  } finally {
    await session.close();
  }
});
