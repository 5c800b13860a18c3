import { spawnSync } from 'node:child_process';
import { Argument, Command } from 'commander';
import type { Check, Outcome } from './check.ts';
import { complexityCheck } from './code/complexity.ts';
import { deadCodeCheck } from './code/dead-code.ts';
import { genericCostCheck } from './code/generic-cost.ts';
import { impactCheck } from './code/impact.ts';
import { testGapsCheck } from './code/test-gaps.ts';
import { churnCheck } from './history/churn.ts';
import { codeAgeCheck } from './history/code-age.ts';
import { couplingCheck } from './history/coupling.ts';
import { hotspotsCheck } from './history/hotspots.ts';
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
const EXAMPLES = 3;

interface Options {
  workspace: string;
  data?: string;
  all?: boolean;
}

function print({ agreement, disagreements, passed }: Outcome, examples: number): void {
  for (const line of agreement) console.log(`  ${line}`);
  const kinds = [...Map.groupBy(disagreements, ({ kind }) => kind)].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  for (const [kind, found] of kinds) {
    console.log(`  ${String(found.length).padStart(6)}  ${kind}`);
    // Paths come from the repositories, and must not steer the terminal.
    for (const { example } of found.slice(0, examples))
      console.log(`            ${example.replace(/\p{Cc}/gu, '?')}`);
  }
  console.log(passed ? '  passed' : '  FAILED');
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
    print(outcome, options.all ? Infinity : EXAMPLES);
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
