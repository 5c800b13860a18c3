import { expect, test } from 'vitest';
import type { Finding } from './contract/findings.ts';
import { findingLine, findingMarkdown } from './finding-markdown.ts';

const finding: Finding = {
  id: 'a1b2',
  rule: 'duplicate_block',
  repo: 'engine',
  path: 'src/route.rs',
  line: 88,
  message: '30 lines stand in 8 places',
  related: [1, 2, 3, 4, 5, 6, 7].map((line) => ({ path: 'a.rs', line })),
  gates: true,
  accepted: false,
  acceptance: null,
};

test('a finding names its place, its commit and the first of its other places', () => {
  expect(findingMarkdown(finding, { commit: '0123456789ab', subject: 'Paste', verb: 'Introduced' })).toBe(
    [
      '**Duplicate block** in `engine` at `src/route.rs:88`: `30 lines stand in 8 places`\n',
      '- Introduced in `01234567` `Paste`',
      '- See also `a.rs:1`, `a.rs:2`, `a.rs:3`, `a.rs:4`, `a.rs:5` and 2 more',
      '- Finding `a1b2`\n',
    ].join('\n'),
  );
});

test("a repository's text cannot leave its code span or its line", () => {
  const acceptance = { via: 'comment', reason: '@all', by: null, at: null, until: null } as const;
  expect(findingLine({ ...finding, path: 'a`[x](y)`.rs', message: '<b>\n\n# big', acceptance })).toBe(
    '**Duplicate block** in `engine` at `` a`[x](y)`.rs:88 ``: `<b> # big` (accepted: `@all`)',
  );
});
