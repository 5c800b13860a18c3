import { spawnSync } from 'node:child_process';
import { Argument, Command } from 'commander';
import type { Check } from './check.ts';
import { complexityCheck } from './code/complexity.ts';
import { deadCodeCheck } from './code/dead-code.ts';
import { genericCostCheck } from './code/generic-cost.ts';
import { impactCheck } from './code/impact.ts';
import { testGapsCheck } from './code/test-gaps.ts';
import { churnCheck } from './history/churn.ts';
import { codeAgeCheck } from './history/code-age.ts';
import { couplingCheck } from './history/coupling.ts';
import { hotspotsCheck } from './history/hotspots.ts';
import { EXAMPLES, printOutcome } from './print-outcome.ts';
import { riskCheck } from './risk/change-risk.ts';
import { duplicatesCheck } from './structure/duplicates.ts';
import { importCyclesCheck } from './structure/import-cycles.ts';
import { openSyncedContext } from './synced-context.ts';

const CHECKS: readonly Check[] = [
  riskCheck,
  hotspotsCheck,
  couplingCheck,
  codeAgeCheck,
  churnCheck,
  duplicatesCheck,
  importCyclesCheck,
  complexityCheck,
  deadCodeCheck,
  testGapsCheck,
  genericCostCheck,
  impactCheck,
];

interface Options {
  workspace: string;
  data?: string;
  all?: boolean;
}

async function runChecks(names: string[], options: Options): Promise<void> {
  using context = openSyncedContext(options);
  for (const check of CHECKS.filter(({ name }) => names.length === 0 || names.includes(name))) {
    console.log(`\n${check.name}, against ${check.against}`);
    const missing = check.needs?.filter((program) => spawnSync(program, ['--version']).error) ?? [];
    const outcome =
      missing.length > 0
        ? { agreement: [`not run: put ${missing.join(' and ')} on PATH`], disagreements: [], passed: false }
        : await check.run(context);
    printOutcome(outcome, options.all ? Infinity : EXAMPLES);
    if (!outcome.passed) process.exitCode = 1;
  }
}

await new Command('check-lenses')
  .description('Syncs a workspace, then compares its lenses with independent tools. Exits 1 unless all pass.')
  .addArgument(new Argument('[check...]', 'default: all').choices(CHECKS.map(({ name }) => name)))
  .requiredOption('--workspace <file>', 'the workspace file')
  .option('--data <dir>', "the data folder (default: one of its own, in the user's cache folder)")
  .option('--all', `print every disagreement, not ${EXAMPLES} of each kind`)
  .action(runChecks)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
