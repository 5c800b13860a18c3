import { FAMILIES } from './languages.ts';

const anyOf = (patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const TEST_PATH = anyOf([
  /(^|\/)(tests?|testing|test[-_]suite|e2e|specs?|fixtures|tests[-_][\w-]+|[\w-]+[-_]tests)\//,
  /(^|\/)tests?\.\w+$/,
  ...FAMILIES.flatMap(({ testPaths }) => testPaths),
]);
const SIDE_PATH = anyOf([
  /(^|\/)(examples?|benches|bench|benchmarks?|fuzz|docs)\//,
  ...FAMILIES.flatMap(({ sidePaths }) => sidePaths),
]);

/** By each language's conventions. Rust's inline tests are marked on their symbols instead. */
export function isTestPath(path: string): boolean {
  return TEST_PATH.test(path);
}

/** Examples, benchmarks and build scripts: code that is neither shipped nor a test. */
export function isSidePath(path: string): boolean {
  return SIDE_PATH.test(path);
}
