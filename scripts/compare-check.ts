// Compares `check --base C^ --head C` with `changes`, for the last changes of members that are synced.
import { isDeepStrictEqual } from 'node:util';
import { Command } from 'commander';
import { check } from '../electron/check/check.ts';
import { wholeNumber } from '../electron/cli/arguments.ts';
import { print } from '../electron/cli/terminal.ts';
import { withEngine } from '../electron/cli/verb.ts';
import { locateEngine } from '../electron/transport/link.ts';
import { mirrorDir } from '../electron/workspace/mirror.ts';
import { MAX_OF_A_CHANGE } from '../shared/contract/changes.ts';
import { plural, shortCommit } from '../shared/describe.ts';

const LISTS = ['introduced', 'fixed', 'unread'] as const;

const command = new Command('compare-check')
  .argument('<members...>')
  .requiredOption('--workspace <file>')
  .option('--data <dir>')
  .option('--limit <n>', 'how many changes of each', wholeNumber, 50)
  .parse();
const { limit, ...where } = command.opts<{ workspace: string; data?: string; limit: number }>();
const { dataDir } = locateEngine(where.workspace, where.data);

function missingFrom(list: readonly unknown[], items: readonly unknown[]): unknown[] {
  return items.filter((item) => !list.some((other) => isDeepStrictEqual(item, other)));
}

for (const repo of command.args) {
  const { changes } = await withEngine(where, 'record', async (engine) => {
    await engine.request('changes.workOut', { repo });
    return engine.request('changes.list', { repo, limit });
  });
  let [equal, findings] = [0, 0];
  for (const change of changes.toReversed()) {
    const { commit, state } = change;
    const checked = await check(mirrorDir(dataDir, repo), {
      ...where,
      repo,
      base: `${commit}^`,
      head: commit,
    });
    const differences = LISTS.flatMap((list) => {
      const own = checked[list].slice(0, MAX_OF_A_CHANGE);
      return [
        ...missingFrom(own, change[list]).map((item) => `${list} by changes alone: ${JSON.stringify(item)}`),
        ...missingFrom(change[list], own).map((item) => `${list} by check alone: ${JSON.stringify(item)}`),
      ];
    });
    if (state !== 'done') differences.push(`the change is ${state}`);
    for (const difference of differences) print(`${repo} ${shortCommit(commit)} ${difference}`);
    equal += Number(differences.length === 0);
    findings += change.introduced.length + change.fixed.length;
  }
  print(
    `${repo}: ${equal} of ${plural(changes.length, 'change')} are equal, with ${plural(findings, 'finding')}.`,
  );
  if (equal === 0 || equal < changes.length) process.exitCode = 1;
}
