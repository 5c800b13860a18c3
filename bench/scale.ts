import { type WorkspaceShape, generateWorkspace } from '../electron/demo/generate-workspace.ts';
import { type Figure, median, ratioFigure, repeat, showMb } from './figures.ts';
import { sync } from './programs.ts';
import type { Stage } from './stage.ts';

type Size = Pick<WorkspaceShape, 'members' | 'commits' | 'files'>;

export async function generate(folder: string, size: Size): Promise<string> {
  return (await generateWorkspace(folder, { name: 'bench', nowMs: Date.now(), poll: '60s', ...size }))
    .workspaceFile;
}

/** On generated workspaces, since a real one cannot be made ten times as large. */
export async function measureScale(stage: Stage, runs: number): Promise<Figure[]> {
  const coldSync = async (size: Size): Promise<{ ms: number; peakBytes: number }> => {
    const workspaceFile = await generate(await stage.newFolder(), size);
    const syncs = await repeat(runs, async () => sync({ workspaceFile, dataDir: await stage.newFolder() }));
    return {
      ms: median(syncs.map(({ ms }) => ms)),
      peakBytes: median(syncs.map(({ peakBytes }) => peakBytes)),
    };
  };
  const tenfold = async (size: Size, part: 'members' | 'commits'): Promise<Figure[]> => {
    const [small, large] = [await coldSync(size), await coldSync({ ...size, [part]: size[part] * 10 })];
    const [measure, baseline] = [`ten times the ${part}`, `${size[part]} ${part}`];
    return [
      ratioFigure(`${measure}, time`, large.ms, [baseline, small.ms], 12),
      ratioFigure(`${measure}, peak memory`, large.peakBytes, [baseline, small.peakBytes], 2, showMb),
    ];
  };
  return [
    ...(await tenfold({ members: 20, commits: 200, files: 30 }, 'members')),
    ...(await tenfold({ members: 1, commits: 4000, files: 200 }, 'commits')),
  ];
}
