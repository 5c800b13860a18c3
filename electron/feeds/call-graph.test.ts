import { expect, test } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { tablesOf } from '../languages/source.fixture.ts';
import { callGraph } from './call-graph.ts';

/** Per caller, what it calls, then its ambiguous names with a `?`. */
async function graphOf(sources: Record<string, string>) {
  const { rows } = foldAlone(callGraph, await tablesOf(sources));
  return Object.fromEntries(
    rows.map((row) => [row.function ?? row.path, [...row.calls, ...row.ambiguous.map((name) => `${name}?`)]]),
  );
}

test('Rust: a type or a scope picks one of several namesakes, and without one the name is ambiguous', async () => {
  const graph = await graphOf({
    'src/file.rs': 'impl File { pub fn new() -> Self {} pub fn close(&self) {} }',
    'src/pipe.rs':
      'impl Pipe { pub fn new() -> Self {} pub fn close(&self) {} fn end(&self) { self.close() } }',
    'src/lib.rs': `use crate::file::File as F;
      fn made() { let f = F::new(); f.close(); }
      fn typed(p: &mut Pipe) { p.close(); }
      fn unknown() { open().close(); }
      fn standard() { Vec::new(); std::fs::File::new(); }`,
  });
  expect(graph).toEqual({
    end: ['close (src/pipe.rs:1)'],
    made: ['new (src/file.rs:1)', 'close (src/file.rs:1)'],
    typed: ['close (src/pipe.rs:1)'],
    unknown: ['.close?'],
  });
});

test('Rust: a method of an unknown type is a guess, and none at all where it cannot be seen', async () => {
  const calls = '{ any().private(); any().in_parent(); any().in_crate(); any().public(); }';
  const graph = await graphOf({
    'a/src/net/route.rs': `impl Route { fn private(&self) {} pub(super) fn in_parent(&self) {}
      pub(crate) fn in_crate(&self) {} pub fn public(&self) {} }
      fn same_file() ${calls}
      fn standard(o: Option<u8>) { o.private(); }`,
    'a/src/net/route/child.rs': `fn child() ${calls}`,
    'a/src/net.rs': `fn parent() ${calls}`,
    'a/src/lib.rs': `fn same_crate() ${calls}`,
    'b/src/lib.rs': `fn other_crate() ${calls}`,
  });
  const all = ['.private?', '.in_parent?', '.in_crate?', '.public?'];
  expect(graph).toEqual({
    same_file: all,
    child: all,
    parent: all.slice(1),
    same_crate: all.slice(2),
    other_crate: all.slice(3),
  });
});

test("Rust: another crate's namesake is no certain call, and a field's type is known", async () => {
  const graph = await graphOf({
    'src/text.rs': 'pub fn from_str() {} impl Request { pub fn new() {} pub fn send(&self) {} }',
    'src/lib.rs': `use http::Request; mod text;
      fn outside() { serde_json::from_str(); Request::new(); }
      fn inside() { text::from_str(); crate::text::Request::new(); }
      struct Client { last: text::Request }
      impl Client { fn by_field(&self) { self.last.send() } }`,
  });
  expect(graph).toEqual({
    outside: ['from_str?', 'Request::new?'],
    inside: ['from_str (src/text.rs:1)', 'new (src/text.rs:1)'],
    by_field: ['send (src/text.rs:1)'],
  });
});

test.each([
  [
    'ts',
    'class A { get() {} own() { this.get(); } private shut() {} }',
    'function f(m) { m.get(); m.shut(); }',
  ],
  ['py', 'class A:\n  def get(self): pass\n  def own(self): self.get()', 'def f(m): m.get()'],
  ['go', 'func (a A) get() {}; func (a A) own() { a.get() }', 'func f() { any().get() }'],
])("%s: the member's only method of a name is still a guess on an unknown value", async (ending, a, b) => {
  expect(await graphOf({ [`a.${ending}`]: a, [`b.${ending}`]: b })).toEqual({
    own: [expect.stringMatching(/^get \(a/)],
    f: ['.get?'],
  });
});

test('Rust: calls in macro arguments and references count, and a variable hides a function only while it lives', async () => {
  const graph = await graphOf({
    'lib.rs': `fn parse() {}
      fn in_macro() { assert_eq!(parse(), 1); }
      fn by_reference() { lines.map(parse); }
      fn hidden(parse: u8) { show(parse); }
      fn rebound() { let parse = parse(); }
      fn after_block() { { let parse = 1; } parse(); }`,
  });
  const parse = ['parse (lib.rs:1)'];
  expect(graph).toEqual({ in_macro: parse, by_reference: parse, rebound: parse, after_block: parse });
});

test.each([
  [
    'py',
    `def g(): pass
def parameter(g): return g
def typed(a, *g: int): pass
def in_lambda(): return lambda g: g()
def comprehension(): return [g() for a in x for g in a]
def opened():
  with x as (a, g): g()
def caught():
  try: pass
  except E as g: g()
def walrus():
  if (g := x): g()
def unpacked():
  for a, (b, *g) in x: g()
def matched():
  match x:
    case P(g=[g]): g()
def own_class():
  class g: pass
  g()
def later():
  def closure(): g()
  g = 1
def imported():
  from other import g
  g()
def uses_default(g=g): pass
def uses_iterable(): return [g for g in g()]
def uses_after(): [g for g in x]; (lambda g: 1); g()
def uses_item(): x[g], a = 1, 2
def uses_beside_class():
  class A: g = 1
  g()`,
    ['uses_default', 'uses_iterable', 'uses_after', 'uses_item', 'uses_beside_class'],
  ],
  [
    'ts',
    `export function g() {}
function caught() { try {} catch (g) { g(); } }
function loop() { for (const [g] of x) g(); }
function hoisted() { if (x) { var g = 1; } g(); }
function cases() { switch (x) { case 1: const g = 1; case 2: g(); } }
function later() { const closure = () => g(); const g = 1; }
function ownClass() { class g {} new g(); }
function ownName() { const other = function g() { g(); }; }
function required() { const { g } = require('other'); g(); }
function signature(each: (g: number) => void) {}
{ const g = 1; g(); }
function usesAfter() { for (const g of x); try {} catch (g) {} g(); }
function usesAssigned() { for (x[g] of y); }
function usesBeside() { const usesInClosure = () => g(); { const g = 1; } }`,
    ['usesAfter', 'usesAssigned', 'usesInClosure'],
  ],
  [
    'go',
    `package a
import "example.org/go-g"
func g() {}
func result() (g int) { return g }
func loop() { for g := 0; ; { _ = g } }
func typed(x any) { switch g := x.(type) { case int: _ = g } }
func received() { select { case g := <-c: _ = g } }
func constant() { const g = 1; _ = g }
func grouped() {
  var (
    g int
  )
  _ = g
}
func key() { _ = T{g: 1} }
func usesValue() { _ = T{a: g} }
func usesSwitched() { switch g := g().(type) {} }
func usesAfter() { for g := 0; ; {}; { const g = 1 }; g() }`,
    ['usesValue', 'usesSwitched', 'usesAfter'],
  ],
])('%s: each kind of variable hides a function, and only in its scope', async (ending, source, users) => {
  const graph = Object.entries(await graphOf({ [`a.${ending}`]: source }));
  const callers = graph.filter(([, calls]) => calls.some((call) => /^g \(a\.\w+:[13]\)/.test(call)));
  expect(callers.map(([name]) => name)).toEqual(users);
});

test("Go: a type of another package is not its namesake here, but may be the top folder's", async () => {
  const graph = await graphOf({
    'top.go': 'package top\nfunc (c *Command) Run() {}',
    'web/web.go': `package web
func (s *Server) Close() {}
func wraps(s *http.Server) { s.Close() }
func runs(c *top.Command) { c.Run() }`,
  });
  expect(graph).toEqual({ wraps: ['Server::Close?'], runs: ['Run (top.go:2)'] });
});

test('TypeScript: names follow imports, and a callback hangs on the function that it stands in', async () => {
  const graph = await graphOf({
    'a.ts':
      'export function load() {}\nexport default function () {}\nexport class Store { constructor() {} }',
    'b.ts': 'export function load() {}\nexport function Row() {}',
    'c.tsx': `import start, { load as read, Store } from './a.ts';
      import * as b from './b.ts';
      import { Row } from './b.ts';
      function run() { read(); b.load(); start(); new Store(); }
      const List = () => rows.map(() => <Row />);
      function global() { load(); }`,
  });
  expect(graph).toEqual({
    run: ['load (a.ts:1)', 'load (b.ts:1)', '(anonymous) (a.ts:2)', 'constructor (a.ts:3)'],
    List: ['(anonymous) (c.tsx:5)'],
    '(anonymous)': ['Row (b.ts:2)'],
  });
});

test('TypeScript: an annotation or `new` tells the type of a value', async () => {
  const graph = await graphOf({
    'a.ts': 'export class Store { load() {} }',
    'b.ts': `function typed(s: Store) { s.load(); }
      function made() { const s = new Store(); s.load(); }
      function other(s: Cache) { s.load(); }`,
  });
  expect(graph).toEqual({ typed: ['load (a.ts:1)'], made: ['load (a.ts:1)'], other: ['.load?'] });
});

test('Python: modules, constructors, and a method that a subclass overrides', async () => {
  const graph = await graphOf({
    'app/db.py':
      'def connect(): pass\nclass Base:\n  def __init__(self): self.setup()\n  def setup(self): pass',
    'app/web.py': 'def connect(): pass\nclass Sub(Base):\n  def setup(self): pass',
    'main.py':
      'import app.web\nfrom app.db import Base, connect\ndef run():\n  connect()\n  app.web.connect()\n  Base()',
  });
  expect(graph).toEqual({
    __init__: ['.setup?'],
    run: ['connect (app/db.py:1)', 'connect (app/web.py:1)', '__init__ (app/db.py:3)'],
  });
});

test('Go: a bare name stays in its package, and languages do not call each other', async () => {
  const graph = await graphOf({
    'a/one.go': 'package a\nfunc help() {}',
    'a/two.go':
      'package a\nimport "example.org/m/b"\nfunc run(s *b.Server) { help(); b.Open(); s.Stop(); other() }',
    'b/b.go':
      'package b\nfunc help() {}\nfunc Open() {}\nfunc (s *Server) Stop() {}\nfunc (c Client) Stop() {}',
    'a/tool.py': 'def other(): pass',
  });
  expect(graph).toEqual({ run: ['help (a/one.go:2)', 'Open (b/b.go:3)', 'Stop (b/b.go:4)'] });
});
