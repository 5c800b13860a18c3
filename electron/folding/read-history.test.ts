import { expect, test } from 'vitest';
import { historyOf } from '../lenses/history.fixture.ts';

test('a commit that each of its files asks for is read once', () => {
  const { history } = historyOf([{ files: ['a.rs', 'b.rs'] }, { files: ['c.rs'] }]);
  expect(history.commit(0).id).toBe('c0');
  expect(history.commit(0)).toBe(history.commit(0));
});
