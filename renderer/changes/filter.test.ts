import { expect, test } from 'vitest';
import { matchGlobs } from '../../electron/facts/match-globs.ts';
import { filterOf, globOf, listOf, viewOf, withChange } from './filter.ts';

test.each([undefined, 'b'])('opening and closing a change leaves the list of %s as it was', (repo) => {
  const list = { pane: 'changes', repo, kind: 'agent' } as const;
  const open = withChange(list, { repo: 'b', commit: 'c' });
  expect(open).toMatchObject({ repo: 'b', commit: 'c' });
  expect(filterOf(open, 0, 0)).toEqual({ repo, kind: 'agent' });
  expect(listOf(open)).toEqual(list);
});

test('a link to a finding alone closes onto the open findings', () => {
  expect(viewOf(listOf({ pane: 'changes', finding: 'f' }))).toBe('findings');
  expect(viewOf({ pane: 'changes', repo: 'b', commit: 'c', finding: 'f' })).toBe('changes');
});

test.each([
  ['rout', ['src/route.rs', 'app/(auth)/router/x.ts']],
  ['src/', ['src/route.rs']],
  ['/router/x', ['app/(auth)/router/x.ts']],
  ['(auth)', ['app/(auth)/router/x.ts']],
  ['*.go', ['main.go']],
])('"%s" finds %j', (typed, found) => {
  expect(['src/route.rs', 'app/(auth)/router/x.ts', 'main.go'].filter(matchGlobs([globOf(typed)!]))).toEqual(
    found,
  );
});
