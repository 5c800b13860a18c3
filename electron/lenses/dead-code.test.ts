import { expect, test } from 'vitest';
import { callGraph } from '../feeds/call-graph.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { type SourceTables, tablesOf } from '../languages/source.fixture.ts';
import { deadCode } from './dead-code.ts';

function deadIn(tables: SourceTables) {
  const { rows } = foldAlone(deadCode, { ...tables, call_graph: foldAlone(callGraph, tables).rows });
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
      'from app import _imported\nclass V:\n  def go(self, k): getattr(self, "_on_" + k)()\n  def _on_key(self): pass',
  });
  expect(dead).toEqual(['_unused', '_unused_method', 'unused_inner']);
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
