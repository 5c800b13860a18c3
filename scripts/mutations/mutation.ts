/** Takes one rule out of `file`, in which `find` occurs exactly once. The test file `tests` must then fail. */
export interface Mutation {
  rule: string;
  file: string;
  find: string;
  replace: string;
  tests: string;
  /** Part of the name of the test that must fail, where the rule has one of its own. */
  test?: string;
}
