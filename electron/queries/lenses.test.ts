import { describe, expect, test } from 'vitest';
import type { Params } from '../../shared/contract.ts';
import { MAX_PAGE_ROWS, type Row, lensRequests } from '../../shared/contract/lenses.ts';
import { readAllRows } from '../../shared/read-all-rows.ts';
import { FOLDS } from '../lenses/folds.ts';
import { openQueryBench } from './lenses.fixture.ts';
import { lensQueries } from './lenses.ts';

function open(members = ['alpha', 'beta']) {
  const { context, store } = openQueryBench(members);
  const rows = async (params: Params<'lenses.rows'>) =>
    lensQueries['lenses.rows'](lensRequests['lenses.rows'].params.parse(params), context);
  return {
    context,
    store,
    rows,
    column: async (name: string, params: Params<'lenses.rows'>) =>
      (await rows(params)).rows.map((r) => r[name]),
    groups: async (params: Params<'lenses.groups'>) => lensQueries['lenses.groups'](params, context),
  };
}

const commit = (subject: string, rest: Row = {}): Row => ({
  commit: 'cafeadd0'.padEnd(40, '0'),
  committed_at: '2024-03-06T10:00:00.000Z',
  author: 'Build Bot',
  subject,
  score: 50,
  reasons: [],
  ...rest,
});

describe('lenses.rows', () => {
  test('lists every fold, and each can be ranked across members and sorted by every column', async () => {
    const { context, rows } = open();
    const folds = await lensQueries['lenses.list']({}, context);
    expect(folds.map(({ name }) => name)).toEqual(FOLDS.map(({ name }) => name));
    for (const { name, columns } of folds) {
      expect(await rows({ name, filter: 'x' })).toMatchObject({ total: 0, rows: [] });
      for (const column of columns) await rows({ name, sort: { column: column.name, descending: true } });
    }
  });

  test("ranks across members, keeps one member's own order, and hides a removed member", async () => {
    const { store, rows, column } = open();
    store('hotspots', 'alpha', [
      { path: 'a1', score: 7 },
      { path: 'a2', score: 5 },
    ]);
    store('hotspots', 'beta', [{ path: 'b1', score: 9 }]);
    store('hotspots', 'removed', [{ path: 'r1', score: 99 }]);
    expect(await column('path', { name: 'hotspots' })).toEqual(['b1', 'a1', 'a2']);
    expect(await column('path', { name: 'hotspots', repo: 'alpha' })).toEqual(['a1', 'a2']);
    expect(await rows({ name: 'hotspots', limit: 1 })).toMatchObject({ total: 3, rows: [{ repo: 'beta' }] });
  });

  test("a page's content id moves with the rows of the members asked for, and no others", async () => {
    const { store, rows } = open();
    const ids = async () => [
      (await rows({ name: 'hotspots' })).snapshotId,
      (await rows({ name: 'hotspots', repo: 'beta' })).snapshotId,
    ];
    store('hotspots', 'alpha', [{ path: 'a' }]);
    const [all, beta] = await ids();
    store('hotspots', 'alpha', [{ path: 'b' }]);
    expect(await ids()).toEqual([expect.not.stringMatching(all!), beta]);
  });

  test('a later page, a filter and a picture follow a new fold', async () => {
    const { store, column, groups } = open();
    const read = async () => [
      await column('path', { name: 'hotspots', offset: 1 }),
      await column('path', { name: 'hotspots', filter: 'b' }),
      (
        await groups({
          name: 'hotspots',
          by: [{ column: 'repo' }],
          measures: [{ take: 'count', column: 'path' }],
          limit: 1,
        })
      ).groups[0]!.values,
    ];
    store('hotspots', 'alpha', [{ path: 'a' }, { path: 'b' }]);
    expect(await read()).toEqual([['b'], ['b'], [2]]);
    store('hotspots', 'alpha', [{ path: 'b' }, { path: 'c' }, { path: 'bb' }]);
    expect(await read()).toEqual([['c', 'bb'], ['b', 'bb'], [3]]);
  });

  test.each([0, 20])('a filter follows each member apart, among %i other rows of each', async (others) => {
    const { store, rows, groups } = open(['1', '2']);
    const fold = (repo: string, ...paths: string[]) =>
      store(
        'hotspots',
        repo,
        [...Array<string>(others).fill('other'), ...paths].map((path) => ({ path, score: 1 })),
      );
    const read = async () => {
      const selection = { name: 'hotspots', filter: 'net' };
      const [page, later] = [await rows({ ...selection, limit: 1 }), await rows({ ...selection, offset: 1 })];
      const measures = [{ take: 'sum' as const, column: 'score' }];
      const picture = await groups({ ...selection, by: [{ column: 'repo' }], measures, limit: 9 });
      return [
        page.total,
        [...page.rows, ...later.rows].map(({ repo, path }) => `${repo} ${path}`),
        picture.groups.map(({ keys, values }) => `${keys} ${values}`),
      ];
    };
    fold('1', 'net/a', 'b');
    fold('2', 'a', 'net/b');
    expect(await read()).toEqual([2, ['1 net/a', '2 net/b'], ['1 1', '2 1']]);
    fold('2', 'net/c', 'b', 'net/d');
    expect(await read()).toEqual([3, ['1 net/a', '2 net/c', '2 net/d'], ['2 2', '1 1']]);
  });

  test('pages through ties without a gap or a repeat', async () => {
    const { store, column } = open();
    const paths = (repo: string) => Array.from({ length: 25 }, (_, index) => `${repo}/${index}`);
    for (const repo of ['alpha', 'beta'])
      store(
        'hotspots',
        repo,
        paths(repo).map((path) => ({ path, score: 1 })),
      );
    const sort = { column: 'score', descending: true };
    const pages = [0, 20, 40].map((offset) => column('path', { name: 'hotspots', sort, offset, limit: 20 }));
    expect((await Promise.all(pages)).flat()).toEqual([...paths('alpha'), ...paths('beta')]);
  });

  test('sorts text in any case with nulls last, and lists by their text', async () => {
    const { store, column } = open();
    store('ownership', 'alpha', [
      { path: 'none', main_author: null, authors: [] },
      { path: 'upper', main_author: 'Release Bot', authors: ['Z'] },
      { path: 'lower', main_author: 'build bot', authors: ['a', 'b'] },
    ]);
    const by = (name: string, descending: boolean) =>
      column('path', { name: 'ownership', sort: { column: name, descending } });
    expect(await by('main_author', false)).toEqual(['lower', 'upper', 'none']);
    expect(await by('authors', false)).toEqual(['lower', 'upper', 'none']);
    expect(await by('authors', true)).toEqual(['upper', 'lower', 'none']);
  });

  test.each([
    ['%', ['100% done']],
    ['_', ['snake_case']],
    ['\\', ['back\\slash']],
    [`'`, [`it's; DROP TABLE x`]],
    ['"', ['quoted']],
    ['[', ['Återställ [x]*']],
    ['åTERSTÄLL', ['Återställ [x]*']],
    ['ä*', []],
    ['ställ [x]*', ['Återställ [x]*']],
    ['  DONE \t bot ', ['100% done']],
    ['add', []],
    ['beef1', ['snake_case']],
    ['2021-05', ['snake_case']],
  ])('the filter %j is plain text', async (filter, subjects) => {
    const { store, rows } = open();
    store('change_risk', 'alpha', [
      commit('100% done'),
      commit('snake_case', { commit: 'beef1'.padEnd(40, '0'), committed_at: '2021-05-01T00:00:00.000Z' }),
      commit('back\\slash'),
      commit(`it's; DROP TABLE x`),
      commit('quoted', { reasons: ['says "so"'] }),
      commit('Återställ [x]*', { reasons: ['one', 'two'] }),
    ]);
    const found = await rows({ name: 'change_risk', filter });
    expect(found.rows.map((row) => row.subject)).toEqual(subjects);
    expect(found.total).toBe(subjects.length);
  });

  test.each([
    ['src/net', ['src/net', 'src/net/a.rs']],
    ['./src//net/', ['src/net', 'src/net/a.rs']],
    ['src/net/a.rs', ['src/net/a.rs']],
    ['src/n%', []],
    ['SRC', []],
    ['.', ['src/net', 'src/net/a.rs', 'src/network.rs', 'lib/src/net/b.rs']],
  ])('the path %j means that file or folder', async (path, paths) => {
    const { store, column } = open();
    const all = ['src/net', 'src/net/a.rs', 'src/network.rs', 'lib/src/net/b.rs'];
    store(
      'hotspots',
      'alpha',
      all.map((path, place) => ({ path, score: 9 - place })),
    );
    expect(await column('path', { name: 'hotspots', path })).toEqual(paths);
  });

  test('a path finds either file of a pair, and any file of a cycle', async () => {
    const { store, rows } = open();
    store('change_coupling', 'alpha', [{ path_a: 'a/x', path_b: 'b/y' }]);
    store('import_cycles', 'alpha', [{ path: 'a/x', paths: ['a/x', 'b/y'], cycle: [] }]);
    for (const name of ['change_coupling', 'import_cycles'])
      expect([await rows({ name, path: 'b' }), await rows({ name, path: 'c' })]).toMatchObject([
        { total: 1 },
        { total: 0 },
      ]);
  });

  test('a range includes both of its ends', async () => {
    const { store, column } = open();
    store(
      'change_risk',
      'alpha',
      [9, 10, 20, 21].map((score) => commit('x', { score })),
    );
    const ranges = [{ column: 'score', from: 10, to: 20 }];
    expect(await column('score', { name: 'change_risk', ranges })).toEqual([20, 10]);
  });

  test.each([
    [{ name: 'hotspot' }, /no lens or feed "hotspot".*hotspots, change_coupling/],
    [{ name: 'churn', repo: 'gamma' }, /no member "gamma".*alpha, beta/],
    [{ name: 'churn', sort: { column: 'ord; --', descending: true } }, /no column.*repo, week/],
    [{ name: 'churn', ranges: [{ column: '1=1', from: 0, to: 1 }] }, /no column/],
    [{ name: 'churn', path: 'src' }, /churn name no file/],
    [{ name: 'hotspots', path: '/home/me/alpha/src' }, /from the member's root/],
    [{ name: 'hotspots', path: 'src/../..' }, /from the member's root/],
  ])('refuses %j, naming what exists', async (params, message) => {
    await expect(open().rows(params)).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
  });
});

describe('the filter', () => {
  const ownership = (path: string, ...authors: string[]): Row => ({
    path,
    main_author: authors[0] ?? null,
    authors,
    key_people: ['Ed Page', 'Åsa Berg'],
    at_risk: authors.length < 2,
  });

  test.each([
    ['Ed Page', ['a.rs', 'b.rs']],
    ['åsa BERG', ['b.rs']],
    ['Berg', ['b.rs']],
    ['ed pag', ['a.rs', 'b.rs', 'pages/edit.rs']],
    ['main_author="ed page"', ['a.rs']],
    ['main_author=Ed', []],
    ['main_author!="Ed Page"', ['b.rs', 'none.rs', 'pages/edit.rs']],
    ['authors:page', ['a.rs', 'b.rs']],
    ['Ed Page authors>1', ['b.rs']],
    ['at_risk=no', ['b.rs']],
  ])('%j in ownership gives those files, whoever the key people are', async (filter, paths) => {
    const { store, column } = open();
    store('ownership', 'alpha', [
      ownership('a.rs', 'Ed Page'),
      ownership('b.rs', 'Åsa Berg', 'Ed Page'),
      ownership('none.rs'),
      ownership('pages/edit.rs', 'Kim'),
    ]);
    expect((await column('path', { name: 'ownership', filter })).sort()).toEqual(paths);
  });

  function openFunctions() {
    const bench = open();
    const row = (name: string, path: string, line: number, lines: number, ccn: number): Row => ({
      function: name,
      path,
      line,
      lines,
      ccn,
    });
    bench.store('complexity', 'alpha', [
      row('execute', 'cmd/command.go', 905, 100, 1200),
      row('callback', 'cmd/command.go', 950, 5, 21),
      row('Vec<T>', 'cmd/command.go.txt', 905, 1, 20),
    ]);
    bench.store('complexity', 'beta', [row('other', 'args.go', 905, 1, 2)]);
    return bench;
  }

  test.each([
    ['command.go:905', ['execute']],
    ['alpha/cmd/command.go:905:12', ['execute']],
    ['command.go:950', ['callback']],
    ['command.go:1004', ['execute']],
    ['command.go:1005', []],
    ['beta/args.go', ['other']],
    ['ccn>20', ['execute', 'callback']],
    ['CCN >= 20 ccn<1,200', ['callback', 'Vec<T>']],
    ['ccn>20 call', ['callback']],
    ['ccn==2', ['other']],
    ['member=beta', ['other']],
    ['line!=905', ['callback']],
    ['other ccn>', ['other']],
    ['Vec<T>', ['Vec<T>']],
  ])('%j finds what the table shows so', async (filter, names) => {
    expect(await openFunctions().column('function', { name: 'complexity', filter })).toEqual(names);
  });

  test.each([
    ['cnn>20', expect.stringMatching(/no column "cnn".*line, ccn/)],
    ['ccn>high', 'Compare ccn with a number.'],
    ['ccn>5000', undefined],
  ])('says what is wrong with %j, if anything', async (filter, remark) => {
    const found = await openFunctions().rows({ name: 'complexity', filter });
    expect([found.total, found.remark]).toEqual([0, remark]);
  });

  test.each([
    ['committed>2023', ['score: new']],
    ['committed_at<=2023-12', ['old']],
    ['committed=2024-03-06', ['score: new']],
    ['score: new', ['score: new']],
    ['"new score"', []],
  ])('%j compares dates as far as they are typed, and leaves a subject alone', async (filter, subjects) => {
    const { store, column } = open();
    store('change_risk', 'alpha', [
      commit('score: new'),
      commit('old', { committed_at: '2023-12-31T23:00:00.000Z' }),
    ]);
    expect(await column('subject', { name: 'change_risk', filter })).toEqual(subjects);
  });
});

describe('problems', () => {
  test('every lens can count and list its own, and its threshold is on a column that it has', async () => {
    const { context, store, rows } = open();
    const judging = FOLDS.filter(({ problem }) => problem);
    for (const { name, columns, problem } of judging) {
      store(name, 'alpha', []);
      expect(await rows({ name, problems: true })).toMatchObject({ total: 0 });
      if (problem?.threshold) expect(columns).toHaveProperty(problem.threshold.column);
    }
    expect(await lensQueries['lenses.problems']({}, context)).toEqual(
      judging.map(({ name }) => ({ name, problems: 0 })),
    );
    await expect(rows({ name: 'churn', problems: true })).rejects.toThrow(/No row of churn/);
  });

  test('are the rows past the threshold that can count, a group once, and follow a new fold', async () => {
    const { context, store, column } = open();
    const count = async (name: string, repo?: string) =>
      (await lensQueries['lenses.problems']({ repo }, context)).find((lens) => lens.name === name)!.problems;
    const functions = [10, 11, 40].map((ccn) => ({ ccn, product: ccn !== 40 }));
    for (const repo of ['alpha', 'beta', 'removed']) store('complexity', repo, functions);
    expect([await count('complexity'), await count('complexity', 'beta')]).toEqual([2, 1]);
    expect(await column('ccn', { name: 'complexity', repo: 'beta', problems: true })).toEqual([11]);
    store('complexity', 'beta', []);
    expect(await count('complexity')).toBe(1);

    store(
      'duplicates',
      'alpha',
      [1, 1, 1, 2, 2].map((group) => ({ group, tokens: 100, product: true })),
    );
    expect(await count('duplicates')).toBe(2);

    const file = (path: string, authors: string[], gone: boolean) => ({
      path,
      authors,
      product: true,
      main_author_gone_since: gone ? '2020-01-01T00:00:00.000Z' : null,
    });
    store('ownership', 'alpha', [
      file('nobody', [], false),
      file('left', ['A'], true),
      file('here', ['A'], false),
      file('shared', ['A', 'B'], true),
    ]);
    expect(await column('path', { name: 'ownership', problems: true })).toEqual(['nobody', 'left']);
  });
});

describe('exporting a lens', () => {
  const many = Array.from({ length: 2 * MAX_PAGE_ROWS + 1 }, (_, place) => ({ path: `a${place}`, score: 1 }));

  test('gives the rows of one instant, although a fold lands after every page', async () => {
    const { store, rows } = open();
    store('hotspots', 'alpha', many);
    let pushes = 0;
    const read = await readAllRows(
      async (_, params) => {
        const page = await rows(params);
        store('hotspots', 'beta', [{ path: 'b', score: 2 + pushes++ }]);
        return page;
      },
      { name: 'hotspots' },
    );
    expect([read.total, new Set(read.rows.map(({ path }) => path))]).toEqual([
      many.length,
      new Set(many.map(({ path }) => path)),
    ]);
  });

  test('lets go of a page that has been collected', async () => {
    const { store, rows } = open();
    store('hotspots', 'alpha', many.slice(0, 2));
    const { cursor } = await rows({ name: 'hotspots', limit: 1, keepRest: true });
    const second = { name: 'hotspots', limit: 1, offset: 1, cursor };
    expect((await rows(second)).rows).toHaveLength(1);
    await expect(rows(second)).rejects.toThrow(/no longer kept/);
  });
});

describe('lenses.groups', () => {
  test('sums by folder, largest first, and says how many groups it left out', async () => {
    const { store, groups } = open();
    const sizes = { 'top.rs': 4, 'src/a.rs': 10, 'src/b.rs': 20, 'src/net/c.rs': 1 };
    store(
      'code_age',
      'alpha',
      Object.entries(sizes).map(([path, lines]) => ({ path, lines })),
    );
    const by = [{ column: 'path', bucket: 'folder' as const }];
    expect(
      await groups({ name: 'code_age', by, measures: [{ take: 'sum', column: 'lines' }], limit: 2 }),
    ).toEqual({
      total: 3,
      period: null,
      groups: [
        { keys: ['src/'], values: [30] },
        { keys: [''], values: [4] },
      ],
    });
  });

  test("a folder's range lists the rows that its group counts, and none of the folders in it", async () => {
    const { store, column } = open();
    store(
      'code_age',
      'alpha',
      ['top.rs', 'src/a.rs', 'src/net/b.rs', 'lib/src/c.rs'].map((path) => ({ path })),
    );
    const list = (folder: string) =>
      column('path', {
        name: 'code_age',
        ranges: [{ column: 'path', bucket: 'folder', from: folder, to: folder }],
      });
    expect([await list('src/'), await list('')]).toEqual([['src/a.rs'], ['top.rs']]);
  });

  test('counts by weeks that start on Monday, and by months over a long history', async () => {
    const { store, groups } = open();
    const on = (day: string) => commit('x', { committed_at: `${day}T23:00:00.000Z`, score: 57 });
    store('change_risk', 'alpha', ['2024-03-04', '2024-03-10', '2024-03-11'].map(on));
    store('change_risk', 'beta', [on('2015-01-20')]);
    const ask = (repo?: string) =>
      groups({
        name: 'change_risk',
        repo,
        by: [
          { column: 'committed_at', bucket: 'period' },
          { column: 'score', bucket: 'tens' },
        ],
        measures: [{ take: 'count', column: 'commit' }],
        limit: 10,
      });
    expect(await ask('alpha')).toMatchObject({
      period: 'week',
      groups: [
        { keys: ['2024-03-04', 50], values: [2] },
        { keys: ['2024-03-11', 50], values: [1] },
      ],
    });
    expect(await ask()).toMatchObject({
      period: 'month',
      groups: [
        { keys: ['2024-03-01', 50], values: [3] },
        { keys: ['2015-01-01', 50], values: [1] },
      ],
    });
  });

  test('refuses to add up text', async () => {
    const measures = [{ take: 'max' as const, column: 'path' }];
    await expect(
      open().groups({ name: 'hotspots', by: [{ column: 'repo' }], measures, limit: 1 }),
    ).rejects.toThrow(/not a number/);
  });
});
