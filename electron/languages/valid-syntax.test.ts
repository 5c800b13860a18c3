import { describe, expect, test } from 'vitest';
import type { Language } from '../facts/raw-tables.ts';
import { extract } from './extract.ts';

/** Code that today's compilers take, and the grammars alone do not. */
const VALID: [Language, after: string, string[]][] = [
  [
    'rust',
    'fn last() {}',
    [
      'unsafe extern "C" { pub safe fn abs(n: i32) -> i32; safe static A: i32; pub unsafe static B: i32; }',
      'fn a(p: P) { let P { n, #[cfg(unix)] mode: _, #[cfg(all(a, b = "]"))] k, .. } = p; }',
      'fn a() { let t = (#[cfg(a)] 1, #[cfg(b)] 2); let f = |#[allow(x)] x: u8| x; }',
      'pub struct Unit<const N: usize>\nwhere\n    [u8; N]: Sized;',
      'fn a() { eq(str![[r#"a"#]]); try!(b()); }',
      'macro_rules! m { (~ $a:tt $) => { ~~ $ }; }',
      'fn a() { S { a, .. } = s; let T { 0: b } = t; f::<-1>(); }',
      "fn a(b: Box<dyn 'static + B>, c: impl async Fn()) {}",
      'impl const T for S { default type A = u8; }\nauto trait U {}\ntrait V = T + U;',
      '#!/usr/bin/env cargo\n---\n[dependencies]\nlog = "0.4"\n---',
      '---\n---\n',
      'cfg_variant! {\n    stable: {\n        fn a() {}\n    },\n    unstable: {\n        fn a() {}\n    }\n}',
    ],
  ],
  [
    'typescript',
    'function last() {}',
    [
      'interface A {\n  (): B<C>\n  // or\n  <U>(pick: U): U\n  /** or */\n  <V>(\n    v: V,\n  ): V\n}',
      'interface A {\n  a: 1;\n  // after a semicolon\n  <U>(u: U): U\n  <V>(v: V): V\n}',
      'interface A<in T, out U, in out V> {}',
      "export { a } from './a.json' with { type: 'json' };",
      'async function a() { await using b: B = c(); for (using d of e) {} }',
      'abstract class A { static accessor a = 1; abstract accessor b: 1; abstract override readonly c: 1; static [k: string]: 1 }',
      'interface A {\n  abstract: boolean\n  in?: string\n}',
      'type A = [number: number, string?: string];',
      "declare module 'a' { global { interface B {} } }",
    ],
  ],
  ['tsx', 'function last() {}', ['const a = <a href="/?b=1&c=2" title="&">Q&A && R & D &amp; &{e}</a>;']],
  [
    'javascript',
    'function last() {}',
    [
      'const a = <p>Terms & conditions</p>;',
      'const a = <label class="a" for={b}><track default /><switch in="c" /></label>;',
      "import a from './a.json' assert { type: 'json' };",
      'export { a as class, b as null };',
      'class A { accessor a = 1; }',
    ],
  ],
  [
    'python',
    'def last(): pass',
    [
      'class A[T = int, *Ts = *tuple[int, ...], **P = [int]]: pass',
      'def a[\n    T: (int, str) = int,\n    U = Literal["]"],\n](b=1): pass',
      'type A[T = int] = list[T]',
      'a: Alias[K][V]',
      'a = *[1], *(2,)',
      'def a():\n    return (b +\nc)',
    ],
  ],
  [
    'go',
    'func last() {}',
    ['package a\nvar a, b = new(1 + 2), new(f(x))', 'package a\nvar a = new([]int{1})'],
  ],
];

describe.each(VALID)('%s', (language, after, sources) => {
  test.each(sources)('reads %j whole', async (source) => {
    const { hasErrors, symbols } = await extract(language, `${source}\n${after}\n`);
    expect(hasErrors).toBe(false);
    expect(symbols.at(-1)).toMatchObject({ name: 'last', line: source.split('\n').length + 1 });
  });
});

test('a Go file may end without a line break', async () => {
  expect((await extract('go', 'package a\ntype A struct{}')).hasErrors).toBe(false);
});

test('a respelt import keeps its kind', async () => {
  const source = `export type * from './a';
    export type * as B from './b';
    import defer * as c from './c';
    const d = await load<typeof import('./d')>('d');
    let e: import('./e').E<string>[];
    export * from './f' with { type: 'json' };`;
  const { imports, hasErrors } = await extract('typescript', source);
  expect(hasErrors).toBe(false);
  expect(imports.flatMap(({ kind, specifier }) => (specifier ? `${kind} ${specifier}` : []))).toEqual([
    'type ./a',
    'type ./b',
    'deferred ./c',
    'type ./d',
    'type ./e',
    'static ./f',
  ]);
});

test('respelling keeps the branches, the names and the tokens', async () => {
  const page = (text: string) =>
    extract('tsx', `const page = () => <p>${text} {a && b()}</p>;\nfunction b() {}`);
  const [respelt, plain] = [await page('Q&A'), await page('Q|A')];
  expect(respelt.symbols[0]?.ccn).toBe(2);
  expect(respelt.calls).toEqual(plain.calls);
  expect(respelt.tokens.hashes.filter((hash, at) => hash !== plain.tokens.hashes[at])).toHaveLength(1);

  const python = await extract('python', 'def make(): pass\nclass A[T = make()]: pass');
  expect(python.calls).toContainEqual(expect.objectContaining({ name: 'make' }));
});

test("an item's attribute is kept beside an error", async () => {
  const source = 'mod a {\n    #[cfg(test)]\n    fn b(P { #[cfg(c)] d }: P) {}\n}';
  expect(await extract('rust', source)).toMatchObject({ hasErrors: false, symbols: [{ isTest: true }] });
});

test('what no respelling mends is still reported, beside what one does', async () => {
  const source = 'struct A where u8: Copy;\n\nfn b() { ¤ }\n';
  expect((await extract('rust', source)).unread).toEqual([{ line: 3, endLine: 3 }]);
});
