import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isProductCode } from '../electron/feeds/product-code.ts';
import { editsOf } from './edits.ts';
import { type Figure, limitFigure, median, ratioFigure, showMb, showMs } from './figures.ts';
import { COMMAND, type Cost, REPORT_PEAK, costOf, run } from './programs.ts';
import { prepareQuickRerun } from './quick-rerun.ts';
import { type Stage, type StagedMember, requireMembers } from './stage.ts';

const MEMORY_TARGET_BYTES = 500e6;
/** A finding is no failure of the run. */
const accepted = [0, 1];

/** Adds a new function to the member's largest file that can take one, each time that it is called. */
async function editorOf({ name, sources }: StagedMember, cwd: string): Promise<() => void> {
  const product = sources
    .filter(({ path }) => isProductCode(path, undefined))
    .sort((a, b) => b.bytes - a.bytes);
  for (const { path, language } of product) {
    const edited = await editsOf(language, readFileSync(join(cwd, path), 'utf8'));
    let edits = 0;
    if (edited) return () => writeFileSync(join(cwd, path), edited('adds a function', `added_${++edits}`));
  }
  throw new Error(`${name} has no source file to edit.`);
}

async function measureMember(stage: Stage, member: StagedMember, runs: number): Promise<Figure[]> {
  const cwd = await stage.newFolder();
  await run('git', ['clone', '--quiet', member.dir, cwd]);
  const edit = await editorOf(member, cwd);
  const afterEdit = (command: [string, ...string[]], env = {}): Cost => {
    edit();
    return costOf(command, { cwd, env, accepted });
  };
  const scripts = member.sources.filter(({ language }) => /script|tsx/.test(language));
  const hasFallow =
    2 * scripts.length > member.sources.length && spawnSync('fallow', ['--version']).status === 0;
  const fallow = (): number => (hasFallow ? afterEdit(['fallow', 'audit']).ms : NaN);
  // It has a cache too.
  fallow();

  // The baselines take their turn in each round, since a shared machine's speed drifts.
  const quick = await prepareQuickRerun(stage, member);
  const rounds: { cold: Cost; warm: Cost; rerunMs: number; fallowMs: number }[] = [];
  while (rounds.length < runs) {
    const env = { NORNIR_CACHE: await stage.newFolder() };
    const ours = (...options: string[]): Cost =>
      afterEdit([process.execPath, ...options, COMMAND, 'check'], env);
    rounds.push({
      cold: ours('--import', REPORT_PEAK),
      warm: ours(),
      rerunMs: await quick.timeMs(),
      fallowMs: fallow(),
    });
  }
  const rerun: [string, number] = [quick.name, median(rounds.map(({ rerunMs }) => rerunMs))];
  const [warmMs, fallowMs] = [
    median(rounds.map(({ warm }) => warm.ms)),
    median(rounds.map((round) => round.fallowMs)),
  ];
  const peakBytes = Math.max(...rounds.map(({ cold }) => cold.peakBytes));
  const what = `check of one file in ${member.name}`;
  const figures = [
    ratioFigure(`${what}: warm`, warmMs, rerun, 0.6),
    ratioFigure(`${what}: cold`, median(rounds.map(({ cold }) => cold.ms)), rerun, 3),
    limitFigure(
      `${what}: cold, memory`,
      showMb(peakBytes),
      `under ${showMb(MEMORY_TARGET_BYTES)}`,
      peakBytes < MEMORY_TARGET_BYTES,
    ),
  ];
  if (!hasFallow) return figures;
  const baseline = `fallow audit: ${showMs(fallowMs)}`;
  return [
    ...figures,
    {
      measure: `${what}: warm`,
      ours: showMs(warmMs),
      baseline,
      ratio: warmMs / fallowMs,
      target: '',
      met: null,
    },
  ];
}

/** By default in the largest member. One that is mostly TypeScript is also set beside `fallow`, if that is on PATH. */
export async function measureCheck(stage: Stage, runs: number, names?: string[]): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const member of requireMembers(stage, names ?? [stage.members[0]?.name]))
    figures.push(...(await measureMember(stage, member, runs)));
  return figures;
}
