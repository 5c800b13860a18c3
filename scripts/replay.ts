// Pushes a real repository's last commits in random batches, and compares each drain with a fresh build.
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Command } from 'commander';
import { wholeNumber } from '../electron/cli/arguments.ts';
import { createRepository } from '../electron/git/repository.fixture.ts';
import { FOLDS } from '../electron/lenses/folds.ts';
import { createIngest, memberOf } from '../electron/republish/ingest.fixture.ts';
import { seededRandom } from '../shared/seeded-random.ts';

const MAX_BATCH = 6;
const MAX_PILED_UP = 3;

const command = new Command('replay')
  .argument('<repository>', 'a checkout or a bare repository; it is only read')
  .option('--commits <n>', 'how many first-parent commits, back from HEAD', wholeNumber, 300)
  .option('--seed <n>', 'of the batches', wholeNumber, 1)
  .option('--every <n>', 'compare only every so many drains, and the last', wholeNumber, 1)
  .parse();
const options = command.opts<{ commits: number; seed: number; every: number }>();
const random = seededRandom(options.seed);

const source = createRepository(undefined, '--bare');
source.git('fetch', '--quiet', '--no-tags', '--', resolve(command.args[0] ?? ''), 'HEAD:refs/replayed');
const commits = source
  .git('rev-list', '--first-parent', `--max-count=${options.commits + 1}`, 'refs/replayed')
  .split('\n');
const member = memberOf(source);
const [running, fresh] = [createIngest(), createIngest()];

async function push(batch: number): Promise<void> {
  const [head = ''] = commits.splice(-batch);
  source.git('update-ref', 'refs/heads/main', head);
  await running.publish(member);
}

await push(1);
running.fold();
let [pushes, drains, compared] = [0, 0, 0];
while (commits.length > 0) {
  for (let left = 1 + random(MAX_PILED_UP); left > 0 && commits.length > 0; left--, pushes++) {
    await push(1 + random(MAX_BATCH));
    // The chain gets part of the way before the next push.
    for (const fold of FOLDS.slice(0, random(FOLDS.length))) running.foldCell(fold);
  }
  if (random(10) === 0) running.restart();
  const ours = running.state();
  if (++drains % options.every !== 0 && commits.length > 0) continue;
  fresh.forget();
  await fresh.publish(member);
  const theirs = fresh.state();
  const differing = Object.keys(theirs).filter((name) => !isDeepStrictEqual(ours[name], theirs[name]));
  if (differing.length > 0) {
    console.log(`At ${source.head()}, ${differing.join(', ')} differ from a fresh build.`);
    process.exit(1);
  }
  compared += 1;
}
console.log(
  `${pushes} pushes in ${drains} drains: each of the ${compared} compared gave the rows and content ids of a fresh build.`,
);
