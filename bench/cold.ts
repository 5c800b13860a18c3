import { rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Language, Parser } from 'web-tree-sitter';
import { runGit } from '../electron/git/run-git.ts';
import { type Figure, memoryFigure, median, ratioFigure, repeat, showMs, timeMs } from './figures.ts';
import { run, serve, sync } from './programs.ts';
import type { Stage } from './stage.ts';

const NUMSTAT_LOG = ['log', '--numstat', '-z', '-M', '--no-merges'];

/** Returns the function that parses all the members' Rust, and does nothing with it. */
async function prepareBareParse({ members }: Stage): Promise<() => void> {
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve(
    '@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm',
  );
  const parser = new Parser().setLanguage(await Language.load(grammar));
  const texts: string[] = [];
  for (const { dir, sources } of members) {
    for (const { blob, language } of sources)
      if (language === 'rust') texts.push((await runGit(dir, ['cat-file', 'blob', blob])).toString());
  }
  return () => texts.forEach((text) => parser.parse(text)?.delete());
}

/** Clone, log and parse, one after another: the least that anybody must do. */
async function coldFloorMs(stage: Stage, bareParse: () => void): Promise<number> {
  const folder = await stage.newFolder();
  const cloneMs = await timeMs(async () => {
    for (const { url, name } of stage.members)
      await run('git', ['clone', '--bare', '--single-branch', '--no-tags', url, join(folder, name)]);
  });
  const logMs = await timeMs(async () => {
    for (const { name } of stage.members) await run('git', NUMSTAT_LOG, { cwd: join(folder, name) });
  });
  const parseMs = await timeMs(bareParse);
  console.error(`floor: clone ${showMs(cloneMs)}, log ${showMs(logMs)}, parse ${showMs(parseMs)}`);
  await rm(folder, { recursive: true });
  return cloneMs + logMs + parseMs;
}

export async function measureCold(stage: Stage, runs: number): Promise<Figure[]> {
  const bareParse = await prepareBareParse(stage);
  const folders = { workspaceFile: stage.workspaceFile, dataDir: await stage.newFolder() };
  // In turns, so that a machine that drifts slows both alike.
  const rounds = await repeat(runs, async () => {
    await rm(folders.dataDir, { recursive: true });
    return { floorMs: await coldFloorMs(stage, bareParse), ...(await sync(folders)) };
  });
  const coldMs = median(rounds.map(({ ms }) => ms));
  const peakBytes = median(rounds.map((round) => round.peakBytes));

  await using server = await serve(folders);
  const repopulates = await repeat(runs, () =>
    timeMs(async () => {
      const answer = await server.request('repopulate.start', {});
      const job = answer.accepted ? await server.request('repopulate.wait', { jobId: answer.jobId }) : null;
      if (job?.status !== 'done') throw new Error(`Repopulate did not end well: ${job?.reason}`);
    }),
  );
  return [
    ratioFigure('cold sync', coldMs, ['the cold floor', median(rounds.map(({ floorMs }) => floorMs))], 0.85),
    ratioFigure('Repopulate', median(repopulates), ['our cold sync', coldMs], 0.15),
    memoryFigure("the engine's peak memory in a cold sync", peakBytes),
  ];
}
