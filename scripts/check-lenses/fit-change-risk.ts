import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { fitModel, labelMembers } from './risk/labels.ts';
import { openSyncedContext } from './synced-context.ts';

const WEIGHTS = join(import.meta.dirname, '../../electron/lenses/change-risk/weights.json');

const command = new Command('fit-change-risk')
  .description("Fits change_risk's weights on all members of a workspace, and writes them into the source.")
  .requiredOption('--workspace <file>', 'the workspace file')
  .option('--data <dir>', 'the data folder')
  .parse();

using context = openSyncedContext(command.opts<{ workspace: string; data?: string }>());
const labelled = labelMembers(context);
if (labelled.length === 0) throw new Error('No member has a fix that blames an earlier commit.');
writeFileSync(WEIGHTS, `${JSON.stringify(fitModel(labelled), null, 2)}\n`);
console.log(
  `Fitted on ${labelled.length} members. Raise the version of change_risk, so that it is folded again.`,
);
