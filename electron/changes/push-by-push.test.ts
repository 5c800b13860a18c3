import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { seededRandom } from '../../shared/seeded-random.ts';
import { openControl } from '../control/control.ts';
import { RandomHistory } from '../folding/random-history.fixture.ts';
import { SETTINGS, pick } from '../folding/random-sources.fixture.ts';
import { createRepository } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { changeQueries } from '../queries/changes.ts';
import { readOpenFindings } from '../queries/findings.ts';
import { queryWorkspace } from '../queries/query-context.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { republishMember } from '../republish/republish-member.ts';
import { collectParses } from '../warehouse/publication.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import { parseWorkspace } from '../workspace/workspace-file.ts';
import { ChangeWorker } from './change-worker.ts';
import { settingsOf, termsOf } from './terms.ts';

// CHANGE_SEEDS=1-500 for a long run, and CHANGE_SEEDS=4711 to replay one.
const [first = 1, last = first] = (process.env.CHANGE_SEEDS ?? '1-8').split('-').map(Number);
const DRAINS = 8;

// Low thresholds, so that these few small files give findings. The whole history is listed.
const workspace = parseWorkspace(
  '/nornir-workspace.toml',
  `workspace.name = "test"
   repos = { app = { git = "app" }, other = { git = "other" } }
   changes = { fill_for = "36500d", keep = "36500d" }
   lenses.duplicates = { min_tokens = 10, min_lines = 1 }
   findings = { complex_function = { max_ccn = 1, growth = 1 }, duplicate_block.min_tokens = 12, untested_function.min_ccn = 1 }`,
  FOLDS,
);
const other = createRepository();
other.commit(
  'Start',
  { 'Cargo.toml': SETTINGS['Cargo.toml']!(1).replace('app', 'other') },
  { date: '2001-01-01T00:00:00Z' },
);

async function createEngine({ repository }: RandomHistory) {
  const ingest = createIngest();
  const { db, dataDir } = ingest;
  await ingest.publish(memberOf(other, { name: 'other' }));
  mkdirSync(dirname(mirrorDir(dataDir, 'app')), { recursive: true });
  symlinkSync(repository.dir, mirrorDir(dataDir, 'app'), 'junction');
  const control = openControl(dataDir);
  onTestFinished(() => void control.close());
  const context = { warehouse: db, control, dataDir, workspace: queryWorkspace(workspace), nowMs: 0 };
  let worker = new ChangeWorker(db, dataDir);
  const step = () =>
    worker.work({
      terms: termsOf(workspace, workspace.members[0]!),
      settings: settingsOf(workspace),
      epoch: 0,
      changes: workspace.changes,
      others: workspace.members.slice(1),
      ...{ reach: null, nowMs: 0, sliceMs: 0, whyGiveUp: null },
    });
  return {
    step,
    restart: () => (worker = new ChangeWorker(db, dataDir)),
    forget: ingest.forget,
    async publish(head: string) {
      const mirror = { head, branch: 'main', boundary: null };
      await republishMember(db, { member: memberOf(repository), mirror, mirrorDir: repository.dir });
      collectParses(db, 100);
    },
    async drain() {
      while ((await step()) !== null);
      const { changes, progress } = await changeQueries['changes.list'](
        { repo: 'app', limit: 1000, offset: 0 },
        context,
      );
      const inLine = changes.filter(({ state }) => state !== 'withdrawn');
      return {
        progress,
        changes: inLine.map((change) => ({ ...change, sequence: null, filledIn: null })),
        open: readOpenFindings(context, 'app'),
      };
    },
  };
}

test.each(Array.from({ length: last - first + 1 }, (_, at) => first + at))(
  'changes are those of a fresh build, however pushes pile up: CHANGE_SEEDS=%i',
  async (seed) => {
    const random = seededRandom(seed);
    const history = new RandomHistory(random);
    const [running, fresh] = [await createEngine(history), await createEngine(history)];
    let [head, found] = ['', 0];
    for (let drain = 0; drain < DRAINS; drain++) {
      for (let pushes = pick(random, [1, 1, 2, 3]); pushes > 0; pushes--) {
        head = history.push();
        if (pushes > 1 && random(3) === 0) continue;
        await running.publish(head);
        for (let steps = random(4); steps > 0; steps--) await running.step();
        if (random(4) === 0) running.restart();
      }
      const state = await running.drain();
      expect(state.progress).toMatchObject([{ isCurrent: true, commit: head }]);
      expect(state.changes.map(({ commit }) => commit).join('\n')).toBe(
        history.repository.git('rev-list', '--first-parent', head),
      );
      found += state.changes.flatMap(({ introduced }) => introduced).length;
      if (drain % 4 !== 3) continue;
      fresh.forget();
      fresh.restart();
      await fresh.publish(head);
      expect(state, `drain ${drain}`).toEqual(await fresh.drain());
    }
    expect(found).toBeGreaterThan(0);
  },
);
