import { expect, test } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { type SourceTables, tablesOf } from '../languages/source.fixture.ts';
import { deadCode } from './dead-code.ts';

function deadIn(tables: SourceTables) {
  const { rows } = foldAlone(deadCode, tables);
  return rows.map((row) => row.function).sort();
}

const deadOf = async (sources: Record<string, string>) => deadIn(await tablesOf(sources));

test('Rust: only private functions that nothing else names', async () => {
  const source = `
    fn main() { println!("{}", in_macro()); TABLE.run(); }
    fn in_macro() {}
    static TABLE: Table = Table { run: in_table };
    fn in_table() {}
    macro_rules! later { () => { $crate::in_definition() } }
    fn in_definition() {}
    struct Config { #[serde(default = "defaults::port")] a: u16, #[argh(default = "host()")] b: String }
    fn port() {}
    fn host() {}
    pub fn public() {}
    impl Drop for Config { fn drop(&mut self) {} }
    #[no_mangle] extern "C" fn exported() {}
    #[allow(dead_code)] impl Config { fn kept(&self) {} }
    #[test] fn a_test() {}
    // unused is named in a comment, and "unused" in a string, and neither is a use.
    #[inline] fn unused() { say("unused") }
    pub(crate) fn unused_in_crate() {}
    fn recursive() { recursive() }
    impl Config { fn unused_method(&self) { self.unused_method; } }
    cfg_rt! { fn unused_in_macro() {} }`;
  expect(await deadOf({ 'src/main.rs': source })).toEqual([
    'recursive',
    'unused',
    'unused_in_crate',
    'unused_in_macro',
    'unused_method',
  ]);
});

test.each([
  ['a.rs', 'pub fn run() { used() }', 'fn NAME() { CALL() }'],
  ['a.rs', 'impl A { pub fn run(&self) { self.used() } }', 'impl A { fn NAME(&self) { it().CALL() } }'],
  ['a.ts', 'export const run = () => used();', 'function NAME() { return [1].map(() => CALL()); }'],
  ['a.go', 'package a\nfunc Run() { used() }', 'func NAME() { go func() { CALL() }() }'],
  ['a.py', 'def run(): _used()', 'def _NAME(): _CALL()'],
])('what only dead code calls is dead: %s, %j', async (path, root, template) => {
  const calls = { end: 'out', first: 'second', second: 'end', ping: 'pong', pong: 'ping', again: 'again' };
  const alive = { last: 'middle', middle: 'last', used: 'middle', also: 'last' };
  const functions = Object.entries({ ...calls, ...alive }).map(([name, call]) =>
    template.replace('NAME', name).replace('CALL', call),
  );
  const dead = await deadOf({ [path]: [root, ...functions].join('\n') });
  expect(dead.map((name) => name.replace('_', ''))).toEqual([...Object.keys(calls), 'also'].sort());
});

test("Rust: a method is not kept alive by the standard library's, nor from where it cannot be seen", async () => {
  const dead = await deadOf({
    'src/lib.rs': `#![doc(test(attr(allow(dead_code))))]
      use std::{io::Cursor, sync::Arc as Shared};
      struct Pool { items: Vec<u8>, inner: Shared<Inner> }
      impl Pool {
        pub fn run(&self, c: Cursor<u8>) { self.items.len(); c.get_ref(); self.inner.spin(); any().hidden(); any().make(); }
        fn len(&self) {}
        fn get_ref(&self) {}
        fn make() {}
      }`,
    'src/inner.rs': 'impl Inner { pub(crate) fn spin(&self) {} fn hidden(&self) {} fn below(&self) {} }',
    'src/inner/child.rs': 'pub fn run() { any().below() }',
  });
  expect(dead).toEqual(['get_ref', 'hidden', 'len', 'make']);
});

test.each<Record<string, string>>([
  { 'a.rs': 'options!( #[serde(with = "hook")] a: u8 = 1 ); fn hook() {}' },
  { 'a.rs': 'macro_rules! m { () => { #[serde(default = "hook")] struct A; } } fn hook() {}' },
  {
    'a.rs':
      'pub fn f(a: [u8; size()]) { let b: [u8; A::len()]; } const fn size() {} impl A { const fn len() {} }',
  },
  { 'a.rs': 'pub fn f(v: Vec<A>) { assert!(v.iter().all(|v| v.ok())); } impl A { fn ok(&self) {} }' },
  {
    'a.rs':
      'struct A { #[serde(with = "hex")] a: u8 } mod hex { pub(super) fn serialize() {} pub(super) fn deserialize() {} }',
  },
  {
    'a.rs':
      'impl A { pub fn f(&self) { self.hook() } cfg_variant! { stable: { fn hook(&self) {} }, unstable: { fn hook(&self) {} } } }',
  },
  { 'a.rs': 'impl A { pub fn f() { cfg_x! { fn hook() {} } hook() } }' },
  {
    'a.rs':
      '#[cfg(a)] use x::A as S; #[cfg(b)] use x::B as S; pub fn f() { S::new() } impl A { fn new() {} } impl B { fn new() {} }',
  },
  { 'a.rs': 'pub fn f() { Result::new(); } struct Result; impl Result { fn new() {} }' },
  { 'a.rs': 'pub fn f() { crate::core::hook() }', 'core.rs': 'pub(crate) fn hook() {}' },
  {
    'a.rs': 'impl Waker { pub fn new() { sys::Waker::new() } }',
    'sys.rs': 'impl Waker { pub(crate) fn new() {} }',
  },
  {
    'a.rs': 'pub fn f() { Poll::new() } impl Poll { fn new() {} }',
    'b.rs': 'pub(crate) use Queue as Poll; impl Queue { pub(crate) fn new() {} }',
  },
  { 'a.rs': 'include!("x/b.rs"); pub fn f() { any().hook() }', 'x/b.rs': 'impl A { fn hook(&self) {} }' },
  {
    'a.rs': '#[path = "x/b.rs"] mod b; impl A { fn hook(&self) {} }',
    'x/b.rs': 'pub fn f() { any().hook() }',
  },
  {
    'a.rs':
      '#[allow(dead_code)] fn kept() { hook() } fn hook() {} #[test] fn t() { tested() } fn tested() {}',
  },
  { 'a.py': 'def run(key=None):\n  if key is None:\n    def key(x): pass\n  return key' },
  { 'a.py': 'def run(db: Annotated[Db, Depends(_connect)]): pass\ndef _connect(): pass' },
  { 'a.py': 'def _load(): pass\ndef run(fast):\n  global _load\n  if fast: _load = other\n  _load()' },
  { 'a.ts': 'export const f = (done: F) => () => { const done = () => {}; done(); };' },
])('nothing is dead in %j', async (sources) => expect(await deadOf(sources)).toEqual([]));

test("Rust: each platform's variant of a function is alive", async () => {
  const dead = await deadOf({
    'src/lib.rs': 'pub fn run() { sys::event::is_ready() }',
    'src/sys/windows/event.rs': 'pub(crate) fn is_ready() {}',
    'src/sys/wasi.rs': 'pub(crate) mod event { pub(crate) fn is_ready() {} }',
  });
  expect(dead).toEqual([]);
});

test('Python: underscores are private; decorators, strings, overrides and entry points keep alive', async () => {
  const dead = await deadOf({
    'app.py': [
      'def public():\n  def unused_inner(): pass\n  return getattr(other, "_by_string")',
      'def _by_string(): pass',
      'def _unused(): pass',
      'def _imported(): pass',
      '@route("/")\ndef _view(): pass',
      'class Plain:\n  def __eq__(self, o): pass\n  def _get(self): pass\n  size = property(_get)\n  def _unused_method(self): pass',
      'class Color(Enum):\n  def _missing(self): pass',
      'def _main(): pass\nif __name__ == "__main__":\n  _main()',
    ].join('\n'),
    'cli.py':
      'from app import _imported\nclass V:\n  def go(self, k): getattr(self, "_on_" + k)()\n  def _on_key(self): pass\ndef _no_method(): pass',
  });
  expect(dead).toEqual(['_no_method', '_unused', '_unused_method', 'unused_inner']);
});

test("Go: lower case is private to the package, but for an interface's methods and entry points", async () => {
  const dead = await deadOf({
    'a/a.go': `package main
      type closer interface { close() }
      func (f file) close() {}
      func (f file) unusedMethod() {}
      func init() {}
      func main() { inSibling(); _ = Command{Run: asValue} }
      func Public() {}
      func asValue() {}
      //export fromC
      func fromC() {}`.replaceAll('\n      ', '\n'),
    'a/b.go': 'package main\nfunc inSibling() {}',
    'b/b.go': 'package b\nfunc inSibling() {}',
  });
  expect(dead).toEqual(['inSibling', 'unusedMethod']);
});

test('TypeScript: what a module keeps to itself; the globals of a classic script are alive', async () => {
  const dead = await deadOf({
    'a.tsx': `export const App = () => <Row onClick={handler} {...{ shorthand }} />;
      function Row() {}
      function handler() {}
      function shorthand() {}
      function listed() {}
      export { listed };
      const unusedArrow = () => {};
      function shadowed() {}
      export function other(shadowed: number) { return shadowed; }
      export class Store { open() { this.#used(); } #used() {} #unusedHash() {} private unusedMethod() {} }`,
    'page.js': 'function onClick() {}',
    'old.cjs': 'function exported() {}\nfunction unusedInCommonJs() {}\nmodule.exports = { exported };',
  });
  expect(dead).toEqual(['#unusedHash', 'shadowed', 'unusedArrow', 'unusedInCommonJs', 'unusedMethod']);
});

test('says nothing where a file that was not read whole might hold the call', async () => {
  const tables = await tablesOf({ 'a/a.go': 'package a\nfunc hook() {}', 'b.rs': 'fn hook() {}\n) oops (' });
  const generated = { ...tables.files[0]!, path: 'a/a.pb.go', skipped: 'generated' as const };
  expect(deadIn(tables)).toEqual(['hook']);
  expect(deadIn({ ...tables, files: [...tables.files, generated] })).toEqual([]);
});
