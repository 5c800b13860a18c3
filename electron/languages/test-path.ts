const TEST_FOLDER =
  /(^|\/)(tests?|testing|testdata|test[-_]suite|__tests__|__mocks__|e2e|specs?|fixtures|compile[-_]fail|tests[-_][\w-]+|[\w-]+[-_]tests)\//;
const TEST_FILE =
  /(^|\/)(tests?\.\w+|conftest\.py|test_[^/]*\.py|[^/]*_tests?\.\w+|[^/]*\.(test|spec|fixture)\.\w+)$/;
const SIDE_CODE =
  /(^|\/)((examples?|benches|bench|benchmarks?|fuzz|docs)\/|build\.rs$|setup\.py$|[^/]*\.(config|stories)\.\w+$)/;

/** By each language's conventions. Rust's inline tests are marked on their symbols instead. */
export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

/** Examples, benchmarks and build scripts: code that is neither shipped nor a test. */
export function isSidePath(path: string): boolean {
  return SIDE_CODE.test(path);
}
