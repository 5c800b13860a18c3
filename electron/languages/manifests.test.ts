import { describe, expect, it } from 'vitest';
import { isManifest, readManifests } from './manifests.ts';

function read(files: Record<string, string>) {
  const { deps, problems } = readManifests(Object.entries(files).map(([path, text]) => ({ path, text })));
  const lines = (role: string) =>
    deps
      .filter((dep) => dep.role === role && !dep.passedOver)
      .map((dep) => `${dep.name} ${dep.requirement} ${dep.scope}`);
  return { requires: lines('requires'), publishes: lines('publishes'), maps: lines('maps'), problems };
}

it('knows a manifest by its whole name, at any depth', () => {
  const paths = [
    ...['Cargo.toml', 'a/package.json', 'a/b/go.mod', 'go.work', 'pyproject.toml', 'tsconfig.app.json'],
    ...[
      'requirements.txt',
      'a/dev-requirements.txt',
      'requirements_test.in',
      'a/requirements/extras/redis.txt',
    ],
    ...['pnpm-workspace.yaml', '.yarnrc.yml', 'web/vite.config.mts', 'packages/typescript-config/base.json'],
  ];
  expect(
    [...paths, 'my-package.json', 'Cargo.toml.orig', 'requirements/a/b/c.txt', 'norequirements.txt'].filter(
      isManifest,
    ),
  ).toEqual(paths);
});

describe('Cargo.toml', () => {
  it('follows the workspace, renames and target tables', () => {
    const found = read({
      'Cargo.toml': `[workspace.package]\nversion = "2.1.0"\npublish = false
        [workspace.dependencies]\nserde = "1.0"\nold = { package = "http", version = "0.2" }\nunused = "3"`,
      'crates/a/Cargo.toml': `[package]\nname = "a-lib"\nversion.workspace = true\npublish.workspace = true
        [dependencies]\nserde.workspace = true\nold = { workspace = true }\nb = { path = "../b" }
        [target.'cfg(unix)'.dev-dependencies]\nc = { package = "libc", version = "=0.2.1" }`,
    });
    expect(found).toEqual({
      publishes: ['a-lib 2.1.0 private'],
      maps: ['a_lib crates/a/src/lib.rs private'],
      requires: ['serde 1.0 runtime', 'http 0.2 runtime', 'libc =0.2.1 dev'],
      problems: [],
    });
  });

  it('reports what it cannot inherit, and keeps the rest', () => {
    const found = read({ 'Cargo.toml': '[dependencies]\nlost.workspace = true\nlog = "0.4"' });
    expect(found.requires).toEqual(['log 0.4 runtime']);
    expect(found.problems).toEqual([{ path: 'Cargo.toml', problem: expect.stringContaining('"lost"') }]);
  });
});

it('reads package.json, with aliases and without addresses', () => {
  const found = read({
    'ui/package.json': JSON.stringify({
      name: '@x/ui',
      version: '1.0.0',
      exports: { './icons': { import: './src/icons.ts' } },
      dependencies: { old: 'npm:@x/core@^1', own: 'workspace:*', git: 'https://u:secret@example.org/a.git' },
      peerDependencies: { react: '>=18' },
    }),
  });
  expect(found.requires).toEqual(['@x/core ^1 runtime', 'react >=18 peer']);
  expect(found.publishes).toEqual(['@x/ui 1.0.0 runtime']);
  expect(found.maps).toContain('@x/ui/icons ui/src/icons.ts runtime');
});

it('reads the aliases of a tsconfig from where they are written, and survives a loop of extends', () => {
  const found = read({
    'tsconfig.base.json':
      '{ // shared\n "extends": "./app/tsconfig", "compilerOptions": { "paths": { "@/*": ["./src/*"], } } }',
    'app/tsconfig.json': '{ "extends": "../tsconfig.base.json" }',
  });
  expect(found).toMatchObject({ maps: ['@/* src/* runtime'], problems: [] });
});

it('lists inherited aliases again only where they would not hold otherwise', () => {
  const aliased = (target: string) => JSON.stringify({ compilerOptions: { paths: { '@/*': [target] } } });
  const files = {
    'web/tsconfig.base.json': aliased('./src/*'),
    'web/libs/a/tsconfig.json': '{ "extends": "../../tsconfig.base.json" }',
    'web/libs/a/tsconfig.lib.json': '{ "extends": "./tsconfig.json" }',
    'web/rebased/tsconfig.json':
      '{ "extends": "../tsconfig.base.json", "compilerOptions": { "baseUrl": "." } }',
    'web/own/tsconfig.json': aliased('./*'),
    'web/own/back/tsconfig.json': '{ "extends": "../../tsconfig.base.json" }',
    'beside/tsconfig.json': '{ "extends": "../web/tsconfig.base.json" }',
    'two/tsconfig.app.json': aliased('./src/*'),
    'two/tsconfig.node.json': aliased('./server/*'),
    'two/server/tsconfig.json': '{ "extends": "../tsconfig.node.json" }',
  };
  const { deps } = readManifests(Object.entries(files).map(([path, text]) => ({ path, text })));
  expect(deps.filter(({ name }) => name === '@/*').map((dep) => `${dep.path} ${dep.requirement}`)).toEqual([
    'web/tsconfig.base.json web/src/*',
    'web/rebased/tsconfig.json web/rebased/src/*',
    'web/own/tsconfig.json web/own/*',
    'web/own/back/tsconfig.json web/src/*',
    'beside/tsconfig.json web/src/*',
    'two/tsconfig.app.json two/src/*',
    'two/tsconfig.node.json two/server/*',
    'two/server/tsconfig.json two/server/*',
  ]);
});

it('follows extends through 100 files, and reports a longer chain', () => {
  const chain = Array.from({ length: 101 }, (_, at) => [
    `tsconfig.${at}.json`,
    `{ "extends": "./tsconfig.${at + 1}.json" }`,
  ]);
  expect(read(Object.fromEntries(chain)).problems).toEqual([
    { path: 'tsconfig.0.json', problem: 'it extends over 100 files' },
  ]);
});

describe('pyproject.toml', () => {
  it('reads PEP 621 and groups, and joins requirements under markers', () => {
    const found = read({
      'pyproject.toml': `[project]\nname = "My_App"\nversion = "1.0"
        dependencies = ["Flask[async] (>=3, <4)", "click", "own @ https://u:secret@example.org/a.zip",
          "numpy<2; python_version < '3.9'", "numpy>=2; python_version >= '3.9'"]
        optional-dependencies.yaml = ["ruamel.yaml~=0.18"]
        [dependency-groups]\ntests = ["pytest==8.*", { include-group = "lint" }]`,
    });
    expect(found.publishes).toEqual(['my-app 1.0 runtime']);
    expect(found.requires).toEqual([
      'flask >=3, <4 runtime',
      'click * runtime',
      'numpy <2 || >=2 runtime',
      'ruamel-yaml ~=0.18 optional',
      'pytest ==8.* dev',
    ]);
  });

  it('reads Poetry', () => {
    const found = read({
      'pyproject.toml': `[tool.poetry.dependencies]\npython = "^3.11"\nrequests = { version = "^2.31" }
        local = { path = "../local" }\nfoo = [{ version = "<2" }, { version = "^2" }]
        [tool.poetry.group.test.dependencies]\npytest = "~8.1"`,
    });
    expect(found.requires).toEqual(['requests ^2.31 runtime', 'foo <2 || ^2 runtime', 'pytest ~8.1 dev']);
  });
});

it('reads go.mod, without what it replaces', () => {
  const found = read({
    'go.mod': `module "example.org/app/v2" // the app\ngo 1.22\nrequire example.org/a v1.2.0
      require (\n example.org/b v0.3.0 // indirect\n example.org/c v1.0.0\n)
      exclude (\n example.org/a v1.1.0\n)\nreplace example.org/c => ../c`,
  });
  expect(found.publishes).toEqual(['example.org/app/v2  runtime']);
  expect(found.requires).toEqual(['example.org/a v1.2.0 runtime', 'example.org/b v0.3.0 indirect']);
});

it.each([
  ['Cargo.toml', '[dependencies]\nlog = "0.4"\n'],
  ['package.json', '{\n"dependencies": { "log": "0.4" }\n}\n'],
  ['pyproject.toml', '[project]\ndependencies = ["log==0.4"]\n'],
  ['go.mod', 'module m\nrequire (\nlog v0.4.0\n)\n'],
  ['requirements.txt', 'log==0.4 \\\n  --hash=sha256:00\n'],
  ['setup.cfg', '[options]\ninstall_requires =\n  log==0.4\n'],
  ['setup.py', 'setup(\ninstall_requires=[\n"log==0.4",\n],\n)\n'],
  ['Pipfile', '[packages]\nlog = "==0.4"\n'],
])('reads %s the same with a BOM and CRLF', (path, text) => {
  const clean = read({ [path]: text });
  expect(clean.requires).toHaveLength(1);
  expect(read({ [path]: `\uFEFF${text.replaceAll('\n', '\r\n')}` })).toEqual(clean);
});

it.each([
  ['Cargo.toml', '[dependencies]\na = { git = "https://u:secret@example.org', /line 2/],
  ['Cargo.toml', '[dependencies]\na = 1', /^dependencies\.a: /],
  ['package.json', '{ "a": secret }', /^Invalid JSON/],
  ['package.json', 'null', /^top level: /],
  ['tsconfig.json', '{\n"a" 1 }', /line 2/],
  ['pyproject.toml', '[project]\ndependencies = "secret"', /^project\.dependencies: /],
  ['go.mod', 'module m\nrequire (\n', /never closed/],
  ['go.mod', 'nonsense', /no "module" line/],
  ['go.mod', 'module m\nreplace secret\n', /^line 2 should read/],
  ['pnpm-workspace.yaml', 'catalog:\n  a: secret\n b: "', /^Invalid YAML: .* \(line 3\)$/],
  ['.yarnrc.yml', 'catalog: secret', /^catalog: /],
  ['requirements.txt', '\n<<<<<<< secret', /^line 2 is not/],
  ['setup.cfg', '[options]\nsecret', /^line 2 should read/],
])('reports a broken %s without quoting it, and reads the others', (name, text, problem) => {
  const found = read({ [`bad/${name}`]: text, 'Cargo.toml': '[dependencies]\nlog = "0.4"' });
  expect(found.requires).toEqual(['log 0.4 runtime']);
  expect(found.problems).toEqual([{ path: `bad/${name}`, problem: expect.stringMatching(problem) }]);
  expect(found.problems[0]!.problem).not.toContain('secret');
});

const nested = (open: string, close: string) => `${open.repeat(100_000)}1${close.repeat(100_000)}`;
const long = 'x'.repeat(500_000);
const thousands = Array.from({ length: 20_000 }, (_, index) => `./f${index}`);

it.each([
  ['package.json', /nested too deeply/, `{ "name": "a", "exports": ${nested('{"a":', '}')} }`],
  ['tsconfig.json', /nested too deeply/, `{ "a": ${nested('[', ']')} }`],
  ['pnpm-workspace.yaml', /YAML|nested/, `a: ${nested('[', ']')}`],
  ['Cargo.toml', /nested/, `a = ${nested('[', ']')}`],
  ['pyproject.toml', /nested/, `a = ${nested('{a=', '}')}`],
  ['package.json', /over 1000 characters/, JSON.stringify({ name: long, exports: thousands })],
  ['package.json', /over 1000 characters/, JSON.stringify({ dependencies: { a: '1||'.repeat(9000) } })],
  [
    'tsconfig.json',
    /baseUrl/,
    JSON.stringify({ compilerOptions: { baseUrl: long, paths: { a: thousands } } }),
  ],
])('reports a %s that is too deep or too long (%s), and reads the others', (name, problem, text) => {
  expect(read({ [`bad/${name}`]: text, 'Cargo.toml': '[dependencies]\nlog = "0.4"' })).toEqual({
    requires: ['log 0.4 runtime'],
    publishes: [],
    maps: [],
    problems: [{ path: `bad/${name}`, problem: expect.stringMatching(problem) }],
  });
});
