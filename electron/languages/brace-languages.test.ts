import { expect, test } from 'vitest';
import type { Language } from '../facts/raw-tables.ts';
import { callGraph } from '../feeds/call-graph.ts';
import { importGraph } from '../feeds/import-graph.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { testGaps } from '../lenses/test-gaps.ts';
import { extract } from './extract.ts';
import { tablesOf } from './source.fixture.ts';
import { isTestPath } from './test-path.ts';

/** Each function as `owner.name/params:line ccn`. */
async function functionsOf(language: Language, source: string) {
  const { symbols, unread } = await extract(language, source);
  expect(unread).toBeUndefined();
  return symbols.map(
    ({ owner, name, params, line, ccn }) => `${owner ? `${owner}.` : ''}${name}/${params}:${line} ${ccn}`,
  );
}

test('Java: methods, constructors and initializers; a lambda counts in its method', async () => {
  const source = `class Shop {
    static { if (a) b(); }
    Runnable task = () -> { while (a) b(); };
    Shop(int a, String... b) { do { c(); } while (a > 0 && b != null); }
    abstract void none();
    @Override
    int rate(List<? extends A> all) {
      for (A a : all) try { all.forEach(x -> { if (x) y(); }); } catch (E | F e) {} finally {}
      new Comparator<A>() { public int compare(A a, A b) { return a ? 1 : 0; } };
      return switch (a) { case 1, 2 -> 1; case geo.Point(int x) -> 2; case B _, C _ -> 3; default -> 0; };
    }
    record Pair(int a) { Pair { if (a < 0 || a > 9) throw e; } }
    enum Kind { A; void run() {} }
  }`;
  expect(await functionsOf('java', source)).toEqual([
    'Shop.static/0:2 2',
    'Shop.task/0:3 2',
    'Shop.Shop/2:4 3',
    'Shop.rate/1:7 7',
    'Comparator.compare/2:9 2',
    'Pair.Pair/0:12 3',
    'Kind.run/0:13 1',
  ]);
});

test('C#: members with a body, local functions, switch expressions and directives', async () => {
  const source = `namespace App;
  class Shop {
    List<int> all = [];
    int Auto { get; set; }
    int Size => all?.Count ?? 0;
    int this[int at] { get { return at > 0 ? 1 : 0; } set => a ??= value; }
    ~Shop() {}
    public static Shop operator +(Shop a, Shop b) => a;
    string? Rate(int a, params ReadOnlySpan<int> b) {
      foreach (var x in b) switch (x) { case 1: goto case 2; case 2: break; default: break; }
      int Local() => a && b ? 1 : 0;
  #if NET
      if (a) {
  #else
      if (b) {
  #endif
      }
      return a switch { 1 => @"
  #endif", 2 => $"{(a ? 1 : 2)}", _ => null };
    }
    extension(string text) { bool IsEmpty() => true; }
  }`;
  expect(await functionsOf('csharp', source)).toEqual([
    'Shop.Size/0:5 2',
    'Shop.this.get/1:6 2',
    'Shop.this.set/1:6 2',
    'Shop.~Shop/0:7 1',
    'Shop.operator +/2:8 1',
    'Shop.Rate/2:9 9',
    'Local/0:11 3',
    'Shop.IsEmpty/0:21 1',
  ]);
});

test('C: macros, directives, old definitions and words that C++ reserves', async () => {
  const source = `#include <a.h>
#define MAX(a, b) \\
  ((a) > (b) ? (a) : (b))
#ifdef __cplusplus
extern "C" {
#endif
API int CALL first(void) { printf("%" PRIu64 "\\n", va_arg(ap, char *)); return a && b; }
static void (*handler(int sig, int how))(int) { list_for_each(p, all) { if (p) new = class; } }
#if 0
it's not code {
#elif A
int both(int a) {
#ifndef B
  if (a) return 1;
#else
  while (a) a--;
#endif
}
#endif
int old(a, b)
  int a; char *b;
{ switch (a) { case 1: case 2: default: break; } }
#ifdef __cplusplus
}
#endif`;
  expect(await functionsOf('c', source)).toEqual([
    'first/0:7 2',
    'handler/2:8 2',
    'both/1:12 4',
    'old/2:20 3',
  ]);
});

test('C++: classes, templates, operators and macros that define tests', async () => {
  const source = `class APP_EXPORT Cache : public Base {
  Q_OBJECT
 public:
  Cache() = default;
  ~Cache() { if (a) b(); }
  template <class T> T&& take(T&& t) LOCKS_EXCLUDED(mu) { auto&& x = t; return a or b; }
  operator bool() const { return true; }
  int size GUARDED_BY(mu);
};
template <class K> const V& ns::Map<K>::operator[](K k) {
  try { for (auto& x : all) run([&] { return x ? 1 : 0; }); } catch (...) {}
}
auto twice = [](int a) { return a || a; };
TEST(Cache, Evicts) { if (a) b(); }`;
  expect(await functionsOf('cpp', source)).toEqual([
    'Cache.~Cache/0:5 2',
    'Cache.take/1:6 2',
    'Cache.operator bool/0:7 1',
    'Map.operator[]/1:10 4',
    'twice/1:13 2',
    'TEST(Cache, Evicts)/0:14 2',
  ]);
});

test.each([
  'local int a(char FAR *b) { if (b) c(); }',
  'struct A {\n  API A(int b) : c(b) { if (b) c(); }\n};',
  'void a() {\n  APP_TRY { b(); } APP_CATCH(...) {}\n}',
  'template <typename T, ENABLE_IF(sizeof(T) > 1)>\nvoid a() { if (b) c(); }',
])('a macro hides no function in %j', async (source) => {
  expect(await functionsOf('cpp', source)).toEqual([expect.stringMatching(/ 2$/)]);
});

test.each([
  ['java', 'package a;\nimport b.C;\nclass D {}'],
  ['csharp', 'using A;\n#region B\nclass D {}'],
  ['cpp', '#include <a>\nusing a::b;\nclass D {};'],
] as const)('%s: imports and directives are no tokens', async (language, source) => {
  expect([...new Set((await extract(language, source)).tokens.lines)]).toEqual([3]);
});

test("Java's imports: single, static, wildcard, qualified, and the own package's types", async () => {
  const { imports } = await tablesOf({
    'app/Main.java': `package app;
      import lib.One.Inner;
      import static lib.Two.make;
      import lib.*;
      import static lib.Four.*;
      import java.util.List;
      class Main<Param> extends Base {
        @Three Param a = lib.Five.B; Shadow b; List<String> c = x.Unused.d;
      }`,
    'app/Other.java': 'package app; class Base {} class Shadow {}',
    'app/List.java': 'package app; class List {}',
    'app/Param.java': 'package app; class Param {}',
    ...Object.fromEntries(
      ['One', 'Two', 'Three', 'Four', 'Five', 'Shadow', 'Unused'].map((name) => [
        `elsewhere/${name}.java`,
        `package lib; public class ${name} {}`,
      ]),
    ),
  });
  const { rows } = foldAlone(importGraph, { imports, manifest_deps: [] });
  expect(rows.map(({ line, kind, target }) => `${line} ${kind} ${target}`).sort()).toEqual([
    '2 static elsewhere/One.java',
    '3 static elsewhere/Two.java',
    '4 static elsewhere/Three.java',
    '5 static elsewhere/Four.java',
    '7 type app/Other.java',
    '8 static elsewhere/Five.java',
  ]);
});

test('Java: a type that several modules declare is the nearest one, or none', async () => {
  const [user, type] = ['package a; import b.B; class A {}', 'package b; class B {}'];
  const { imports } = await tablesOf({
    'x/A.java': user,
    'x/B.java': type,
    'y/B.java': type,
    'z/A.java': user,
  });
  expect(foldAlone(importGraph, { imports, manifest_deps: [] }).rows).toMatchObject([
    { path: 'x/A.java', target: 'x/B.java' },
  ]);
});

test('no function is a test gap in a language whose calls are not read', async () => {
  const tables = await tablesOf({
    'A.java': 'class A { void a() {} }',
    'b.c': 'void b() {}',
    'c.py': 'def c(): pass',
  });
  const input = { ...tables, call_graph: foldAlone(callGraph, tables).rows, import_graph: [], git_heat: [] };
  expect(foldAlone(testGaps, input).rows).toMatchObject([{ path: 'c.py' }]);
});

test('tests are known by their paths', () => {
  const tests = [
    'src/integrationTest/java/A.java',
    'a/CartTest.java',
    'a/CartIT.java',
    'Shop.UnitTests/A.cs',
  ].concat([
    'src/CartTests.cs',
    'db/cache_unittest.cc',
    'src/test-poll.c',
    'unittests/A.cpp',
    'src/CartTest.cpp',
  ]);
  const product = [
    'src/main/java/org/a/LoadTest.java',
    'a/Contest.java',
    'Shop/Latest.cs',
    'src/latest.c',
    'Contests/A.cs',
  ];
  expect([...tests, ...product].filter((path) => isTestPath(path))).toEqual(tests);
});
