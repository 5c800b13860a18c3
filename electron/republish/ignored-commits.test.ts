import { expect, test } from 'vitest';
import { createRepository } from '../git/repository.fixture.ts';
import { IGNORE_REVS } from './ignored-commits.ts';
import { createIngest, memberOf } from './ingest.fixture.ts';

const source = (quote: string): string =>
  `def a(x):\n    return x or ${quote}a${quote}\n${'# More.\n'.repeat(9)}`;

function reformatted() {
  const repository = createRepository();
  const bo = { author: 'Bo', date: '2025-02-05T00:00:00Z' };
  repository.commit('Write', { 'a.py': source("'"), 'b.py': 'b=1\n' }, { author: 'Ada' });
  const sweep = repository.commit(
    'Format',
    { 'a.py': source('"'), 'b.py': 'b = 1\n', 'style.toml': '\n' },
    bo,
  );
  const ingest = createIngest();
  ingest.params = { change_coupling: { min_shared: 1 } };
  async function rowsWith(list: string | null) {
    repository.commit('List', { [IGNORE_REVS]: list }, bo);
    await ingest.publish(memberOf(repository));
    const rows = ingest.fold();
    const of = (path: string) =>
      Object.assign(
        {},
        ...['code_age', 'hotspots', 'ownership', 'git_heat'].map((name) =>
          rows[name]!.find((row) => row.path === path),
        ),
      );
    return { rows, of };
  }
  return { repository, sweep, rowsWith };
}

test('a listed commit is no revision, but of a file that it created', async () => {
  const { sweep, rowsWith } = reformatted();
  const { rows, of } = await rowsWith(`${sweep}\n`);
  expect(of('a.py')).toMatchObject({
    age_days: 401,
    last_author: 'Ada',
    recent_revisions: 0,
    main_share: 100,
    commits_total: 1,
  });
  expect(of('style.toml')).toMatchObject({ last_commit: sweep, authors: ['Bo'] });
  expect(rows.change_coupling).toMatchObject([{ path_a: 'a.py', path_b: 'b.py', shared: 1 }]);
  expect(rows.change_risk!.find(({ commit }) => commit === sweep)).toMatchObject({ score: 0 });
  expect(rows.churn![0]).toMatchObject({ commits: 2, deleted: 2 });
});

test('the list is read as people write it, and each push that edits it takes effect', async () => {
  const { sweep, rowsWith } = reformatted();
  for (const [list, author] of [
    [`\ufeff${sweep}\r\n`, 'Ada'],
    [`# ${sweep}\n`, 'Bo'],
    [`# Style\r\n\r\n${'f'.repeat(40)}\r\nnonsense\r\n  ${sweep.toUpperCase()} # black`, 'Ada'],
    [`${sweep.slice(0, 4)}\n${sweep}x\n`, 'Bo'],
    [`${sweep.slice(0, 7)}#short\n`, 'Ada'],
    [null, 'Bo'],
  ] as const)
    expect((await rowsWith(list)).of('a.py').last_author, String(list)).toBe(author);
});

test('a rename in a listed commit is followed', async () => {
  const { repository, sweep, rowsWith } = reformatted();
  repository.rename('a.py', 'src/a.py');
  const { of } = await rowsWith(`${sweep}\n${repository.commit('Move')}\n`);
  expect(of('src/a.py')).toMatchObject({ revisions: 1, last_author: 'Ada' });
});
