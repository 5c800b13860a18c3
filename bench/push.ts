import { setTimeout as sleep } from 'node:timers/promises';
import { isHealthy } from '../shared/describe.ts';
import { untilChange } from './changes.ts';
import { EDITS, type Edit } from './edits.ts';
import { type Figure, mean, median, ratioFigure, repeat, timeMs } from './figures.ts';
import { cpuMs } from './processes.ts';
import { type Served, isCurrentAt, run, serve } from './programs.ts';
import { prepareQuickRerun } from './quick-rerun.ts';
import { type Stage, type StagedMember, requireMembers } from './stage.ts';

const PUSHES_A_RUN = 7;
/** For what the engine does after a push is current, such as collecting garbage. */
const AFTERMATH_MS = 100;
/** The CPU of a push, as a ratio to the same in the smallest member: in the next, and in any larger one. */
const CPU_TARGETS = [2, 4];

export interface Cost {
  ms: number;
  /** The engine's and that of all its gits. */
  cpuMs: number;
  /** The same two, up to the push's change. */
  changeMs: number;
  changeCpuMs: number;
}

/** From telling the engine of a push, as a git hook would, to the first ledger in which all is current with it. */
export async function costOfPush(server: Served, { name }: StagedMember, head: string): Promise<Cost> {
  const pid = server.child.pid ?? 0;
  const [startedAt, cpuBefore] = [performance.now(), cpuMs(pid)];
  await server.request('members.fetch', { repo: name });
  await server.until((ledger) => isCurrentAt(ledger, name, [head]) && isHealthy(ledger));
  const current = { ms: performance.now() - startedAt, cpuMs: cpuMs(pid) - cpuBefore };
  await untilChange(server, name, head);
  const changeMs = performance.now() - startedAt;
  await sleep(AFTERMATH_MS);
  return { ...current, changeMs, changeCpuMs: cpuMs(pid) - cpuBefore };
}

/** `names` go from the smallest member up. By default they are the smallest and the largest. */
export async function measurePush(stage: Stage, runs: number, names?: string[]): Promise<Figure[]> {
  const members = requireMembers(stage, names ?? [stage.members.at(-1)?.name, stage.members[0]?.name]);
  await using server = await serve({ workspaceFile: stage.workspaceFile, dataDir: await stage.newFolder() });
  const copies = new Map<StagedMember, string>();
  for (const member of members) {
    copies.set(member, await stage.newFolder());
    await run('git', ['clone', '--quiet', '--bare', member.url, copies.get(member) ?? '']);
    // The first push after years moves every window, and is no ordinary one.
    await costOfPush(server, member, await member.push());
  }

  // In turns, so that a machine that drifts slows all alike.
  const pushes: (Cost & { member: StagedMember; edit: Edit; floorMs: number })[] = [];
  for (let round = 0; round < runs * PUSHES_A_RUN; round++) {
    for (const edit of EDITS) {
      for (const [member, cwd] of copies) {
        const head = await member.push(edit);
        const floorMs = await timeMs(() =>
          run('git', ['fetch', '--quiet', member.url, '+HEAD:refs/heads/copy'], { cwd }),
        );
        pushes.push({ member, edit, floorMs, ...(await costOfPush(server, member, head)) });
      }
    }
  }

  const figures: Figure[] = [];
  const [smallest, ...larger] = members as [StagedMember, ...StagedMember[]];
  const of = (member: StagedMember, edit: Edit): typeof pushes =>
    pushes.filter((push) => push.member === member && push.edit === edit);
  for (const [place, member] of larger.entries()) {
    const quick = await prepareQuickRerun(stage, member);
    const rerun: [string, number] = [quick.name, median(await repeat(runs, quick.timeMs))];
    for (const edit of EDITS) {
      const timeOf = (time: 'ms' | 'floorMs' | 'changeMs'): number =>
        median(of(member, edit).map((each) => each[time]));
      const push = `a push to ${member.name} that ${edit}`;
      const cpuFigure = (measure: string, cpu: 'cpuMs' | 'changeCpuMs'): Figure => {
        const cpuOf = (one: StagedMember): number => mean(of(one, edit).map((each) => each[cpu]));
        const target = CPU_TARGETS[Math.min(place, 1)] as number;
        return ratioFigure(
          `${push}: ${measure}`,
          cpuOf(member),
          [`in ${smallest.name}`, cpuOf(smallest)],
          target,
        );
      };
      figures.push(
        cpuFigure('CPU to 13 of 13', 'cpuMs'),
        cpuFigure('CPU with its change', 'changeCpuMs'),
        ratioFigure(`${push}: to 13 of 13`, timeOf('ms'), ['the push floor', timeOf('floorMs')], 10),
        ratioFigure(`${push}: to 13 of 13`, timeOf('ms'), rerun, 0.2),
        ratioFigure(`${push}: to its change`, timeOf('changeMs'), ['to 13 of 13', timeOf('ms')], 2),
      );
    }
  }
  return [...figures, await measurePoll(stage, server, runs)];
}

async function measurePoll(stage: Stage, server: Served, runs: number): Promise<Figure> {
  const polls = await repeat(3 * runs, async () => ({
    ours: await timeMs(() => server.request('members.fetch', {})),
    serial: await timeMs(async () => {
      for (const { url } of stage.members) await run('git', ['ls-remote', url]);
    }),
  }));
  const serial = median(polls.map((poll) => poll.serial));
  return ratioFigure(
    'a poll with nothing new',
    median(polls.map(({ ours }) => ours)),
    ['serial ls-remote', serial],
    1.5,
  );
}
