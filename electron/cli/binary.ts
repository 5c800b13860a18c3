import { type Command, InvalidArgumentError, Option } from 'commander';
import { diffOf, viewOf } from '../../shared/binary-views.ts';
import { BINARY_VIEWS, type BinaryFacts, type BinaryView } from '../../shared/contract/binary-facts.ts';
import { formatCount } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import {
  GROWTH_BUDGET_ADVICE,
  type GrowthBudget,
  allowedGrowth,
  parseGrowthBudget,
} from '../../shared/growth-budget.ts';
import { wholeNumber } from './arguments.ts';
import { buildVerbs, loadFacts } from './binary-builds.ts';
import { ROWS_AS_TEXT, describeDiff, describeView } from './binary-text.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb } from './verb.ts';

const FILE_OR_ID = 'a file on this machine, or the id of a recorded build';

interface Options extends CommonOptions {
  by: BinaryView;
  limit?: number;
  maxGrowth?: GrowthBudget;
}

function warnOfNote(name: string, { note }: BinaryFacts): void {
  if (note !== null) warn(`${name}: ${note}`);
}

async function show(file: string, options: Options): Promise<void> {
  const { by, limit } = options;
  const facts = await loadFacts(file, options);
  const { format, fileBytes, note } = facts;
  const rows = viewOf(facts, by);
  report(options, { format, fileBytes, by, note, total: rows.length, rows: rows.slice(0, limit) }, () =>
    describeView(facts, by, rows, limit),
  );
  if (by !== 'section') warnOfNote(file, facts);
}

async function diff(oldFile: string, newFile: string, options: Options): Promise<void> {
  const { by, limit, maxGrowth } = options;
  const [old, fresh] = [await loadFacts(oldFile, options), await loadFacts(newFile, options)];
  const rows = diffOf(old, fresh, by);
  const sizes = { before: old.fileBytes, after: fresh.fileBytes, delta: fresh.fileBytes - old.fileBytes };
  const allowed = maxGrowth === undefined ? null : allowedGrowth(maxGrowth, sizes.before);
  report(options, { by, ...sizes, allowed, total: rows.length, rows: rows.slice(0, limit) }, () =>
    describeDiff(sizes, by, rows, limit),
  );
  if (by !== 'section') {
    warnOfNote(oldFile, old);
    warnOfNote(newFile, fresh);
  }
  if (allowed === null || sizes.delta <= allowed) return;
  throw new ConsoleError(
    'failed',
    `${newFile} grew by ${formatCount(sizes.delta)} bytes, and --max-growth allows ${formatCount(allowed)}.`,
  );
}

function growthBudget(text: string): GrowthBudget {
  const budget = parseGrowthBudget(text);
  if (budget === null) throw new InvalidArgumentError(GROWTH_BUDGET_ADVICE);
  return budget;
}

function viewVerb(binary: Command, name: string, description: string, by: BinaryView): Command {
  return engineVerb(binary, name, description)
    .addOption(new Option('--by <view>', 'what a row is').choices(BINARY_VIEWS).default(by))
    .option('--limit <n>', `how many rows (default: ${ROWS_AS_TEXT}, and with --json all)`, wholeNumber);
}

export const binaryVerb: Verb = (program) => {
  const binary = program.command('binary').description('what is in a build, and what made it grow');
  viewVerb(binary, 'show', 'where the bytes of an ELF, Mach-O, wasm or PE file go', 'crate')
    .argument('<file>', FILE_OR_ID)
    .action(show);
  viewVerb(binary, 'diff', 'what differs in size between two builds, largest first', 'generic')
    .argument('<old>', FILE_OR_ID)
    .argument('<new>', FILE_OR_ID)
    .option('--max-growth <budget>', 'exit 1 if it grew by more, such as 2% or 100kB', growthBudget)
    .action(diff);
  buildVerbs(binary);
};
