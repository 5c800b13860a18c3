import { expect, test } from 'vitest';
import { isTestPath } from './test-path.ts';

test.each([
  'tests/io.rs',
  'src/sync/tests.rs',
  'src/compile_fail/must_use.rs',
  'cmd_test.go',
  'app/test_db.py',
  'conftest.py',
  'ui/row.spec.tsx',
  'src/__tests__/a.js',
])('%s is test code', (path) => expect(isTestPath(path)).toBe(true));

test.each([
  'src/contest.rs',
  'latest/a.go',
  'src/flask/testing.py',
  'lenses/test-gaps.ts',
  'lenses/test-gaps/reach.ts',
])('%s is not', (path) => expect(isTestPath(path)).toBe(false));
