import { expect, test } from 'vitest';
import type { Use } from '../../shared/contract/impact.ts';
import { remarksOn } from '../../shared/describe-impact.ts';
import { type Files, createRepository } from '../git/repository.fixture.ts';
import { createIngest, memberOf } from '../republish/ingest.fixture.ts';
import { impactQueries } from './impact.ts';
import { readContext } from './lenses.fixture.ts';

const inWords = (use: Use) =>
  [`${use.repo} ${use.path}:${use.line}`, use.function, ...remarksOn(use)].filter(Boolean).join(' ');

/** Members that are published and never folded. */
async function publish(members: Record<string, Files>, unpublished: string[] = []) {
  const ingest = createIngest();
  const push = async (name: string, files: Files) => {
    const source = createRepository();
    source.commit('Start', files);
    await ingest.publish(memberOf(source, { name }));
  };
  for (const [name, files] of Object.entries(members)) await push(name, files);
  const context = readContext(ingest.dataDir, [...Object.keys(members), ...unpublished]);
  const ask = async (repo: string, name?: string, limit = 100) =>
    impactQueries['impact.of']({ repo, name, othersOnly: true, limit }, context);
  return {
    ask,
    push,
    graph: async () => impactQueries['impact.graph']({}, context),
    allCallers: async (repo: string, name: string) =>
      (await impactQueries['impact.of']({ repo, name, othersOnly: false, limit: 100 }, context)).callers.map(
        inWords,
      ),
    callers: async (repo: string, name: string) => (await ask(repo, name)).callers.map(inWords),
  };
}

const crate = (name: string, rest = '', version = '1.0.0') =>
  `[package]\nname = "${name}"\nversion = "${version}"\n${rest}\n`;

test('orders members by what they ship, marks other versions, and names cycles and what was not read', async () => {
  const { graph, ask } = await publish(
    {
      app: { 'Cargo.toml': crate('app', '[dependencies]\nnet = "1"\ntools = "1"') },
      net: { 'Cargo.toml': crate('net', '[dependencies]\nbase = "1"') },
      // Neither a test's need nor an old release makes a cycle.
      base: {
        'Cargo.toml': crate('base', '[dev-dependencies]\napp = "1"'),
        'compat/Cargo.toml': crate('base-compat', '[dependencies]\nnet = "0.3"\nbase = { path = ".." }'),
        'examples/ping/Cargo.toml': crate('ping', '[dependencies]\nhen = "1"'),
      },
      hen: { 'Cargo.toml': crate('hen', '[dependencies]\negg = "1"\n[dev-dependencies]\nbase = "1"') },
      egg: {
        'Cargo.toml': crate('egg', '[dependencies]\nhen = "1"\ntools = { git = "https://example.org/t" }'),
      },
      tools: { 'Cargo.toml': crate('tools', 'publish = false'), 'web/package.json': '{"name": ' },
    },
    ['late'],
  );
  const { members, edges, gaps } = await graph();
  expect(members.map(({ stage, repo, cycle }) => [stage, repo, ...cycle].join(' '))).toEqual([
    '1 base',
    '1 tools',
    '1 late',
    '2 net',
    '2 hen egg',
    '2 egg hen',
    '3 app',
  ]);
  expect(
    edges.map(
      ({ from, to, development, skewed }) =>
        `${from}>${to}${development ? ' dev' : ''}${skewed ? ' skewed' : ''}`,
    ),
  ).toEqual([
    'app>net',
    'net>base',
    'base>app dev',
    'base>net skewed',
    'hen>egg',
    'hen>base dev',
    'egg>hen',
    'egg>tools',
  ]);
  expect(edges[3]?.requirements).toEqual([
    {
      package: 'net',
      requirement: '0.3',
      version: '1.0.0',
      otherVersion: true,
      scope: 'runtime',
      path: 'compat/Cargo.toml',
      line: 5,
    },
  ]);
  expect(gaps).toEqual([
    'Nothing has been read yet of late.',
    expect.stringMatching(/^1 manifest of tools could not/),
  ]);

  // egg requires hen, which needs base for its tests alone.
  expect((await ask('base')).members).toMatchObject([
    { repo: 'net', through: null, development: false, otherVersion: false },
    { repo: 'hen', through: null, development: true },
    { repo: 'app', through: 'net', development: false },
  ]);
});

test('Rust: follows re-exports and renamed crates, tells namesakes apart, and finds the tests', async () => {
  const { callers, ask, push } = await publish({
    wire: {
      'Cargo.toml': crate('wire'),
      'src/lib.rs':
        'pub mod request;\npub mod response;\nmod value;\npub use value::{Value, parse};\nmodules!();\n',
      'src/codec.rs': 'pub trait Codec {}\n',
      'src/request.rs': 'pub struct Builder;\nimpl Builder { pub fn new() -> Self { Builder } }\n',
      'src/response.rs': 'pub struct Builder;\nimpl Builder { pub fn new() -> Self { Builder } }\n',
      'src/value.rs': `pub struct Value;
impl Value {
  /// \`\`\`
  /// wire::Value::from_static();
  /// \`\`\`
  pub fn from_static() -> Self { Value }
  pub fn is_secret(&self) -> bool { true }
  pub(crate) fn hidden(&self) {}
  #[cfg(all(loom, test))]
  pub fn from_static() -> Self { Value }
}
pub fn parse() {}
`,
    },
    server: {
      'Cargo.toml': crate(
        'server',
        '[dependencies]\nwire = "1"\nold = { package = "wire", version = "0.2" }\nother = "1"',
      ),
      'src/lib.rs': `pub use wire::Value;
mod own;
use wire::request::Builder;
pub fn date() { Value::from_static(); }
fn legacy() { old::Value::from_static(); }
fn foreign() { other::Value::from_static(); other::parse(); }
fn build() { Builder::new(); wire::parse(); }
fn typed(value: &Value) { value.is_secret(); }
fn untyped() { find().is_secret(); find().hidden(); }
#[cfg(test)]
mod tests {
  fn helper() { super::date(); }
  #[test]
  fn dates() { helper(); }
}
`,
      'src/whole.rs': 'use wire::codec::Codec;\nfn a() { wire::parse(); }\n',
      'src/own.rs': 'struct Value;\nimpl Value { fn from_static() {} }\nfn own() { Value::from_static(); }\n',
    },
    app: {
      'Cargo.toml': crate('app', '[dependencies]\nserver = "1"'),
      'src/main.rs': 'use server::Value as V;\nfn main() { V::from_static(); }\n',
    },
    stranger: { 'Cargo.toml': crate('stranger'), 'src/lib.rs': 'fn f() { wire::Value::from_static(); }\n' },
  });
  const fromStatic = [
    'app src/main.rs:2 main',
    'server src/lib.rs:4 date',
    'server src/lib.rs:5 legacy requires 0.2',
  ];
  for (const name of ['Value::from_static', 'wire::Value::from_static', 'from_static()', 'src/value.rs:6'])
    expect(await callers('wire', name)).toEqual(fromStatic);
  expect(await callers('wire', 'wire::parse')).toEqual([
    'server src/lib.rs:7 build',
    'server src/whole.rs:2 a',
  ]);
  expect(await callers('wire', 'src/request.rs:2')).toEqual(['server src/lib.rs:7 build']);
  expect(await callers('wire', 'src/response.rs:2')).toEqual([]);
  expect(await callers('wire', 'is_secret')).toEqual([
    'server src/lib.rs:8 typed',
    'server src/lib.rs:9 untyped guess',
  ]);
  expect(await callers('wire', 'hidden')).toEqual([]);
  expect(await callers('wire', 'src/value.rs')).toEqual([
    'app src/main.rs:1',
    'server src/lib.rs:1',
    'server src/whole.rs:2 a',
  ]);
  expect(await callers('wire', 'src/codec.rs')).toEqual(['server src/whole.rs:1 guess']);

  const { tests } = await ask('wire', 'from_static');
  expect(tests.map(inWords)).toEqual([
    'wire src/value.rs:6 from_static doc example',
    'server src/lib.rs:14 dates',
  ]);
  expect(await ask('wire', 'from_static', 1)).toMatchObject({
    callers: { length: 1 },
    totals: { callers: 3 },
  });

  await push('app', {
    'Cargo.toml': crate('app', '[dependencies]\nserver = "1"'),
    'src/main.rs': 'fn main() {}\n',
  });
  expect(await callers('wire', 'from_static')).toEqual(fromStatic.slice(1));
});

test('TypeScript: finds the source of what is built, through barrels and new names', async () => {
  const exports = { '.': './dist/index.js', './text': './dist/strings/text.mjs' };
  const { callers } = await publish({
    kit: {
      'package.json': JSON.stringify({ name: '@acme/kit', version: '2.0.0', exports }),
      'src/index.ts':
        "export * from './store.ts';\nexport * from './sizes.ts';\nexport { read as load } from './io.ts';\n",
      'src/store.ts': 'export class Store {\n  flush() {}\n}\nexport function parse() {}\n',
      'src/sizes.ts': 'export const MAX = 1;\n',
      'src/io.ts': 'export function read() {}\nexport function parse() {}\n',
      'src/strings/text.ts': 'export default function pad() {}\n',
    },
    web: {
      'package.json': JSON.stringify({ name: 'web', dependencies: { '@acme/kit': '^1.0.0', yaml: '2' } }),
      'src/kit.ts': "export { parse } from '@acme/kit';\n",
      'src/a.ts': `import { Store, load } from '@acme/kit';
import pad from '@acme/kit/text';
import { parse } from './kit.ts';
function typed() { new Store().flush(); }
function untyped(store) { store.flush(); }
function rest() { load(); pad(); parse(); }
`,
      'src/b.ts': "import * as kit from '@acme/kit';\nimport { parse } from 'yaml';\nkit.load();\nparse();\n",
      'src/c.ts': "import { MAX } from '@acme/kit';\n",
    },
  });
  const old = (...found: string[]) => found.map((each) => `web src/${each} requires ^1.0.0`);
  expect(await callers('kit', 'Store.flush')).toEqual(old('a.ts:4 typed', 'a.ts:5 untyped guess'));
  expect(await callers('kit', 'read')).toEqual(old('a.ts:6 rest', 'b.ts:3'));
  expect(await callers('kit', 'pad')).toEqual(old('a.ts:6 rest'));
  expect(await callers('kit', 'store.parse')).toEqual(old('a.ts:6 rest'));
  expect(await callers('kit', 'io.parse')).toEqual([]);
  expect(await callers('kit', 'src/sizes.ts')).toEqual(old('c.ts:1 guess'));
  expect(await callers('kit', 'src/strings/')).toEqual(old('a.ts:2'));
});

test('Python: a package need not have the name of its project, and an object is no module', async () => {
  const { callers } = await publish({
    shop: {
      'pyproject.toml': '[project]\nname = "Acme_Shop"\nversion = "1.2"\n',
      'src/shop/__init__.py': 'from .cart import Cart, total\nfrom .cart import basket\n',
      'src/shop/cart.py':
        'class Cart:\n    def __init__(self): pass\n    def add(self): pass\ndef total(): pass\nbasket = Cart()\n',
      'src/shop/tax.py': 'def rate(): pass\n',
    },
    site: {
      'requirements/base.txt': 'acme-shop>=1\n',
      'site/views.py': `import shop
from shop import Cart, basket, tax
from math import rate
def a(): shop.total()
def b(): Cart().add()
def c(): tax.rate()
def d(): rate(); basket.total()
`,
      'site/star.py': 'from shop.cart import *\ndef e(): total()\n',
    },
  });
  expect(await callers('shop', 'total')).toEqual([
    'site site/star.py:2 e',
    'site site/views.py:4 a',
    'site site/views.py:7 d guess',
  ]);
  expect(await callers('shop', 'Cart.__init__')).toEqual(['site site/views.py:5 b']);
  expect(await callers('shop', 'Cart.add')).toEqual(['site site/views.py:5 b guess']);
  expect(await callers('shop', 'rate')).toEqual(['site site/views.py:6 c']);
  expect(await callers('shop', 'src/shop/tax.py')).toEqual(['site site/views.py:2']);
});

test('Go: a package is all its files, also behind a replacement or in another major version', async () => {
  const user = (module: string) =>
    `package main\nimport (\n"${module}/flags"\n"example.org/else/other"\n)\nfunc main() { flags.Parse() }\nfunc not() { other.Parse() }\nfunc run(set *flags.Set) { set.Visit() }\n`;
  const { callers, ask } = await publish({
    cli: {
      'go.mod': 'module example.org/cli/v2\n',
      'flags/parse.go': 'package flags\nfunc Parse() {}\n',
      'flags/set.go': 'package flags\ntype Set struct{}\nfunc (s *Set) Visit() {}\n',
      'README.md': '',
    },
    near: {
      'go.mod':
        'module example.org/near\nrequire example.org/cli/v2 v2.1.0\nreplace example.org/cli/v2 => ../cli\n',
      'main.go': user('example.org/cli/v2'),
    },
    old: {
      'go.mod': 'module example.org/old\nrequire example.org/cli v1.4.0\n',
      'main.go': user('example.org/cli'),
      'two.go':
        'package main\nimport (\n"example.org/cli/flags"\nstd "example.org/else/flags"\n)\nfunc two() { std.Parse() }\n',
    },
  });
  expect(await callers('cli', 'flags.Parse')).toEqual([
    'near main.go:6 main',
    'old main.go:6 main requires v1.4.0',
    'old two.go:6 two guess requires v1.4.0',
  ]);
  expect(await callers('cli', 'Set.Visit')).toEqual([
    'near main.go:8 run guess',
    'old main.go:8 run guess requires v1.4.0',
  ]);
  expect(await callers('cli', 'flags')).toEqual([
    'near main.go:3',
    'old main.go:3 requires v1.4.0',
    'old two.go:3 requires v1.4.0',
  ]);

  await expect(ask('cli', 'Prase')).rejects.toThrow('cli has no file, folder or function "Prase"');
  await expect(ask('cli', '../near/main.go')).rejects.toMatchObject({ code: 'usage' });
  await expect(ask('cli', 'README.md')).rejects.toThrow('its importers are not known');
  await expect(ask('nobody')).rejects.toThrow('no member "nobody"');
});

test('reads a plain name from setup.py, and has a gap where a name or a requirement is computed', async () => {
  const { ask, callers, graph } = await publish({
    plain: {
      'setup.py': `setup(ext_modules=[Extension(name="fast")],  # it's (optional\n  name='Py_Lib', version="2.0")`,
      'lib.py': 'def f(): pass\n',
    },
    computed: { 'setup.py': 'setup(name=about["name"])' },
    named: { 'setup.py': 'setup(**options)', 'setup.cfg': '[metadata]\nname = named\n' },
    user: {
      'requirements.txt': 'py-lib<2\nfast\n-e .\n',
      'tests/fixtures/a/setup.py': 'setup(install_requires=more)',
      'use.py': 'import lib\nlib.f()\n',
    },
    vague: { 'setup.py': 'setup(name="vague", install_requires=more)' },
    rust: { 'Cargo.toml': crate('rust') },
  });
  expect(await callers('plain', 'f')).toEqual(['user use.py:2 requires <2']);
  const name = expect.stringMatching(/name is computed by the build in computed,/) as string;
  const requirements = expect.stringMatching(/^Some requirements of vague are/) as string;
  expect(await ask('computed')).toMatchObject({ members: [], gaps: [name, requirements] });
  expect((await ask('plain')).gaps).toEqual([requirements]);
  expect((await ask('rust')).gaps).toEqual([]);
  expect((await graph()).gaps).toEqual([name, requirements]);
});

test("a member's own caller is certain only where its imports lead to the function", async () => {
  const { allCallers } = await publish({
    own: {
      'app/__init__.py': 'from .json import dumps as encode\n',
      'app/json.py': 'def dumps(): pass\n',
      'app/use.py': `import json
from app import encode
def standard(): json.dumps()
def renamed(): encode()
def local():
  from other import encode
  encode()
`,
      'web/path.ts': 'export function join() {}\nexport class Request { send() {} }\n',
      'web/a.ts': "import { join } from 'path';\njoin();\nfunction f(r: Request) { r.send(); }\n",
      'web/b.ts': "import { join, Request } from './path';\njoin();\nfunction f(r: Request) { r.send(); }\n",
      'go.mod': 'module example.org/own\n',
      'errors/errors.go': 'package errors\nfunc New() {}\nfunc (l *List) Add() {}\n',
      'a/a.go': 'package a\nimport "errors"\nfunc f(l *errors.List) { errors.New(); l.Add() }\n',
      'b/b.go':
        'package b\nimport "example.org/own/errors"\nfunc f(l *errors.List) { errors.New(); l.Add() }\n',
      'src/a.rs': 'fn open() {}\nfn f() { use other::open; open(); }\n',
      'src/b.rs': 'fn shut() {}\nmod tests { use super::shut; fn f() { shut(); } }\n',
    },
  });
  expect(await allCallers('own', 'dumps')).toEqual([
    'own app/use.py:4 renamed',
    'own app/use.py:3 standard guess',
  ]);
  expect(await allCallers('own', 'join')).toEqual(['own web/b.ts:2', 'own web/a.ts:2 guess']);
  expect(await allCallers('own', 'send')).toEqual(['own web/b.ts:3 f', 'own web/a.ts:3 f guess']);
  for (const name of ['New', 'Add'])
    expect(await allCallers('own', name)).toEqual(['own b/b.go:3 f', 'own a/a.go:3 f guess']);
  expect(await allCallers('own', 'open')).toEqual(['own src/a.rs:2 f guess']);
  expect(await allCallers('own', 'shut')).toEqual(['own src/b.rs:2 f']);
});

test('finds callers that know the function or its package by another name', async () => {
  const { callers } = await publish({
    lib: {
      'Cargo.toml': crate('lib'),
      'src/lib.rs': 'mod inner;\npub use inner::old as new;\n',
      'src/inner.rs': 'pub fn old() {}\n',
      'package.json': JSON.stringify({ name: 'kit', main: 'dist/index.js' }),
      'src/index.ts': 'export function pad() {}\n',
      'go.mod': 'module example.org/go-yaml/v2\n',
      'yaml.go': 'package yaml\nfunc Load() {}\n',
    },
    user: {
      'Cargo.toml': crate('user', '[dependencies]\nlib = "1"'),
      'src/lib.rs': 'fn f() { lib::new(); }\n',
      'package.json': JSON.stringify({ dependencies: { tools: 'npm:kit@*' } }),
      'a.ts': "import { pad } from 'tools';\npad();\n",
      'go.mod': 'module example.org/user\nrequire example.org/go-yaml/v2 v2.0.0\n',
      'a.go': 'package a\nimport "example.org/go-yaml/v2"\nfunc f() { yaml.Load() }\n',
    },
  });
  expect(await callers('lib', 'old')).toEqual(['user src/lib.rs:1 f']);
  expect(await callers('lib', 'pad')).toEqual(['user a.ts:2']);
  expect(await callers('lib', 'Load')).toEqual(['user a.go:3 f']);
});
