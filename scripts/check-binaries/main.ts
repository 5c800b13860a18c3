import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { messageOf } from '../../shared/errors.ts';
import type { Outcome } from '../check-lenses/check.ts';
import { EXAMPLES, printOutcome } from '../check-lenses/print-outcome.ts';
import { PROGRAMS, checkGrowth } from './growth.ts';
import { checkCostInCargo, checkCostInTests } from './measured-cost.ts';
import { checkRealFile, gatherRealFiles } from './real-files.ts';

const CHECKS = ['files', 'growth', 'generic_cost'];

const command = new Command('check-binaries')
  .description('Compares the readers of binaries with independent tools. Exits 1 unless all pass.')
  .addArgument(new Argument('[check...]').choices(CHECKS).default(CHECKS))
  .option(
    '--file <path...>',
    'what `files` reads (default: programs of the Rust and Go toolchains, and others)',
  )
  .option('--cargo <repository>', "a clone of cargo's own repository, to check generic_cost on it too")
  .parse();
const checks = command.processedArgs[0] as string[];
const { file: paths, cargo } = command.opts<{ file?: string[]; cargo?: string }>();
const given = paths?.map((path) => ({ path }));

async function run(title: string, check: () => Outcome | Promise<Outcome>): Promise<void> {
  console.log(`\n${title}`);
  const outcome = await check();
  printOutcome(outcome, EXAMPLES);
  if (!outcome.passed) process.exitCode = 1;
}

const scratch = mkdtempSync(join(tmpdir(), 'check-binaries-'));
try {
  if (checks.includes('files'))
    for (const file of given ?? gatherRealFiles(scratch)) await run(file.path, () => checkRealFile(file));
  if (checks.includes('growth'))
    for (const [name, program] of Object.entries(PROGRAMS))
      await run(name, () => checkGrowth(program, scratch));
  if (checks.includes('generic_cost'))
    for (const level of [0, 3])
      await run(`generic_cost, against bytes at opt-level ${level}`, () => checkCostInTests(level, scratch));
  if (checks.includes('generic_cost') && cargo !== undefined)
    await run("generic_cost, against the bytes of cargo's release", () => checkCostInCargo(cargo, scratch));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
