import { expect, test, vi } from 'vitest';
import type { Row } from '../../shared/contract/lenses.ts';
import { DAY_MS, SECOND_MS } from '../../shared/time.ts';
import { type Fold, defineLens } from '../facts/define-fold.ts';
import { FunctionIndex } from '../feeds/calls/function-index.ts';
import { spawnGuarded } from '../git/process-tree.ts';
import { type TestRepository, createRepository } from '../git/repository.fixture.ts';
import { createResolvers } from '../languages/resolve-imports.ts';
import { findClones } from '../lenses/duplicates/clones.ts';
import { FOLDS } from '../lenses/folds.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';

vi.mock('../git/process-tree.ts', { spy: true });
vi.mock('../languages/resolve-imports.ts', { spy: true });
vi.mock('../lenses/duplicates/clones.ts', { spy: true });

const PASTED = `fn pasted() -> u8 {\n    0${Array.from({ length: 30 }, (_, n) => `\n        + ${n}`).join('')}\n}\n`;

/** Each module has a `new`, a copy of one function, and calls into the one before. */
function moduleOf(n: number, version: number): string {
  const own = Array.from({ length: 40 }, (_, term) => ` + m${n}_${term}`).join('');
  return `${PASTED}pub fn new<T>(t: T) -> u8 { f${n}() }\npub fn f${n}() -> u8 {\n    x.new() + f${n - 1}()${own}\n        + ${version}\n}\nuse crate::m${n - 1};\n`;
}

/** A commit a day, each of one module or of the README. */
function commit(repository: TestRepository, firstDay: number, commits: [path: string, text: string][]): void {
  const script = commits.map(([path, text], at) => {
    const seconds = (Date.UTC(2020, 0, 1) + (firstDay + at) * DAY_MS) / SECOND_MS;
    const parent = firstDay > 0 && at === 0 ? 'from refs/heads/main^0\n' : '';
    return `commit refs/heads/main\ncommitter dev <dev@example.org> ${seconds} +0000\ndata 3\nFix\n${parent}M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  });
  repository.pipe(script.join(''), 'fast-import', '--quiet');
}

function memberWith(modules: number, rounds: number): { repository: TestRepository; days: number } {
  const repository = createRepository(undefined, '--bare');
  const root = Array.from({ length: modules }, (_, n) => `mod m${n};\n`).join('');
  const commits = Array.from({ length: modules * rounds }, (_, at): [string, string] => [
    `src/m${at % modules}.rs`,
    moduleOf(at % modules, Math.floor(at / modules)),
  ]);
  commit(repository, 0, [
    ['src/lib.rs', root],
    ['README.md', 'One.\n'],
    ['.gitattributes', '*.gen linguist-generated\n'],
    ['.mailmap', '\n'],
    ['.git-blame-ignore-revs', `${'f'.repeat(40)}\n`],
    ...commits,
  ]);
  return { repository, days: commits.length + 5 };
}

/** The work of each push, in a member of this many modules and ten times as many commits. */
async function workOfPushes(modules: number, pushes: [path: string, text: string][]) {
  let parts = 0;
  const counted = FOLDS.map((fold): Fold => ({
    ...fold,
    fold(...args) {
      const folded = fold.fold(...args);
      const rows = [...folded.rows];
      // Without `per`, the member is one part.
      parts += fold.per ? new Set(rows.map(fold.key as (row: Row) => unknown)).size : 1;
      return { ...folded, rows };
    },
  }));
  const { repository, days } = memberWith(modules, 10);
  const { db, publish, fold } = createIngest(counted);
  const written = () => db.prepare('SELECT total_changes()').pluck().get() as number;
  const resolve = vi.spyOn(FunctionIndex.prototype, 'resolve');
  await publish(memberOf(repository));
  fold();

  const work = [];
  for (const [at, push] of pushes.entries()) {
    commit(repository, days + at, [push]);
    const rowsBefore = written();
    parts = 0;
    vi.clearAllMocks();
    await publish(memberOf(repository));
    fold();
    work.push({
      rows: written() - rowsBefore,
      parts,
      gits: vi.mocked(spawnGuarded).mock.calls.length,
      wholeSearches: vi.mocked(findClones).mock.calls.length + vi.mocked(createResolvers).mock.calls.length,
      // The edited file defines `new`, which every file calls.
      resolved: resolve.mock.calls.filter(([, { name }]) => name !== 'new' && name !== 'pasted').length,
    });
  }
  return work;
}

test('a one-file push writes no more rows, folds no more parts and starts no more gits in a member ten times as large', async () => {
  const edited = moduleOf(5, 9).replace('+ 9\n}', '+ 9\n        + 1\n}');
  const pushes: [string, string][] = [
    ['src/m5.rs', edited],
    ['src/m5.rs', `${edited}fn added() { f5(); }\n`],
    ['README.md', 'Two.\n'],
  ];
  const [small, large] = [await workOfPushes(50, pushes), await workOfPushes(500, pushes)];
  // The files whose commits leave a window differ, and with them a few rows.
  large.forEach((work, at) => {
    expect(work).toMatchObject({ gits: 4, wholeSearches: 0, resolved: small[at]!.resolved });
    expect(work.parts).toBeLessThanOrEqual(small[at]!.parts);
    expect(work.rows).toBeLessThanOrEqual(small[at]!.rows);
    expect(work.rows).toBeLessThan(100);
  });
});

test('a lens with no key and no `per` gets whole tables, keeps its own order, and follows a push', async () => {
  const subjects = defineLens({
    name: 'subjects',
    version: 1,
    question: '',
    howToRead: '',
    inputs: ['commits', 'file_changes'],
    columns: { subject: 'text', files: 'integer' },
    fold: ({ commits, file_changes }) => ({
      rows: commits
        .map(({ subject }, at) => ({
          subject,
          files: file_changes.filter((change) => change.commit === at).length,
        }))
        .reverse(),
      whyEmpty: '',
    }),
  });
  const repository = createRepository();
  const { publish, fold } = createIngest([subjects]);
  for (const subject of ['b', 'c', 'a']) {
    repository.commit(subject, { [subject]: subject });
    await publish(memberOf(repository));
    fold();
  }
  expect(fold().subjects).toEqual(['a', 'c', 'b'].map((subject) => ({ subject, files: 1 })));
});

test('Repopulate rebuilds the followed files, the rows and all that is kept in memory', async () => {
  const { repository } = memberWith(5, 3);
  const ingest = createIngest();
  await ingest.publish(memberOf(repository));
  const before = ingest.state();
  ingest.db
    .exec(`UPDATE stays SET today = 'wrong'; UPDATE addresses SET name = 'wrong'; DELETE FROM revisions;
    UPDATE followed_commits SET stays = '[0]'; DELETE FROM call_graph_rows; UPDATE complexity_rows SET ccn = 99`);
  ingest.epoch += 1;
  expect(ingest.state()).toEqual(before);
});

test('following that is cut short between two pages starts again', async () => {
  const { repository, days } = memberWith(2, 1);
  const [running, fresh] = [createIngest(), createIngest()];
  await running.publish(memberOf(repository));
  running.fold();
  commit(
    repository,
    days,
    Array.from({ length: 2100 }, (_, n) => [`notes/${n % 7}.md`, `${n}\n`]),
  );
  for (const ingest of [running, fresh]) await ingest.publish(memberOf(repository));
  running.db.exec(
    `CREATE TEMP TRIGGER cut BEFORE INSERT ON main.followed_commits WHEN new.ord = 2050 BEGIN SELECT raise(ABORT, 'cut'); END`,
  );
  expect(() => running.fold()).toThrow('cut');
  running.db.exec('DROP TRIGGER cut');
  expect(running.state()).toEqual(fresh.state());
});

test('of two files that share a past, the one that is left inherits it when the other is deleted', async () => {
  const repository = createRepository();
  for (const version of [0, 1, 2]) repository.commit('Fix', { 'a.rs': moduleOf(1, version) });
  for (const [branch, path] of [
    ['side', 'b.rs'],
    ['main', 'c.rs'],
  ] as const) {
    repository.git('checkout', '-B', branch, 'main');
    repository.rename('a.rs', path);
    repository.commit('Move');
    repository.commit('Fix', { [path]: moduleOf(1, 3) });
  }
  repository.merge('side');
  const running = createIngest();
  await running.publish(memberOf(repository));
  const [heir] = running.fold().git_heat!;

  repository.commit('Delete', { [heir!.path as string]: null });
  const fresh = createIngest();
  for (const ingest of [running, fresh]) await ingest.publish(memberOf(repository));
  expect(running.state()).toEqual(fresh.state());
  expect(running.fold().git_heat).toMatchObject([{ commits_total: 5 }]);
});

test('an import that is pointed at another file is resolved again', async () => {
  const repository = createRepository();
  const ingest = createIngest();
  const targetsAfter = async (files) => {
    repository.commit('Edit', files);
    await ingest.publish(memberOf(repository));
    return ingest.fold().import_graph!.map(({ target }) => target);
  };
  expect(await targetsAfter({ 'a.py': 'import b\n', 'b.py': 'B = 1\n', 'c.py': 'C = 1\n' })).toEqual([
    'b.py',
  ]);
  expect(await targetsAfter({ 'a.py': 'import c\n' })).toEqual(['c.py']);
});
