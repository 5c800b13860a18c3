import { expect, it } from 'vitest';
import { gitHeat } from '../feeds/git-heat.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { changeCoupling } from './change-coupling.ts';
import { changeRisk } from './change-risk.ts';
import { churn } from './churn.ts';
import { codeAge } from './code-age.ts';
import { historyOf } from './history.fixture.ts';
import { hotspots } from './hotspots.ts';
import { ownership } from './ownership.ts';

const branchy = (note: string) =>
  `def f(a, b):\n    if a and b:\n        return 1\n    return 2\n\ndef g():\n    pass\n# ${note}\n`;

it('follows a real history through a rename, a merge and a deletion', async () => {
  const repository = createRepository();
  const commit = (day: string, files: Parameters<typeof repository.commit>[1], author = 'maintainer') =>
    repository.commit('Change', files, { date: `${day}T12:00:00Z`, author });
  commit('2022-01-03', {
    'old.py': branchy('one'),
    LICENSE: 'free\n',
    'logo.png': new Uint8Array([0, 1]),
    'vendor/gone.js': 'a\nb\n',
    'Cargo.lock': 'a\n',
  });
  repository.rename('old.py', 'app.py');
  commit('2024-04-01', { 'app.py': branchy('two'), 'vendor/gone.js': null }, 'reviewer');
  repository.git('switch', '-c', 'side');
  const last = commit('2024-05-27', {
    'app.py': branchy('three'),
    'tests/test_app.py': branchy('a') + branchy('b'),
  });
  repository.git('switch', 'main');
  commit('2024-05-28', { 'tests/test_app.txt': 'x\n', 'logo.png': new Uint8Array([0, 2]) });
  repository.merge('side', { date: '2024-06-01T12:00:00Z', author: 'maintainer' });
  const ingest = createIngest();
  await ingest.publish(memberOf(repository));
  const tables = { ...ingest.tables(), history: ingest.history() };

  const heat = foldAlone(gitHeat, tables).rows;
  expect(heat[0]).toEqual({
    path: 'app.py',
    commits_total: 3,
    commits_30d: 1,
    commits_90d: 2,
    authors_total: 2,
    last_commit_at: '2024-05-27T12:00:00.000Z',
  });
  expect(heat.find(({ path }) => path === 'logo.png')?.commits_total).toBe(2);

  expect(foldAlone(hotspots, tables).rows).toMatchObject([
    { path: 'app.py', revisions: 3, recent_revisions: 2, complexity: 4, score: 8, product: true },
    { path: 'tests/test_app.py', revisions: 1, complexity: 8, score: 8, product: false },
  ]);
  expect(foldAlone(hotspots, tables, { window: '10d' }).rows).toMatchObject([
    { path: 'app.py', recent_revisions: 1, score: 4 },
    { score: 8 },
  ]);

  expect(foldAlone(codeAge, tables).rows).toMatchObject([
    { path: 'app.py', age_days: 5, last_commit: last },
    { path: 'LICENSE', age_days: 880 },
    { path: 'tests/test_app.py', age_days: 5 },
    { path: 'tests/test_app.txt', age_days: 4 },
  ]);

  expect(foldAlone(churn, tables).rows).toMatchObject([
    { week: '2024-W22', commits: 3, merges: 1, added: 18, deleted: 1, authors: 1, skipped_lines: 0 },
    { week: '2024-W14', commits: 1, added: 1, deleted: 1, skipped_lines: 2 },
    { week: '2022-W01', commits: 1, added: 9, deleted: 0, skipped_lines: 3 },
  ]);
  expect(foldAlone(changeRisk, tables).rows).toHaveLength(4);
});

it('gives a commit dated after the head an age of 0, and counts it as recent', () => {
  const tables = historyOf([
    { files: ['a'], date: '2099-01-01' },
    { files: ['b'], date: '2024-01-01' },
  ]);
  expect(foldAlone(codeAge, tables).rows.map((row) => row.age_days)).toEqual([0, 0]);
  expect(foldAlone(gitHeat, tables).rows.map((row) => row.commits_30d)).toEqual([1, 1]);
});

it('lists a file that only a merge made', () => {
  const tables = historyOf([{ files: [] }], [], ['a']);
  expect(foldAlone(codeAge, tables).rows).toMatchObject([{ path: 'a', age_days: 0 }]);
  expect(foldAlone(ownership, tables).rows).toMatchObject([
    { path: 'a', main_author: null, main_share: null },
  ]);
});

it.each([gitHeat, changeRisk, hotspots, changeCoupling, ownership, codeAge, churn])(
  '$name says that a member has no commits',
  (fold) => {
    const folded = foldAlone(fold, { ...historyOf([]), symbol_facts: [] });
    expect(folded).toMatchObject({ rows: [], whyEmpty: expect.stringContaining('no commits') });
  },
);
