import { expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { changeCoupling } from './change-coupling.ts';
import { type Step, historyOf, times } from './history.fixture.ts';

function pairs(steps: Step[], params = {}, skipped: string[] = []) {
  return foldAlone(changeCoupling, historyOf(steps, skipped), params).rows.map(
    (row) => `${row.path_a} ${row.path_b} ${row.shared} ${row.degree}`,
  );
}

it('divides the shared commits by the mean of the revisions, rounding down', () => {
  expect(pairs([...times(5, { files: ['b', 'a'] }), ...times(5, { files: ['a'] })])).toEqual(['a b 5 66']);
});

it('lists a pair from 5 shared commits and a degree of 30', () => {
  expect(pairs(times(4, { files: ['a', 'b'] }))).toEqual([]);
  expect(pairs(times(4, { files: ['a', 'b'] }), { min_shared: 4 })).toEqual(['a b 4 100']);
  const withLone = (count: number) => [...times(6, { files: ['a', 'b'] }), ...times(count, { files: ['a'] })];
  expect(pairs(withLone(28))).toEqual(['a b 6 30']);
  expect(pairs(withLone(29))).toEqual([]);
});

it('leaves a commit of over 30 files out of both counts', () => {
  const withSweep = (size: number) => [
    ...times(5, { files: ['a', 'b'] }),
    { files: ['a', 'b', ...Array.from({ length: size - 2 }, (_, index) => `other${index}`)] },
  ];
  expect(pairs(withSweep(30))).toEqual(['a b 6 100']);
  expect(pairs(withSweep(31))).toEqual(['a b 5 100']);
});

it('leaves skipped files out, and puts product code before release chores', () => {
  const steps = [
    ...times(9, { files: ['CHANGES', 'Cargo.lock', 'Cargo.toml'] }),
    ...times(5, { files: ['a.rs', 'b.rs'] }),
  ];
  expect(pairs(steps, {}, ['Cargo.lock'])).toEqual(['a.rs b.rs 5 100', 'CHANGES Cargo.toml 9 100']);
});
