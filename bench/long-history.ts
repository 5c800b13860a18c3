import { formatCount } from '../shared/describe.ts';
import { EDITS, type Edit } from './edits.ts';
import { type Figure, mean, memoryFigure, ratioFigure, showMs } from './figures.ts';
import { type Served, serve } from './programs.ts';
import { type Cost, costOfPush } from './push.ts';
import { generate } from './scale.ts';
import { type Stage, type StagedMember, stageWorkspace } from './stage.ts';

const LENGTHS = [3000, 300_000] as const;
/** The generator's first member has this many times the commits that are asked for. */
const FIRST_MEMBER_SIZE = 1.4;
const PUSHES_A_RUN = 7;

/** Two engines, each with one generated member, are pushed to in turns. */
export async function measureLongHistory(outer: Stage, runs: number): Promise<Figure[]> {
  await using servers = new AsyncDisposableStack();
  const engines: { server: Served; member: StagedMember; costs: (Cost & { edit: Edit })[] }[] = [];
  for (const length of LENGTHS) {
    const size = { members: 1, commits: length / FIRST_MEMBER_SIZE, files: 200 };
    const stage = await stageWorkspace(
      await generate(await outer.newFolder(), size),
      await outer.newFolder(),
    );
    const startedAt = performance.now();
    const server = servers.use(
      await serve({ workspaceFile: stage.workspaceFile, dataDir: await stage.newFolder() }),
    );
    console.error(`cold sync of ${formatCount(length)} commits: ${showMs(performance.now() - startedAt)}`);
    engines.push({
      server,
      member: stage.members[0] as StagedMember,
      costs: [],
    });
  }
  for (let round = 0; round < runs * PUSHES_A_RUN; round++) {
    for (const edit of EDITS)
      for (const { server, member, costs } of engines)
        costs.push({ edit, ...(await costOfPush(server, member, await member.push(edit))) });
  }
  await servers.disposeAsync();

  const [few, many] = LENGTHS.map(formatCount);
  return [
    ...EDITS.map((edit) => {
      const [short = NaN, long = NaN] = engines.map(({ costs }) =>
        mean(costs.filter((cost) => cost.edit === edit).map(({ changeCpuMs }) => changeCpuMs)),
      );
      const figure = ratioFigure(
        `a push that ${edit}, at ${many} commits: CPU`,
        long,
        [`at ${few}`, short],
        2,
      );
      // A source file has a hundred times the history too, and that is read again.
      return edit === 'changes the README' ? figure : { ...figure, target: '', met: null };
    }),
    memoryFigure(
      "that engine's peak memory, cold sync included",
      (await engines[1]?.server.ended)?.peakBytes ?? NaN,
    ),
  ];
}
