import { expect, test } from 'vitest';
import { MAX_ANSWER_LENGTH, boundAnswer } from './bound-answer.ts';

test('cuts the long lists and texts of an answer from their ends, keeps the rest, and says so', () => {
  const small = { total: 2, rows: [{ path: 'a', line: null }] };
  expect(boundAnswer(small)).toEqual({ ...small, truncated: false });

  const rows = Array.from({ length: 200 }, (_, line) => ({ line, paths: Array(50).fill('x'.repeat(40)) }));
  const large = boundAnswer({ few: [1, 2, 3], rows, subject: 's'.repeat(90_000) });
  expect(JSON.stringify(large).length).toBeLessThan(MAX_ANSWER_LENGTH + 20);
  expect(large).toMatchObject({
    few: [1, 2, 3],
    truncated: true,
    subject: expect.stringMatching(/^s{1000}…$/),
  });
  expect((large.rows as typeof rows).slice(0, 10).map(({ line }) => line)).toEqual([...Array(10).keys()]);
});
