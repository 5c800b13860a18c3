import type { Tokens } from '../facts/source-facts.ts';
import { memoize } from '../feeds/memoize.ts';
import { isTestPath } from '../languages/test-path.ts';
import { type Func, functionsIn } from './functions.ts';
import { type Tree, firstFrom } from './tree.ts';
import { tokensOf } from './words.ts';

// The conventions of test frameworks, by which a test is told from its helpers.
const NAMED_AS_TEST = /^(test(?!main$|ing)|fuzz)/i;
const MARKS = tokensOf(
  'test rstest test_case cargo_test wasm_bindgen_test quickcheck Test ParameterizedTest Fact Theory TestCase TestMethod',
);
const BEFORE_MARK = tokensOf('[ :: @');
const DECLARES_TEST = tokensOf('it test specify');
const AFTER_DECLARER = tokensOf('( .');
const DECLARES_OTHER = tokensOf('describe step extend use beforeEach afterEach beforeAll afterAll');
/** How far above a function its attributes, or the call that it is handed to, may start. */
const LINES_ABOVE = { mark: 6, declarer: 2 };

/** By a file's tokens and functions, since either can change alone. */
const known = memoize<Tokens, WeakMap<readonly Func[], Func[]>>(() => new WeakMap());

/** The test cases of a file. */
export function testsIn(tree: Tree, path: string): readonly Func[] {
  const tokens = tree.sources.get(path)?.tokens;
  if (!tokens) return [];
  const functions = functionsIn(tree, path);
  const tests = known(tokens).get(functions) ?? findTests(functions, tokens, isTestPath(path));
  known(tokens).set(functions, tests);
  return tests;
}

function findTests(functions: readonly Func[], tokens: Tokens, inTestFile: boolean): Func[] {
  const tests: Func[] = [];
  functions.forEach((func, at) => {
    const { symbol, line } = func;
    if (!(inTestFile || symbol.isTest) || line <= (tests.at(-1)?.endLine ?? 0)) return;
    const previous = functions[at - 1];
    const free = previous && (previous.endLine < line ? previous.endLine : previous.line) + 1;
    const above = (lines: number): [number, number] => [
      firstFrom(tokens, Math.min(line, Math.max(line - lines, free ?? 0))),
      firstFrom(tokens, line + 1),
    ];
    const isTest =
      symbol.kind === 'value'
        ? isDeclared(tokens, above(LINES_ABOVE.declarer))
        : isMarked(tokens, above(LINES_ABOVE.mark)) ||
          (inTestFile && symbol.parent === undefined && NAMED_AS_TEST.test(symbol.name));
    if (isTest) tests.push(func);
  });
  return tests;
}

/** `#[test]`, `#[tokio::test]`, `@Test`, `[Fact]` */
function isMarked({ hashes }: Tokens, [start, end]: [number, number]): boolean {
  return hashes
    .subarray(start, end)
    .some((hash, at) => MARKS.has(hash) && BEFORE_MARK.has(hashes[start + at - 1]));
}

/** A line that starts `it(` or `test.skip(` */
function isDeclared({ hashes, lines }: Tokens, [start, end]: [number, number]): boolean {
  for (let at = start; at < end; at++) {
    const isCall = DECLARES_TEST.has(hashes[at]) && AFTER_DECLARER.has(hashes[at + 1]);
    if (isCall && lines[at - 1] !== lines[at] && !DECLARES_OTHER.has(hashes[at + 2])) return true;
  }
  return false;
}
