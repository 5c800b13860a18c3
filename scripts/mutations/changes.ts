import type { Mutation } from './mutation.ts';

const JUDGE = 'electron/findings/judge.test.ts';
const ORACLE = 'electron/changes/push-by-push.test.ts';

const rules: [rule: string, file: string, find: string, replace: string, tests: string][] = [
  ['An id follows its code', 'findings/judge.ts', 'carried.ids[firstId(key)] ?? ', '', JUDGE],
  [
    'What cannot be read is not fixed',
    'findings/judge.ts',
    '(spot) => !isPartlyHidden(before, after, spot)',
    '() => true',
    JUDGE,
  ],
  [
    'A force-push withdraws what is gone',
    'changes/list-changes.ts',
    'this.#withdrawFrom(start ?? first);',
    '',
    ORACLE,
  ],
  [
    'What a change hands on is stored',
    'changes/work-out.ts',
    'await judge(difference, carried);',
    'await judge(difference);',
    'electron/changes/changes.test.ts',
  ],
];

export const changeMutations: Mutation[] = rules.map(([rule, file, find, replace, tests]) => ({
  rule: `Changes: ${rule}`,
  file: `electron/${file}`,
  find,
  replace,
  tests,
}));
