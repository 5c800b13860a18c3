import { expect, test } from 'vitest';
import { readCredits } from './read-trailers.ts';

const BO = 'co-authored-by Bo <bo@example.org>';

test.each([
  [
    'any case, repeated',
    'Why.\n\nCO-AUTHORED-BY: Bo <bo@example.org>\nCo-Authored-By:Bo  <bo@example.org> \n',
    [BO],
  ],
  ['CRLF, beside a line that is no trailer', 'Fixes #12\r\nCo-authored-by: Bo <bo@example.org>\r\n', [BO]],
  [
    'before another paragraph of trailers',
    'Co-authored-by: Bo <bo@example.org>\n\nSigned-off-by: Cy <c@d>\n\n(cherry picked from commit 1)\n',
    [BO],
  ],
  ['folded, and in quotes', 'Co-authored-by: "Bo"\n  <bo@example.org>\n', [BO]],
  ['without brackets', 'Co-authored-by: Bo bo@example.org\n', [BO]],
  ['two on a line', 'Co-authored-by: Bo <bo@example.org>, Cy <c@d>\n', [BO, 'co-authored-by Cy <c@d>']],
  [
    'tools',
    'Assisted-by: Helper:v2 lint\nGenerated-by: Maker <https://example.org>\n',
    ['assisted-by Helper:v2 lint <>', 'generated-by Maker <>'],
  ],
  ['quoted in prose', 'Write\nCo-authored-by: Bo <bo@example.org>\n\nto credit another.\n', []],
  ['within a line', 'Note: Co-authored-by: Bo <bo@example.org>\n', []],
  ['no address', 'Co-authored-by: Copilot\nCo-authored-by: Name <email>\nAssisted-by:\n', []],
])('trailers: %s', (_, body, credits) => {
  expect(readCredits(Buffer.from(body)).map((credit) => credit.join(' '))).toEqual(credits);
});

test('a very long body gives its last trailers, and at most 100', () => {
  const lines = Array.from({ length: 20_000 }, (_, n) => `Co-authored-by: P <${n}@example.org>\n`);
  expect(readCredits(Buffer.from(lines.join('')))).toHaveLength(100);
});
