import { expect, test } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { tablesOf } from '../languages/source.fixture.ts';
import { genericCost } from './generic-cost.ts';

const foldOf = async (sources: Record<string, string>) => foldAlone(genericCost, await tablesOf(sources));
const countsOf = async (sources: Record<string, string>) =>
  Object.fromEntries((await foldOf(sources)).rows.map((row) => [row.function, row.instantiations]));

test('cost is size times the distinct types, and a repeated type counts once', async () => {
  const { rows } = await foldOf({
    'a.rs': `fn show<T>(x: T, width: u8) { print(x); }
      fn a() { show(1, 1); show(2, wide()); show("s", 1); }
      fn b() { show(3, 1); show::<Point>(make(), 1); }`,
  });
  expect(rows).toEqual([
    {
      path: 'a.rs',
      function: 'show',
      owner: null,
      line: 1,
      size: 7,
      instantiations: 3,
      cost: 21,
      type_parameters: ['T'],
      is_test: false,
    },
  ]);
});

test("a guess counts for the member's only method of a name, unless the standard library's is likelier", async () => {
  const counts = await countsOf({
    'a.rs': 'impl Secret { pub fn map<F>(self, f: F) {} pub fn reveal<F>(self, f: F) {} }',
    'b.rs': 'fn f() { any().map(|| 1).map(|| 2); any().reveal(|| 1).reveal(|| 2); }',
  });
  expect(counts).toEqual({ map: 1, reveal: 2 });
});

test('a body that was moved into a nested function costs nothing more', async () => {
  const { rows } = await foldOf({ 'a.rs': 'fn open<P>(p: P) { fn inner(p: &Path) { a(); b(); } inner(p) }' });
  expect(rows).toMatchObject([{ function: 'open', size: 6 }]);
});

test('impl Trait, const parameters, generic impls and default methods are generic; lifetimes are not', async () => {
  const counts = await countsOf({
    'a.rs': `fn by_impl(x: impl Read) {}
      fn by_const<const N: usize>() {}
      impl<T> Stack<T> { fn by_block(&self) {} }
      trait Shape { fn by_default(&self) {} }
      impl<'a> View<'a> { fn borrowed<'b>(x: &'b str) -> impl Read {} }`,
  });
  expect(counts).toEqual({ by_impl: 1, by_const: 1, by_block: 1, by_default: 1 });
});

test('each closure is a type, and counts are carried through generic callers', async () => {
  const counts = await countsOf({
    'a.rs': `fn inner<F>(f: F) {}
      fn fixed<T>(x: T) {}
      fn wrapped<F>(f: F) {}
      fn outer<F>(f: F) { inner(f); fixed(1); wrapped(|| 1); wrapped(|| 2); }
      fn main() { outer(|| 1); outer(|| 2); outer(|| 3); }`,
  });
  expect(counts).toEqual({ outer: 3, inner: 3, fixed: 1, wrapped: 6 });
});

test("a method is copied for each of its receiver's types, and so are those that it calls and drop", async () => {
  const counts = await countsOf({
    'a.rs': `impl<T> Stack<T> { fn new() -> Self {} fn push(&self) { self.grow() } fn grow(&self) {} fn pop(&self) {} }
      impl<T> Drop for Stack<T> { fn drop(&mut self) {} }
      fn a() { let s: Stack<u8> = Stack::new(); s.push(); s.pop(); }
      fn b() { let s = Stack::<String>::new(); assert!(s.push()); }
      fn c(s: &Stack<u8>) { s.push(); }`,
  });
  expect(counts).toEqual({ new: 2, push: 2, grow: 2, pop: 1, drop: 2 });
});

test("size counts the file's own macros as expanded", async () => {
  const { rows } = await foldOf({ 'a.rs': 'macro_rules! m { () => { a(); b() } }\nfn f<T>() { m!() }' });
  expect(rows).toMatchObject([{ size: 6 + 9 }]);
});

test('recursion ends', async () => {
  const counts = await countsOf({
    'a.rs':
      'fn even<T>(x: T) { odd(x); even(x) }\nfn odd<T>(x: T) { even(x) }\nfn main() { even(1); even("s"); }',
  });
  expect(counts).toEqual({ even: 2, odd: 2 });
});

test("Go's type parameters, inferred and written", async () => {
  const counts = await countsOf({
    'a.go': `package a
      func Max[T any](a, b T) T { return a }
      func Zero[T any]() T {}
      func (l *List[T]) Push(x T) {}
      func main() {
        Max(1, 2); Max(3, 4); Max("a", "b")
        Zero[int](); Zero[string](); Zero[Point]()
        a := &List[int]{}; var b List[string]
        a.Push(1); b.Push("s")
      }`,
  });
  expect(counts).toEqual({ Max: 2, Zero: 3, Push: 2 });
});

test('Python has none, and the lens says why', async () => {
  expect(await foldOf({ 'a.py': 'def first[T](x: T): pass' })).toEqual({
    rows: [],
    whyEmpty: expect.stringMatching(/Rust or Go/),
  });
});
