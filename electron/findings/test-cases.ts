import type { Language } from '../facts/raw-tables.ts';
import type { Tokens } from '../facts/source-facts.ts';
import { memoize } from '../feeds/memoize.ts';
import { isTestPath } from '../languages/test-path.ts';
import { type Func, functionsIn } from './functions.ts';
import { type Tree, firstFrom } from './tree.ts';
import { tokensOf } from './words.ts';

// The conventions of test frameworks, by which a test is told from its helpers.
const NAMED_AS_TEST = /^(test(?!main$|ing)|fuzz)/i;
/** A language that is left out never makes a test of a function for its name. */
const TEST_NAMES: Partial<Record<Language, RegExp>> = {
  go: /^(Test(?!Main$)|Fuzz)(?![a-z])/,
  python: NAMED_AS_TEST,
  java: NAMED_AS_TEST,
  csharp: NAMED_AS_TEST,
  c: NAMED_AS_TEST,
  cpp: NAMED_AS_TEST,
};
const MARKS = tokensOf(
  'test rstest test_case cargo_test wasm_bindgen_test quickcheck Test ParameterizedTest Fact Theory TestCase TestMethod',
);
const BEFORE_MARK = tokensOf('[ :: @');
const DECLARES_TEST = tokensOf('it test specify');
const AFTER_DECLARER = tokensOf('( .');
const DECLARES_OTHER = tokensOf('describe step extend use beforeEach afterEach beforeAll afterAll');
const OPENS = tokensOf('( [');
const CLOSES = tokensOf(') ]');
const ENDS_ITEM = tokensOf('; { }');

/** Indexes of tokens: the first after the function before, and the bounds of a function's first line. */
type Above = Record<'start' | 'own' | 'end', number>;

/** By a file's tokens and functions, since either can change alone. */
const known = memoize<Tokens, WeakMap<readonly Func[], Func[]>>(() => new WeakMap());

/** The test cases of a file. */
export function testsIn(tree: Tree, path: string): readonly Func[] {
  const { file, tokens } = tree.sources.get(path) ?? {};
  if (!file?.language || !tokens) return [];
  const functions = functionsIn(tree, path);
  const tests =
    known(tokens).get(functions) ?? findTests(functions, tokens, isTestPath(path), TEST_NAMES[file.language]);
  known(tokens).set(functions, tests);
  return tests;
}

function findTests(functions: readonly Func[], tokens: Tokens, inTestFile: boolean, names?: RegExp): Func[] {
  const tests: Func[] = [];
  functions.forEach((func, at) => {
    const { symbol, line } = func;
    if (!(inTestFile || symbol.isTest) || line <= (tests.at(-1)?.endLine ?? 0)) return;
    const previous = functions[at - 1];
    const free = previous && (previous.endLine < line ? previous.endLine : previous.line) + 1;
    const above: Above = {
      start: firstFrom(tokens, Math.min(line, free ?? 0)),
      own: firstFrom(tokens, line),
      end: firstFrom(tokens, line + 1),
    };
    const isTest =
      symbol.kind === 'value'
        ? isDeclared(tokens, above)
        : isMarked(tokens, above) || (inTestFile && symbol.parent === undefined && names?.test(symbol.name));
    if (isTest) tests.push(func);
  });
  return tests;
}

/** `#[test]`, `#[tokio::test]`, `@Test` or `[Fact]`, after the end of the item before it */
function isMarked({ hashes }: Tokens, { start, own, end }: Above): boolean {
  let from = own;
  for (let depth = 0; from > start && (depth > 0 || !ENDS_ITEM.has(hashes[from - 1]));)
    depth -= nestingOf(hashes[--from]);
  return hashes
    .subarray(from, end)
    .some((hash, at) => MARKS.has(hash) && BEFORE_MARK.has(hashes[from + at - 1]));
}

/** A line starts `it(` or `test.skip(`, and that statement goes on to the function's line. */
function isDeclared({ hashes, lines }: Tokens, { start, end }: Above): boolean {
  /** Of the brackets that are open in such a statement. */
  let depth: number | undefined;
  for (let at = start; at < end; at++) {
    if ((depth ?? 0) <= 0 && lines[at - 1] !== lines[at] && !AFTER_DECLARER.has(hashes[at])) {
      const isCall = DECLARES_TEST.has(hashes[at]) && AFTER_DECLARER.has(hashes[at + 1]);
      depth = isCall && !DECLARES_OTHER.has(hashes[at + 2]) ? 0 : undefined;
    }
    if (depth !== undefined) depth += nestingOf(hashes[at]);
  }
  return depth !== undefined;
}

function nestingOf(hash: number | undefined): number {
  return Number(OPENS.has(hash)) - Number(CLOSES.has(hash));
}
