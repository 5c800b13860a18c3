import { spawnSync } from 'node:child_process';
import { NUMSTAT_LOG } from './cold.ts';
import { type Figure, median, ratioFigure, repeat, timeMs } from './figures.ts';
import { run, serve } from './programs.ts';
import type { Stage, StagedMember } from './stage.ts';

const PEERS: [program: string, args: string[]][] = [
  ['lizard', ['.']],
  ['jscpd', ['--silent', '.']],
];

/** What somebody without us runs after a push. Peers that are not on PATH are left out, which makes the bar harder. */
async function rerun(stage: Stage, { dir }: StagedMember, runs: number): Promise<[string, number]> {
  const cwd = await stage.newFolder();
  await run('git', ['clone', '--quiet', dir, cwd]);
  const peers = PEERS.filter(([program]) => spawnSync(program, ['--version']).status === 0);
  const times = await repeat(runs, () =>
    timeMs(async () => {
      await run('git', NUMSTAT_LOG, { cwd });
      // lizard exits 1 when it finds a complex function.
      for (const [program, args] of peers) await run(program, args, { cwd, accepted: [0, 1] });
    }),
  );
  return [['git log', ...peers.map(([program]) => program)].join(' + '), median(times)];
}

export async function measurePush(stage: Stage, runs: number): Promise<Figure[]> {
  const [largest] = stage.members;
  if (largest === undefined) return [];
  await using server = await serve({ workspaceFile: stage.workspaceFile, dataDir: await stage.newFolder() });
  const pushes = await repeat(3 * runs, async () => {
    await largest.push();
    return timeMs(() => server.request('members.fetch', { repo: largest.name }).then(server.untilCurrent));
  });
  const polls = await repeat(3 * runs, async () => ({
    ours: await timeMs(() => server.request('members.fetch', {})),
    serial: await timeMs(async () => {
      for (const { url } of stage.members) await run('git', ['ls-remote', url]);
    }),
  }));
  return [
    ratioFigure(
      `a one-file push to ${largest.name}, from fetch to 13 of 13`,
      median(pushes),
      await rerun(stage, largest, runs),
      0.2,
    ),
    ratioFigure(
      'a poll with nothing new',
      median(polls.map(({ ours }) => ours)),
      ['serial ls-remote', median(polls.map(({ serial }) => serial))],
      1.5,
    ),
  ];
}
