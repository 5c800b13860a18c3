import type { Fixtures } from '../facts/define-fold.ts';
import { matchGlobs } from '../facts/match-globs.ts';
import { FAMILIES } from './languages.ts';

const sourceOf = (patterns: readonly RegExp[]): string => patterns.map(({ source }) => source).join('|');
const anyOf = (patterns: RegExp[]): RegExp => new RegExp(sourceOf(patterns));
const folderNamed = (...names: RegExp[]): RegExp => new RegExp(`(^|/)(${sourceOf(names)})/`, 'i');

const TEST_FOLDER = folderNamed(
  /tests?|testing|e2e|specs?|tests[-_][\w-]+|[\w-]+[-_]tests|mocks|__snapshots__/,
  /fixture|[\w-]*fixtures_*/,
  /_*test[-_]?(suite|data|files|cases|fixture|assets|resources|projects|apps?|utils?|helpers?|support)_*/,
);
const TEST_FILE = anyOf([/(^|\/)tests?\.\w+$/, ...FAMILIES.flatMap(({ testPaths }) => testPaths)]);
const EXAMPLE_FOLDER = folderNamed(/_*examples?_*/, /create-[\w-]+\/templates?(-[\w-]+)?/, /\{\{[^/]+\}\}/);
const SIDE_FOLDER = folderNamed(/benches|bench|benchmarks?|fuzz|docs/);
const SIDE_FILE = anyOf(FAMILIES.flatMap(({ sidePaths }) => sidePaths));

// Among a product's own source these name its features, as in `src/playground/` and `lib/audio/samples/`.
const PLAYGROUND = folderNamed(/playgrounds?/);
const DEMO = folderNamed(/([\w-]+[-_])?demos?|samples/);
const FROM_SOURCE_FOLDER = /(^|\/)(src|lib|app|pkg|internal|cmd|components|pages|routes)\/.*/s;

/** A JVM package's folders spell its name, such as `com/example/`, and say nothing of what the code is for. */
const JVM_PACKAGE = /(?<=(?:^|\/)src\/main\/(?:java|kotlin|scala)\/).*\//s;

const aboveSource = (path: string): string => path.replace(FROM_SOURCE_FOLDER, '$1');
const withoutPackage = (path: string): string => path.replace(JVM_PACKAGE, '');

const matchers = new WeakMap<readonly string[], (path: string) => boolean>();

export function isNamedIn(fixtures: Fixtures, path: string): boolean {
  if (!fixtures) return false;
  const matches = matchers.get(fixtures) ?? matchGlobs(fixtures);
  matchers.set(fixtures, matches);
  return matches(path);
}

/** Tests and their fixtures, by convention or as the member names them. Rust's inline tests are marked on their symbols instead. */
export function isTestPath(path: string, fixtures?: Fixtures): boolean {
  const telling = withoutPackage(path);
  return (
    TEST_FOLDER.test(telling) ||
    TEST_FILE.test(telling) ||
    PLAYGROUND.test(aboveSource(path)) ||
    isNamedIn(fixtures, path)
  );
}

/** Examples, demos and the templates of new projects. */
function isExamplePath(path: string): boolean {
  return EXAMPLE_FOLDER.test(withoutPackage(path)) || DEMO.test(aboveSource(path));
}

/** Examples, benchmarks and build scripts: code that is neither shipped nor a test. */
export function isSidePath(path: string): boolean {
  return isExamplePath(path) || SIDE_FOLDER.test(withoutPackage(path)) || SIDE_FILE.test(path);
}

/** Whether a manifest is of a fixture, a test or an example. By its folder alone: `requirements/test.txt` is none. */
export function isInSampleFolder(path: string): boolean {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  return isTestPath(folder) || isExamplePath(folder);
}
