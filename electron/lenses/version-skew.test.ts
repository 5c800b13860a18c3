import { describe, expect, it } from 'vitest';
import type { MemberParams } from '../facts/define-fold.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { readManifests } from '../languages/manifests.ts';
import { versionSkew } from './version-skew.ts';

type Files = Record<string, string>;

function foldWhole(repo: string, workspace: Record<string, Files>, params: MemberParams = {}) {
  const members = Object.entries(workspace).map(([name, files]) => ({
    repo: name,
    manifest_deps: readManifests(Object.entries(files).map(([path, text]) => ({ path, text }))).deps,
  }));
  return foldAlone(versionSkew, { repo, members }, params);
}
const fold = (repo: string, workspace: Record<string, Files>) => foldWhole(repo, workspace).rows;

/** The places of the first member's rows, and what it passed over. */
function against(own: Files, other: Files, params?: MemberParams) {
  const { rows, summary } = foldWhole('a', { a: own, b: other }, params);
  return {
    rows: rows.map((row) => `${row.path}:${row.line} ${row.dependency} ${row.requirement} ${row.scope}`),
    ...summary,
  };
}
const json = (value: object) => JSON.stringify(value, null, 2);

const requiring = {
  cargo: (range: string) => ({ 'Cargo.toml': `[dependencies]\nlib = "${range}"` }),
  npm: (range: string) => ({ 'package.json': JSON.stringify({ dependencies: { lib: range } }) }),
  python: (range: string) => ({ 'pyproject.toml': `[project]\ndependencies = ["lib${range}"]` }),
  poetry: (range: string) => ({ 'pyproject.toml': `[tool.poetry.dependencies]\nlib = "${range}"` }),
  go: (rest: string) => ({ 'go.mod': `module app\nrequire example.org/lib${rest}` }),
};

it.each([
  ['cargo', '1.2', '1.9.3', false],
  ['cargo', '0.2', '0.3', true],
  ['cargo', '0.0.1', '0.0.2', true],
  ['cargo', '0', '0.9', false],
  ['cargo', '~1.2', '1.3', true],
  ['cargo', '1.2.*', '1.3', true],
  ['cargo', '= 1.2.3', '1.2', false],
  ['cargo', '>=0.4, <0.6', '0.5.1', false],
  ['cargo', '>=0.4, <0.6', '0.6', true],
  ['cargo', '1.0.0-rc.1', '>=0.5', false],
  ['cargo', '=1.0.0-rc.1', '1', true],
  ['npm', '1.2.0', '1.9.3', true],
  ['npm', '^17 || ^18', '>=18.2', false],
  ['npm', '1.0.0 - 1.4.0', '>1.4.0', true],
  ['npm', '>1.0.0', '<1.0.1', true],
  ['npm', '>1.0.0', '<1.0.2', false],
  ['npm', 'latest', '^1', false],
  ['npm', '*', '^1', false],
  ['python', '>=2,<3', '~=2.4', false],
  ['python', '~=2.4.1', '>=2.5', true],
  ['python', '>1.0', '<1.0.1', false],
  ['python', '==1.*', '!=1.*', true],
  ['python', '>=1,!=1.*', '<3', false],
  ['python', '==2.0', '==2.0.0', false],
  ['python', '==2.0', '!=2', true],
  ['python', '==2.0rc1', '>=1', false],
  ['python', '<=2', '>2', true],
  ['python', '', '==1', false],
  ['python', '>=1.9999999999999999999999', '<1', false],
  ['poetry', '^0.2.3', '^0.3', true],
  ['poetry', '^1.2', '1.9.0', false],
  ['poetry', '~1.2', '>= 1.3', true],
  ['poetry', '1.2.*', '>=1.2.5 <2', false],
  ['poetry', '^1 || ^3', '^2', true],
  ['go', ' v1.2.0', ' v1.9.0', false],
  ['go', ' v0.3.0', ' v1.0.0', false],
  ['go', ' v1.2.0', ' v3.0.0+incompatible', false],
  ['go', ' v1.2.0', '/v2 v2.0.0', true],
  ['go', ' v1.2.0', '/v2 v2.0.0 // indirect', false],
] as const)('%s: "%s" against "%s" is a conflict: %s', (ecosystem, a, b, conflicts) => {
  const workspace = { a: requiring[ecosystem](a), b: requiring[ecosystem](b) };
  expect([fold('a', workspace).length, fold('b', workspace).length]).toEqual(conflicts ? [1, 1] : [0, 0]);
});

it('names the member that publishes an excluded version, and those that require another', () => {
  const workspace = {
    app: { ...requiring.cargo('0.2'), 'cli/Cargo.toml': '[dependencies]\nlib = "0.2"' },
    lib: { 'Cargo.toml': '[package]\nname = "lib"\nversion = "1.4.0"' },
    tool: { ...requiring.cargo('1'), 'cli/Cargo.toml': '[dependencies]\nlib = "1.1"' },
    web: requiring.npm('^9'),
  };
  expect(fold('app', workspace)).toEqual(
    ['Cargo.toml', 'cli/Cargo.toml'].map((path) => ({
      ecosystem: 'cargo',
      dependency: 'lib',
      requirement: '0.2',
      path,
      line: 2,
      runtime: true,
      behind: true,
      conflicts_with: ['lib publishes 1.4.0', 'tool requires 1 and 1.1'],
      scope: 'runtime',
      manifests: 2,
      published: '1.4.0',
    })),
  );
  expect(fold('lib', workspace)).toEqual([]);
  expect(fold('web', workspace)).toEqual([]);
});

it("holds a Go requirement against the major in the publisher's module path", () => {
  const published = (module: string) =>
    fold('app', { app: requiring.go(' v1.2.0'), lib: { 'go.mod': `module ${module}` } }).map(
      (row) => row.published,
    );
  expect(published('example.org/lib')).toEqual([]);
  expect(published('example.org/lib/v2')).toEqual(['v2']);
});

it('takes neither a private example nor a placeholder version for a release', () => {
  const workspace = {
    app: requiring.npm('^2'),
    a: { 'demo/package.json': '{ "name": "lib", "version": "1.0.0", "private": true }' },
    b: { 'package.json': '{ "name": "lib", "version": "0.0.0-development" }' },
  };
  expect(fold('app', workspace)).toEqual([]);
});

it('does not hold a member against itself', () => {
  expect(
    fold('app', { app: { ...requiring.cargo('1'), 'b/Cargo.toml': '[dependencies]\nlib = "2"' } }),
  ).toEqual([]);
});

it('ranks a conflict that both sides ship first, then one with the development of another, then its own development', () => {
  const a = {
    'Cargo.toml': '[dev-dependencies]\nown-dev = "1"\n[dependencies]\ntheir-dev = "1"\nshipped = "1"',
    'benches/Cargo.toml': '[dependencies]\nshipped = "1"',
  };
  const b = {
    'Cargo.toml':
      '[package]\nname = "own-dev"\nversion = "2.0.0"\n[dependencies]\nshipped = "2"\n[dev-dependencies]\ntheir-dev = "2"',
  };
  expect(fold('a', { a, b }).map((row) => `${row.dependency} ${row.scope} ${row.runtime}`)).toEqual([
    'shipped runtime true',
    'their-dev runtime false',
    'own-dev dev false',
    'shipped dev false',
  ]);
});

it.each([
  ['cargo', '0.9', '0.10'],
  ['npm', '<2', '>=2'],
  ['npm', '^1 || ^2', '3.0.0-rc.1'],
  ['python', '==1.9', '>1.9'],
  ['go', '/v9 v9.0.0', '/v10 v10.0.0'],
] as const)('%s: "%s" is behind "%s", and not the other way round', (ecosystem, older, newer) => {
  const workspace = { a: requiring[ecosystem](older), b: requiring[ecosystem](newer) };
  expect([...fold('a', workspace), ...fold('b', workspace)].map(({ behind }) => behind)).toEqual([
    true,
    false,
  ]);
});

describe('fixtures and examples', () => {
  const stale = json({ name: 'kit', version: '1.0.0', dependencies: { lib: '^1' } });
  const current = { 'package.json': json({ dependencies: { lib: '^5', kit: '^4' } }) };

  it.each([
    'test/fixtures/old',
    'examples/old',
    'src/__fixtures__',
    'playground',
    'testdata/a',
    'create-app/template-vue',
  ])('in %s conflict with nobody, from either side', (folder) => {
    const files = { [`${folder}/package.json`]: stale };
    expect(against(files, current)).toEqual({ rows: [], passedOver: { 'in fixtures and examples': 1 } });
    expect(against(current, files).rows).toEqual([]);
  });

  it('are also those that a member names, and only in that member', () => {
    const files = { 'corpus/package.json': stale };
    expect(against(current, files, { fixturesByMember: [['a', ['corpus']]] }).rows).toHaveLength(2);
    expect(against(current, files, { fixturesByMember: [['b', ['corpus']]] }).rows).toEqual([]);
  });
});

it('does not say that requirements agree when it compared none', () => {
  expect(foldWhole('a', { a: requiring.npm('next') }).whyEmpty).toBe(
    'None of its requirements could be compared.',
  );
});

describe('npm', () => {
  const site = {
    'apps/site/package.json': json({
      dependencies: { view: 'catalog:', chart: 'catalog:old', lost: 'catalog:' },
    }),
  };
  const newer = { 'package.json': json({ dependencies: { view: '^18', chart: '1.1', lost: '1' } }) };
  const tables = { catalog: { view: '^17' }, catalogs: { old: { chart: '1.10' } } };
  const yaml = 'catalog:\n  view: ^17 # pinned\ncatalogs:\n  old:\n    chart: 1.10\n';

  it.each([
    ['pnpm-workspace.yaml', yaml, 2, 5],
    ['pnpm-workspace.yaml', `\uFEFF${yaml.replaceAll('\n', '\r\n')}`, 2, 5],
    [
      'pnpm-workspace.yaml',
      "v: &v '^17'\ncatalogs:\n  default: { 'view': *v }\n  old: { chart: \"1.10\" }\n  none:\n",
      3,
      4,
    ],
    ['.yarnrc.yml', yaml, 2, 5],
    ['package.json', json(tables), 3, 7],
    ['package.json', json({ workspaces: tables }), 4, 8],
  ])(
    'follows the catalogs of %s, and leads to where each version is written (%#)',
    (path, text, view, chart) => {
      expect(against({ ...site, [path]: text }, newer)).toEqual({
        rows: [
          `${path}:${view} view ^17 runtime`,
          'apps/site/package.json:3 view ^17 runtime',
          `${path}:${chart} chart 1.10 runtime`,
          'apps/site/package.json:4 chart 1.10 runtime',
        ],
        passedOver: { 'from an unresolved catalog': 1 },
      });
    },
  );

  it('looks no further than the nearest workspace, and ignores an entry that nobody uses', () => {
    const own = { ...site, 'apps/pnpm-workspace.yaml': 'packages: [site]', 'pnpm-workspace.yaml': yaml };
    expect(against(own, newer)).toEqual({ rows: [], passedOver: { 'from an unresolved catalog': 3 } });
  });

  it.each([
    ['workspace:^1', 'from a path'],
    ['../lib', 'from a path'],
    ['file:lib.tgz', 'from a path'],
    ['team/lib#semver:^1', 'from git'],
    ['git+ssh://git@example.org/lib', 'from git'],
    ['https://example.org/lib.git#v1', 'from git'],
    ['https://example.org/lib.tgz', 'from a URL'],
    ['jsr:^1', 'from another registry'],
    ['patch:lib@npm%3A1.0.0#./fix.patch', 'replaced'],
    ['next', 'with a tag'],
    ['npm:lib@beta', 'with a tag'],
    ['^one', 'with an unreadable range'],
  ])('counts "%s" as %s', (written, reason) => {
    expect(against(requiring.npm(written), requiring.npm('^2'))).toEqual({
      rows: [],
      passedOver: { [reason]: 1 },
    });
  });

  it("reads Yarn's `npm:` before a bare range", () => {
    expect(against(requiring.npm('npm:^1'), requiring.npm('^2')).rows).toEqual([
      'package.json:1 lib ^1 runtime',
    ]);
  });

  it("takes a range that a package beside it meets for that package, and another range for the registry's", () => {
    const sibling = { 'lib/package.json': json({ name: 'lib', version: '1.2.0', private: true }) };
    expect(against({ ...requiring.npm('^1'), ...sibling }, requiring.npm('^2')).rows).toEqual([]);
    expect(against({ ...requiring.npm('^3'), ...sibling }, requiring.npm('^2')).rows).toHaveLength(1);
  });
});

describe('Cargo', () => {
  const lib = (table: string) => ({ 'Cargo.toml': `[dependencies]\nlib = { ${table} }` });

  it.each([
    ['path = "../lib", version = "1"', 'from a path'],
    ['git = "https://example.org/lib", version = "1"', 'from git'],
    ['registry = "firm", version = "1"', 'from another registry'],
  ])('counts { %s } as %s', (table, reason) => {
    expect(against(lib(table), requiring.cargo('2'))).toEqual({ rows: [], passedOver: { [reason]: 1 } });
    expect(against(requiring.cargo('2'), lib(table)).rows).toEqual([]);
  });

  it("takes an old version that is kept on request for its keeper's runtime conflict alone", () => {
    const workspace = {
      a: { 'Cargo.toml': '[dependencies]\nlib_01 = { package = "lib", version = "0.1", optional = true }' },
      b: requiring.cargo('1'),
    };
    expect(fold('a', workspace)).toMatchObject([{ scope: 'optional', runtime: true }]);
    expect(fold('b', workspace)).toMatchObject([{ scope: 'runtime', runtime: false }]);
  });

  it('compares within one registry', () => {
    const own = lib('registry = "firm", version = "1"');
    const published = (to: string) => ({
      'Cargo.toml': `[package]\nname = "lib"\nversion = "2.0.0"\npublish = ${to}`,
    });
    const conflict = { rows: ['Cargo.toml:2 lib 1 runtime'], passedOver: {} };
    expect(against(own, lib('registry = "firm", version = "2"'))).toEqual(conflict);
    expect(against(own, published('["firm"]'))).toEqual(conflict);
    expect(against(requiring.cargo('1'), published('["firm"]')).rows).toEqual([]);
    expect(against(requiring.cargo('1'), published('false')).rows).toEqual([]);
  });

  it('finds the line in every way to write a dependency, and in the workspace that it inherits from', () => {
    const own = {
      'Cargo.toml': '[workspace.dependencies]\n# lib = "0"\nlib = "1"',
      'a/Cargo.toml':
        '[package]\nname = "lib-user"\n[dev-dependencies]\nlib = "1"\n[dependencies]\nlib.workspace = true',
      'b/Cargo.toml': `\n[target.'cfg(unix)'.dependencies.old]\npackage = "lib"\nversion = "1"`,
    };
    expect(against(own, requiring.cargo('2')).rows).toEqual(
      ['Cargo.toml:3', 'a/Cargo.toml:6', 'b/Cargo.toml:2'].map((place) => `${place} lib 1 runtime`),
    );
  });
});

describe('Go', () => {
  const newer = requiring.go('/v2 v2.0.0');

  it.each([
    ['replace example.org/lib => ../lib', 'from a path'],
    ['replace example.org/lib v1.2.0 => ..\\lib', 'from a path'],
    ['replace(\n\t"example.org/lib" => "../my lib" // soon (really)\n)', 'from a path'],
    ['replace (\n\texample.org/lib v1.2.0 => example.org/fork v1.0.0\n)', 'replaced'],
    ['replace example.org/lib => example.org/lib/v2 v2.1.0', 'replaced'],
  ])('passes over what `%s` replaces', (directive, reason) => {
    expect(against(requiring.go(` v1.2.0\n${directive}`), newer)).toEqual({
      rows: [],
      passedOver: { [reason]: 1 },
    });
  });

  it.each([
    ['replace example.org/lib v1.1.0 => ../lib', 'v1.2.0'],
    ['replace example.org/lib => example.org/lib v1.1.0', 'v1.1.0'],
    ['replace ()', 'v1.2.0'],
  ])('still requires it after `%s`', (directive, version) => {
    expect(against(requiring.go(` v1.2.0\n${directive}`), newer).rows).toEqual([
      `go.mod:2 example.org/lib ${version} runtime`,
    ]);
  });

  it('follows a go.work that uses the module', () => {
    const own = (used: string) => ({
      ...requiring.go(' v1.2.0'),
      'go.work': `use ${used}\nreplace example.org/lib => ./lib`,
    });
    expect(against(own('.'), newer).rows).toEqual([]);
    expect(against(own('./other'), newer).rows).toHaveLength(1);
  });
});

describe('Python', () => {
  const pip = (text: string) => ({ 'requirements.txt': text });
  const project = (rest: string) => ({ 'pyproject.toml': `[project]\ndependencies = ["lib<2"]\n${rest}` });

  it('reads a requirements file as pip does', () => {
    const own = {
      'requirements.txt': [
        '# pinned',
        '--index-url https://example.org/simple',
        '-r requirements/test.txt',
        '-r base.pip',
        'Lib_A[x] == 1.0  # why',
        'lib-b==1.0 \\',
        '    --hash=sha256:00',
        '    # via -r requirements.in',
        'lib-c==1.0',
        '    # via lib-b',
        '-e .',
        '-e git+https://example.org/a.git#egg=lib-e',
        'lib-f @ https://example.org/f.zip',
        'wheels/lib_g-1.0-py3-none-any.whl',
      ].join('\n'),
      'requirements/test.txt': 'lib-d<2',
    };
    expect(against(own, pip([...'abcdefg'].map((name) => `lib-${name}>=2`).join('\n')))).toEqual({
      rows: [
        'requirements.txt:5 lib-a == 1.0 runtime',
        'requirements.txt:6 lib-b ==1.0 runtime',
        'requirements/test.txt:1 lib-d <2 dev',
      ],
      passedOver: { indirect: 1, 'from a path': 2, 'from git': 1, 'from a URL': 1, 'in an unread file': 1 },
    });
  });

  it.each([
    ['pyproject.toml', '[project]\ndependencies = [\n  "other",\n  "lib<2",\n]', 4],
    ['pyproject.toml', '[tool.poetry.dependencies]\npython = "^3.9"\nLib = { version = "<2" }', 3],
    ['setup.cfg', '[options]\ninstall_requires =\n  other\n  # old\n  lib<2', 5],
    ['setup.cfg', '[options]\ninstall-requires: other; lib<2', 2],
    [
      'setup.py',
      "setup(\n  # install_requires=[],\n  install_requires=[\"a[b]\",  # it's old\n    'lib<2'],\n)",
      4,
    ],
    ['Pipfile', '[packages]\nother = "*"\nlib = { version = "<2", index = "pypi" }', 3],
  ])('finds the line in %s (%#)', (path, text, line) => {
    expect(against({ [path]: text }, pip('lib>=2'))).toEqual({
      rows: [`${path}:${line} lib <2 runtime`],
      passedOver: {},
    });
  });

  it.each([
    [`python_version < "3.9"`, `python_version >= '3.9'`, false],
    [`python_version < "3.10"`, `python_version >= "3.9"`, true],
    [`python_version <= "3.9"`, `python_full_version > "3.9.2"`, true],
    [`python_version > "3.9"`, `python_full_version < "3.10.0"`, false],
    [`"3.9" > python_version`, `python_version == "3.11"`, false],
    [`sys_platform == "win32"`, `platform_system != "Windows"`, false],
    [`sys_platform == "darwin"`, `os_name == "posix"`, true],
    [`"linux" in sys_platform`, `sys_platform not in "linux darwin"`, false],
    [`platform_machine == "arm64"`, `platform_machine != "arm64"`, false],
    [
      `os_name == "nt" or python_version < "3.8"`,
      `os_name != "nt" and (python_version > "3.8" or os_name == "nt")`,
      false,
    ],
    [`os_name == "nt"`, `python_version > "3.8"`, true],
    [`os_name == "nt"`, '', true],
    [`python_version < "3"`, '', false],
  ])('under `%s` and `%s` there is a conflict: %s', (a, b, conflicts) => {
    expect(against(pip(`lib<2; ${a}`), pip(`lib>=2 ${b && ';'} ${b}`)).rows).toHaveLength(Number(conflicts));
  });

  it("holds a marker against the other project's Python versions, and reads Poetry's", () => {
    const newer = pip('lib>=2; python_version >= "3.10"');
    expect(against(project('requires-python = "<3.10"'), newer).rows).toEqual([]);
    expect(against(project('requires-python = ">=3.8"'), newer).rows).toHaveLength(1);
    const poetry = (python: string) => ({
      'pyproject.toml': `[tool.poetry.dependencies]\nlib = { version = "^1", python = "${python}" }`,
    });
    expect(against(poetry('~3.9'), newer).rows).toEqual([]);
    expect(against(poetry('^3.9'), newer).rows).toHaveLength(1);
  });

  it.each([
    [project('[tool.uv.sources]\nLib = { workspace = true }'), 'from a path'],
    [
      project('[tool.uv.sources]\nlib = [{ git = "https://example.org/lib", marker = "os_name == \'nt\'" }]'),
      'from git',
    ],
    [project('[tool.uv.sources]\nlib = { index = "firm" }'), 'from another registry'],
    [project('[tool.poetry.dependencies]\nlib = { path = "../lib" }'), 'from a path'],
    [
      {
        'a/pyproject.toml': project('')['pyproject.toml'],
        'pyproject.toml': '[tool.uv]\nworkspace.members = ["a"]\nsources.lib.url = "x"',
      },
      'from a URL',
    ],
    [pip('lib<2; python_version <'), 'with an unreadable marker'],
    [{ 'pyproject.toml': '[project]\ndynamic = ["dependencies"]' }, 'computed by the build'],
    [{ 'setup.py': 'setup(install_requires=["lib<2"] + more)' }, 'computed by the build'],
  ])('passes over %j', (own, reason) => {
    expect(against(own, pip('lib>=2'))).toEqual({ rows: [], passedOver: { [reason]: 1 } });
  });

  it.each([
    ['', 1],
    ['classifiers = ["Private :: Do Not Upload"]', 0],
    ['[tool.uv]\npackage = false', 0],
    ['[tool.poetry]\npackage-mode = false', 0],
  ])('a project with `%s` gives %i conflicts with its release', (rest, rows) => {
    expect(
      against(pip('lib>=2'), { 'pyproject.toml': `[project]\nname = "lib"\nversion = "0.1"\n${rest}` }).rows,
    ).toHaveLength(rows);
  });
});
