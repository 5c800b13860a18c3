import { expect, test } from 'vitest';
import { callGraph } from '../feeds/call-graph.ts';
import { importGraph } from '../feeds/import-graph.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { tablesOf } from '../languages/source.fixture.ts';
import { testGaps } from './test-gaps.ts';

async function foldOf(sources: Record<string, string>, commits: Record<string, number> = {}) {
  const tables = await tablesOf(sources);
  const heat = Object.entries(commits).map(([path, count]) => ({
    path,
    commits_total: count,
    commits_30d: 0,
    commits_90d: count,
    authors_total: 1,
    last_commit_at: '2024-01-01T00:00:00Z',
  }));
  const feeds = {
    call_graph: foldAlone(callGraph, tables).rows,
    import_graph: foldAlone(importGraph, { ...tables, manifest_deps: [] }).rows,
    git_heat: heat,
  };
  return foldAlone(testGaps, { ...tables, ...feeds });
}

const gapsOf = async (sources: Record<string, string>) =>
  (await foldOf(sources)).rows.map((row) => row.function).sort();

test('ranks by complexity times heat', async () => {
  const { rows } = await foldOf(
    { 'cold.py': 'def hard(a):\n  return a and b and c and d', 'hot.py': 'def easy(a):\n  return a or b' },
    { 'cold.py': 0, 'hot.py': 4 },
  );
  expect(rows).toMatchObject([
    { path: 'hot.py', function: 'easy', line: 1, ccn: 2, commits_90d: 4, score: 10 },
    { path: 'cold.py', function: 'hard', ccn: 4, score: 4 },
  ]);
});

test('Rust: tests and doctests reach through calls, macros, ambiguous names and traits', async () => {
  const gaps = await gapsOf({
    'src/lib.rs': `
      pub fn tested() { deep(); any().flush(); }
      fn deep() {}
      impl File { fn flush(&self) {} fn sync(&self) {} }
      impl Pipe { fn flush(&self) {} }
      impl Drop for File { fn drop(&mut self) {} }
      impl Display for Unused { fn fmt(&self) {} }
      /// \`\`\`
      /// documented();
      /// \`\`\`
      #[inline]
      pub fn documented() {}
      /// \`\`\`no_run
      /// only_compiled();
      /// \`\`\`
      pub fn only_compiled() { behind_a_gap() }
      fn behind_a_gap() {}
      #[cfg(test)] mod tests { #[test] fn works() { assert!(tested()); } }`,
    'examples/demo.rs': 'fn main() { only_compiled() }',
  });
  expect(gaps).toEqual(['behind_a_gap', 'fmt', 'only_compiled', 'sync']);
});

test('TypeScript: the top level of a file runs only if a test imports it', async () => {
  const gaps = await gapsOf({
    'store.ts':
      'function initial() {}\nexport const store = create(() => initial());\nexport function reset() { each(() => {}) }',
    'main.ts': "import './store.ts';\nfunction start() {}\nstart();",
    'store.test.ts': "import { store } from './store.ts';\ntest('a', () => store.get());",
  });
  expect(gaps).toEqual(['reset', 'start']);
});

test('TypeScript: a method is not reached by its name alone, before its file or its function has run', async () => {
  const gaps = await gapsOf({
    'door.ts':
      'export class Door { close() {} }\nexport function makeGate() { return { close() { slam() } } }\nfunction slam() {}',
    'server.ts': 'export class Server { close() { drain() } }\nfunction drain() {}',
    'door.test.ts':
      "import { Door } from './door.ts';\nimport type { Server } from './server.ts';\nnew Door().close();",
  });
  expect(gaps).toEqual(['close', 'drain', 'makeGate', 'slam']);
});

test('Python: a name like a test is none outside test files, and a main guard does not run', async () => {
  const gaps = await gapsOf({
    'app.py':
      'def used(): pass\ndef test_client(): pass\ndef main(): pass\nif __name__ == "__main__":\n  main()',
    'tests/test_app.py': 'from app import used\ndef test_used(): used()',
  });
  expect(gaps).toEqual(['main', 'test_client']);
});

test('what the compiler or a framework calls is no gap: macros, guards and overrides', async () => {
  const gaps = await gapsOf({
    'macros/src/lib.rs': '#[proc_macro] pub fn select() { expand() }\nfn expand() {}',
    'src/lib.rs':
      'fn enter() { Guard {}; }\nimpl Drop for Guard { fn drop(&mut self) {} }\n#[test] fn t() { enter() }',
    'cli.py':
      'class Cli(click.Group):\n  def __init__(self): pass\n  def invoke(self): super().invoke()\n  def own(self): pass',
    'test_cli.py': 'from cli import Cli\ndef test_cli(): Cli()',
  });
  expect(gaps).toEqual(['own']);
});

test("Go: a package's tests run its init", async () => {
  const gaps = await gapsOf({
    'a/a.go': 'package a\nfunc init() { register() }\nfunc register() {}\nfunc Untested() {}',
    'a/a_test.go': 'package a\nfunc TestNothing(t *testing.T) {}',
  });
  expect(gaps).toEqual(['Untested']);
});

test('tells a member without functions from one without gaps', async () => {
  expect((await foldOf({})).whyEmpty).toMatch(/no functions/);
  const tested = await foldOf({ 'a.rs': 'fn a() {}\n#[test] fn t() { a() }' });
  expect(tested).toEqual({ rows: [], whyEmpty: expect.stringMatching(/every function/) });
});
