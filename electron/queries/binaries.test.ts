import { expect, test } from 'vitest';
import { type Sketch, factsOf } from '../builds/builds.fixture.ts';
import { sendFacts } from '../builds/transfer-facts.ts';
import { createWorkspace } from '../engine/engine.fixture.ts';

const SOURCES = {
  'Cargo.toml': '[package]\nname = "my-app"\nversion = "1.0.0"\n',
  'src/lib.rs': 'pub fn show<T>(value: T) {}\n',
  'src/net.rs': [
    'pub fn run() {}',
    'pub struct Socket;',
    'impl Socket { pub fn new() {} }',
    'impl Display for Socket { fn fmt() {} }',
  ].join('\n'),
  'src/disk/mod.rs': 'pub fn run() {}\npub fn new() {}\n',
  'src/bin/tool.rs': 'fn start() {}\n',
  'go/go.mod': 'module example.org/svc\n',
  'go/store/store.go': 'package store\nfunc Map[T any](v T) {}\nfunc (c *cache) Get() {}\n',
  'go/cmd/one/main.go': 'package main\nfunc main() {}\nfunc serve() {}\n',
  'go/cmd/two/main.go': 'package main\nfunc main() {}\nfunc serve() {}\n',
  'c/crc.c': 'int crc(void) { return 1; }\n',
  'c/shape.cpp': 'namespace geo {\nint Shape::area(int a) { return a; }\nint move(int a) { return a; }\n}\n',
};

async function startWithSources() {
  const { repos, start } = createWorkspace(['a']);
  repos.a.commit('Write', SOURCES);
  const engine = await start('verb');
  const add = async (sketches: Sketch[], name = 'app') =>
    (await sendFacts(engine, factsOf(sketches), { repo: 'a', name })).build.id;
  return { request: engine.request, add };
}

test("a symbol leads to its function, and one that is not surely the member's own leads nowhere", async () => {
  const { request, add } = await startWithSources();
  const store = 'example.org/svc/store';
  const cases: [name: string, source: string | null, crate?: string][] = [
    ['my_app::show::<u8>', 'src/lib.rs:1'],
    ['my_app::net::run', 'src/net.rs:1'],
    ['my_app::net::run::{closure#0}', 'src/net.rs:1'],
    ['my_app::disk::run', 'src/disk/mod.rs:1'],
    ['<my_app::net::Socket>::new', 'src/net.rs:3'],
    ['my_app::net::Socket::new', 'src/net.rs:3'],
    ['<my_app::net::Socket as core::fmt::Display>::fmt', 'src/net.rs:4'],
    ['tool::start', 'src/bin/tool.rs:1'],
    [`${store}.Map`, 'go/store/store.go:2', store],
    [`${store}.(*cache).Get.func1`, 'go/store/store.go:3', store],
    ['main.serve', 'go/cmd/two/main.go:3', 'main'],
    ['crc', 'c/crc.c:1'],
    ['geo::Shape::area(int) const', 'c/shape.cpp:2'],
    ['<my_app::net::Socket as core::fmt::Debug>::fmt', null],
    ['my_app::disk::File::new', null],
    ['my_app::gone::run', null],
    ['tokio::net::run', null],
    ['other.org/store.Map', null, 'other.org/store'],
    ['std::move(int)', null],
    ['zlib::crc', null],
  ];
  const sketches = cases.map(([name, , crate], at) => ({ name, bytes: 100 + at, ...(crate && { crate }) }));
  const sourcesIn = async (binary: string) => {
    const { parts } = await request('binaries.parts', { id: await add(sketches, binary), by: 'symbol' });
    return Object.fromEntries(
      parts.map(({ name, source }) => [name, source && `${source.path}:${source.line}`]),
    );
  };
  expect(await sourcesIn('two')).toEqual({
    ...Object.fromEntries(cases.map(([name, source]) => [name, source])),
    '[headers]': null,
  });
  expect((await sourcesIn('neither'))['main.serve']).toBeNull();
});

test('parts go from crate to generic to copy, differences sum to the growth, and generics are measured', async () => {
  const { request, add } = await startWithSources();
  const kept = [
    { name: 'my_app::show::<u8>', bytes: 100 },
    { name: 'my_app::net::run', bytes: 30 },
  ];
  const against = await add([...kept, { name: 'old::gone', bytes: 7 }]);
  const id = await add([
    ...kept,
    { name: 'my_app::show::<u16>', bytes: 120 },
    { name: 'my_app::show::{closure#0}', bytes: 5 },
  ]);

  expect(await request('binaries.parts', { id, by: 'crate', limit: 1 })).toMatchObject({
    total: 2,
    bytes: 319,
    parts: [
      { name: 'my_app', bytes: 255, copies: 4, inside: [{ name: 'my_app::show', bytes: 220 }, {}, {}] },
    ],
  });
  const names = async (selection: object) =>
    (await request('binaries.parts', { id, by: 'symbol', ...selection })).parts.map(({ name }) => name);
  expect(await names({ crate: 'my_app', generic: 'my_app::show' })).toEqual([
    'my_app::show::<u16>',
    'my_app::show::<u8>',
  ]);
  expect(await names({ filter: 'RUN net' })).toEqual(['my_app::net::run']);

  expect(await request('binaries.parts', { id, against, by: 'generic' })).toMatchObject({
    bytes: 319,
    bytesBefore: 319 - 120 + 7 - 5,
    parts: [
      { name: 'my_app::show', bytes: 220, copies: 2, before: { bytes: 100, copies: 1 }, source: { line: 1 } },
      { name: 'old::gone', bytes: 0, before: { bytes: 7 } },
      { name: 'my_app::show::{closure#0}', bytes: 5 },
    ],
  });

  await add(kept, 'smaller');
  expect(await request('binaries.measured', {})).toMatchObject({
    reposWithBuilds: ['a'],
    functions: [
      { path: 'src/lib.rs', function: 'show', generic: 'my_app::show', bytes: 225, copies: 2, build: { id } },
    ],
  });
});
