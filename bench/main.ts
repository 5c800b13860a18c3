import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { durationMs, wholeNumber } from '../electron/cli/arguments.ts';
import { table } from '../electron/cli/table.ts';
import { print, warn } from '../electron/cli/terminal.ts';
import { MINUTE_MS } from '../shared/time.ts';
import { measureBinary } from './binary.ts';
import { measureBuilds } from './builds.ts';
import { measureCheck } from './check.ts';
import { measureCold } from './cold.ts';
import type { Figure } from './figures.ts';
import { measureKills } from './kills.ts';
import { measureLimits } from './limits.ts';
import { measureLongHistory } from './long-history.ts';
import { measurePanes } from './panes.ts';
import { measurePress } from './press.ts';
import { measurePush } from './push.ts';
import { measureQueue } from './queue.ts';
import { generate, measureScale } from './scale.ts';
import { measureSoak } from './soak.ts';
import { type Stage, stageWorkspace } from './stage.ts';
import { measureStorm } from './storm.ts';

interface Options {
  workspace?: string;
  members?: string[];
  runs: number;
  for?: number;
  kills: number;
  seed: number;
}

const MEASURES: Record<string, (stage: Stage, options: Options) => Promise<Figure[]>> = {
  cold: (stage, { runs }) => measureCold(stage, runs),
  push: (stage, { runs, members }) => measurePush(stage, runs, members),
  history: (stage, { runs }) => measureLongHistory(stage, runs),
  queue: (stage, { runs }) => measureQueue(stage, runs),
  press: measurePress,
  panes: measurePanes,
  scale: (stage, { runs }) => measureScale(stage, runs),
  storm: (stage, options) => measureStorm(stage, options.for ?? 10 * MINUTE_MS),
  kills: (stage, { kills, seed }) => measureKills(stage, kills, seed),
  limits: measureLimits,
  binary: (_, { runs }) => measureBinary(runs),
  builds: measureBuilds,
  check: (stage, { runs, members }) => measureCheck(stage, runs, members),
  soak: (stage, options) => measureSoak(stage, options.for ?? 30 * MINUTE_MS),
};

const command = new Command('bench')
  .addArgument(
    new Argument('[measures...]').choices(Object.keys(MEASURES)).default(['cold', 'push', 'queue', 'press']),
  )
  .option(
    '--workspace <file>',
    'its members are copied, and only the copies are pushed to (default: a generated one)',
  )
  .option(
    '--members <names>',
    'those that `push` and `check` work in, from the smallest up, with commas',
    (names) => names.split(','),
  )
  .option('--runs <n>', 'how many to take the median of', wholeNumber, 3)
  .option('--for <time>', 'the length of the storm (10m) or the soak (30m)', durationMs)
  .option('--kills <n>', 'how many', wholeNumber, 100)
  .option('--seed <n>', 'of the kills', wholeNumber, 1)
  .parse();
const options = command.opts<Options>();

const scratch = mkdtempSync(join(tmpdir(), 'nornir-bench-'));
try {
  const workspaceFile =
    options.workspace ??
    (await generate(join(scratch, 'generated'), { members: 10, commits: 1000, files: 100 }));
  const stage = await stageWorkspace(workspaceFile, scratch);
  print(
    `${stage.members.length} members; ${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.version}`,
  );
  for (const name of command.processedArgs[0] as string[]) {
    warn(`Measuring ${name}.`);
    const figures = (await MEASURES[name]?.(stage, options)) ?? [];
    const rows = figures.map(({ measure, ours, baseline, ratio, target, met }) => [
      measure,
      ours,
      baseline,
      ratio === null ? '' : `${Number(ratio.toPrecision(2))}x`,
      target,
      met === null ? '' : met ? 'met' : 'MISSED',
    ]);
    print(`\n${table(['measure', 'ours', 'baseline', 'ratio', 'target', ''], rows)}\n`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
