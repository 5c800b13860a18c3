import { expect, test, vi } from 'vitest';
import { seededRandom } from '../../shared/seeded-random.ts';
import { DEFAULT_PEOPLE } from '../facts/authors.ts';
import { createRepository } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { type Ingest, createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { republishMember } from '../republish/republish-member.ts';
import { collectParses } from '../warehouse/publication.ts';
import { RandomHistory } from './random-history.fixture.ts';
import { SETTINGS, pick } from './random-sources.fixture.ts';

// PUSH_SEEDS=1-2000 for a long run, and PUSH_SEEDS=4711 to replay one.
const [first = 1, last = first] = (process.env.PUSH_SEEDS ?? '1-16').split('-').map(Number);
const DRAINS = 12;

const other = createRepository();
other.commit('Start', {
  'Cargo.toml': SETTINGS['Cargo.toml']!(1).replace('app', 'other'),
  'package.json': '{ "dependencies": { "log": "^1" } }',
});

class Interrupted extends Error {}

/** Runs `work`, but rolls back the transaction that follows `commits` good ones, and goes no further. */
async function interrupt({ db }: Ingest, commits: number, work: () => unknown): Promise<void> {
  const transaction = db.transaction.bind(db);
  const spy = vi.spyOn(db, 'transaction').mockImplementation((body) =>
    transaction((...args: unknown[]) => {
      const result = body(...args);
      if (commits-- === 0) throw new Interrupted();
      return result;
    }),
  );
  await Promise.try(work).catch((error) => expect(error).toBeInstanceOf(Interrupted));
  spy.mockRestore();
}

test.each(Array.from({ length: last - first + 1 }, (_, at) => first + at))(
  'rows reached push by push equal those of a fresh build after every drain: PUSH_SEEDS=%i',
  async (seed) => {
    const random = seededRandom(seed);
    const history = new RandomHistory(random);
    const [running, fresh] = [createIngest(), createIngest()];
    for (const ingest of [running, fresh]) await ingest.publish(memberOf(other, { name: 'other' }));
    let [head, exclude, people] = ['', [] as string[], DEFAULT_PEOPLE];
    const publish = ({ db }: Ingest) =>
      republishMember(db, {
        member: memberOf(history.repository, { exclude, people }),
        mirror: { head, branch: 'main', boundary: null },
        mirrorDir: history.repository.dir,
      });
    // Low thresholds, so that these few small files give rows.
    const chooseParams = () => {
      fresh.params = running.params = {
        duplicates: { min_tokens: pick(random, [10, 14]), min_lines: pick(random, [1, 4]) },
        change_coupling: { min_shared: pick(random, [1, 2]), max_files: pick(random, [2, 30]) },
        hotspots: { window: pick(random, ['10d', '60d']) },
      };
      fresh.memberParams = running.memberParams = pick(random, [{}, {}, { fixtures: ['deep', 'b.*'] }]);
    };
    chooseParams();

    const mishaps = [
      chooseParams,
      () => running.restart(),
      () => (running.epoch += 1),
      () => ((exclude = pick(random, [[], ['a.*'], ['src/deep']])), publish(running)),
      () => {
        people = { ...DEFAULT_PEOPLE, ...pick(random, [{}, { join_names: false }, { bots: ['reviewer'] }]) };
        return publish(running);
      },
      // A full disk, after which the thread lives on, and a kill.
      () => interrupt(running, random(30), () => running.fold()),
      () => interrupt(running, random(30), () => running.fold()).then(running.restart),
    ];
    for (let drain = 0; drain < DRAINS; drain++) {
      for (let pushes = pick(random, [1, 1, 1, 2, 3]); pushes > 0; pushes--) {
        head = history.push();
        if (random(8) === 0) await interrupt(running, random(6), () => publish(running));
        await publish(running);
        collectParses(running.db, 100);
        if (random(4) === 0) await pick(random, mishaps)();
        if (pushes > 1) for (const fold of FOLDS) if (random(3) === 0) running.foldCell(fold);
      }
      fresh.forget();
      await publish(fresh);
      expect(running.state(), `drain ${drain}`).toEqual(fresh.state());
      expect(running.tables(), `drain ${drain}`).toEqual(fresh.tables());
    }
    expect(running.history().length).toBe(Number(history.repository.git('rev-list', '--count', head)));
  },
);
