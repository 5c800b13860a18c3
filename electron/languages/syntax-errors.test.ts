import { expect, test } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { deadCode } from '../lenses/dead-code.ts';
import { extract } from './extract.ts';
import { tablesOf } from './source.fixture.ts';

async function read(path: string, lines: string[]) {
  const tables = await tablesOf({ [path]: lines.join('\n') });
  const input = { ...tables, manifest_deps: [], import_graph: [] };
  const { rows } = foldAlone(deadCode, input);
  return { dead: rows.map((row) => row.function).sort(), problem: tables.files[0]?.problem };
}

test.each([
  [
    'a.rs',
    ['fn before() {}', 'fn named() {}', 'fn broken() {', '    let = = named ¤;', '}', 'fn after() {}'],
  ],
  [
    'a.go',
    [
      'package a; func before() {}',
      'func named() {}',
      'func broken() {',
      '\tx := ¤ "named"',
      '}',
      'func after() {}',
    ],
  ],
  [
    'a.ts',
    [
      'export {}; function before() {}',
      'function named() {}',
      'function broken() {',
      '  let x = ¤ "named";',
      '}',
      'function after() {}',
    ],
  ],
])('%s: an error blinds its function and the names on its line, and no more', async (path, lines) => {
  expect(await read(path, lines)).toEqual({
    dead: ['after', 'before'],
    problem: expect.stringMatching(/^syntax errors: read in part \(lines? 4\b/),
  });
});

test('an error in one method leaves the others to be judged', async () => {
  const lines = [
    'class A:',
    '    def _broken(self):',
    '        return 1 $ 2',
    '',
    '    def _unused(self):',
    '        pass',
  ];
  expect(await read('a.py', lines)).toEqual({
    dead: ['_unused'],
    problem: 'syntax errors: read in part (line 3)',
  });
});

test.each([
  ['the head of their block', ['impl ¤ Drop for', 'where', '{', '    fn drop(&mut self) {}', '}']],
  ['their attribute', ['#no_mangle]', 'fn exported() {}']],
  ['a brace too many', ['impl Show for A {', '    fn one() {} }', '    fn two() {}', '}']],
])('functions are not dead for an error in %s', async (_, lines) => {
  expect((await read('a.rs', ['fn unused() {}', '', ...lines])).dead).toEqual(['unused']);
});

test('a renamed import is undone in the region too', async () => {
  const { calls } = await extract('python', 'from m import _own as other\n\nx = $ "other"\n');
  expect(calls).toContainEqual({ from: -1, name: '_own', line: 3, via: 'text' });
});

test('an import that an error touches is left out, since it may be of types alone', async () => {
  const typescript = await extract(
    'typescript',
    "import a from './a';\nexport tyqe * from './b';\nimport './c';",
  );
  expect(typescript.imports.map(({ specifier }) => specifier)).toEqual(['./a', './c']);
  const python = await extract('python', 'import a\n\nif TYPE_$CHECKING:\n    import b\n\nimport c\n');
  expect(python.imports.map(({ specifier }) => specifier)).toEqual(['a', 'c']);
});

test('an error on a later line of an import leaves it out too', async () => {
  const { imports } = await extract('rust', 'use a::{\n    b::C,\n    d ¤ ::E,\n};\n\nuse f::G;');
  expect(imports.map(({ specifier }) => specifier)).toEqual(['f::G']);
});

test('a name in the region does not make an import of types load its file', async () => {
  const { imports } = await extract('typescript', "import { Order } from './a';\n\nlet a ¤ = Order;");
  expect(imports).toMatchObject([{ specifier: './a', erasable: {} }]);
});

test('the problem names five places at most', async () => {
  const lines = Array.from({ length: 7 }, (_, at) => `fn f${at}() { ¤ }\n`);
  expect((await read('a.rs', lines)).problem).toBe(
    'syntax errors: read in part (lines 1, 3, 5, 7, 9 and 2 more places)',
  );
});
