import { expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { readManifests } from '../languages/manifests.ts';
import { versionSkew } from './version-skew.ts';

function fold(repo: string, workspace: Record<string, Record<string, string>>) {
  const members = Object.entries(workspace).map(([name, files]) => ({
    repo: name,
    manifest_deps: readManifests(Object.entries(files).map(([path, text]) => ({ path, text }))).deps,
  }));
  return foldAlone(versionSkew, { repo, members }).rows;
}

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
  expect(fold('app', workspace)).toEqual([
    {
      ecosystem: 'cargo',
      dependency: 'lib',
      requirement: '0.2',
      path: 'Cargo.toml',
      conflicts_with: ['lib publishes 1.4.0', 'tool requires 1 and 1.1'],
      scope: 'runtime',
      manifests: 2,
      published: '1.4.0',
    },
  ]);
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
