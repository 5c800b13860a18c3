import { expect, test } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { tablesOf } from '../languages/source.fixture.ts';
import { complexity } from './complexity.ts';

const rowsOf = async (sources: Record<string, string>) => foldAlone(complexity, await tablesOf(sources)).rows;

test.each([
  ['a.rs', 'fn f() { if a && b || c {} else if d {} else {} }', 5],
  ['a.rs', 'fn f() { for x in y {} while a {} loop {} }', 4],
  ['a.rs', 'fn f() { match x { 1 => a()?, 2 if b => {}, _ => {} } }', 5],
  ['a.rs', 'fn f() { let Some(x) = y else { return }; if let A = a && b {} }', 4],
  ['a.rs', "fn f<T: ?Sized>(x: &&T) where T: for<'a> G { run(|| 1); }", 1],
  ['a.rs', 'fn f() { run(|x| if x { 1 } else { 2 }); }', 2],
  ['a.rs', 'fn f() { assert!(a() || b && c?, "if || ?"); m!(|| 1, move || 2); m! { for x in y {} } }', 5],
  ['a.py', 'def f():\n  if a and b: pass\n  elif c or d: pass\n  else: pass', 5],
  ['a.py', 'def f():\n  try: [x for x in y if x]\n  except A: pass\n  except B: pass\n  finally: pass', 5],
  ['a.py', 'def f():\n  while a: x = 1 if b else 2\n  match x:\n    case 1: pass\n    case _: pass', 4],
  [
    'a.go',
    'package a\nfunc f() { for range x { if a && b {} }; switch x { case 1, 2: case 3: default: } }',
    6,
  ],
  ['a.ts', 'function f(a?: T extends U ? 1 : 2) { return a?.b ?? (c ? d : e); }', 3],
  [
    'a.js',
    'function f() { try { for (x of y) do {} while (a) } catch { switch (b) { case 1: default: } } }',
    5,
  ],
])('%s: %s', async (path, source, ccn) => {
  expect(await rowsOf({ [path]: source })).toMatchObject([{ function: 'f', ccn }]);
});

test('a nested function has its own row and count, and the hardest comes first', async () => {
  const source = 'def outer(a, *, b=1):\n  def inner():\n    return x and y or z\n  if a: inner()\n';
  expect(await rowsOf({ 'a.py': source })).toMatchObject([
    { function: 'inner', owner: 'outer', line: 2, ccn: 3, lines: 2, params: 0 },
    { function: 'outer', line: 1, ccn: 2, lines: 4, params: 2 },
  ]);
});

test('a method has its bare name and its owner, at the line of the name, and tests are marked', async () => {
  const rows = await rowsOf({
    'a.rs':
      'impl<T> Queue<T> {\n  #[inline]\n  fn push(&mut self, x: T) {}\n}\n#[tokio::test]\nasync fn pushes() {}',
    'a_test.go': 'package a\nfunc (q *Queue) pop(a, b int, c ...string) {}',
  });
  expect(rows).toMatchObject([
    { function: 'push', owner: 'Queue', line: 3, params: 2, is_test: false },
    { function: 'pushes', owner: null, line: 6, is_test: true },
    { function: 'pop', owner: 'Queue', params: 3, is_test: true },
  ]);
});

test('tests come after all other code, however hard they are', async () => {
  const rows = await rowsOf({ 'a_test.py': 'def hard(): return a or b', 'b.py': 'def easy(): pass' });
  expect(rows.map((row) => row.function)).toEqual(['easy', 'hard']);
});

test('a signature without a body is no function', async () => {
  const rows = await rowsOf({
    'a.rs': 'trait T { fn f(&self); }',
    'a.ts': 'declare function f(): void; interface I { g(): void }',
    'a.py': '@t.overload\ndef f(a: int): ...',
  });
  expect(rows).toEqual([]);
});

test('product code comes before an example, and that before a test', async () => {
  const tables = await tablesOf({
    'examples/a.rs': 'fn example() { if a {} }',
    'src/a.rs': 'fn plain() {} #[test] fn check() { if a && b {} }',
  });
  expect(foldAlone(complexity, tables).rows.map((row) => row.function)).toEqual([
    'plain',
    'example',
    'check',
  ]);
});
