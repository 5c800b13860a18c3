import { expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { type Step, historyOf, times } from './history.fixture.ts';
import { ownership } from './ownership.ts';

const rowsOf = (steps: Step[]) => foldAlone(ownership, historyOf(steps)).rows;
const edited = (count: number) =>
  rowsOf([{ files: ['a'], author: 'creator' }, ...times(count, { files: ['a'], author: 'editor' })])[0];

it('weighs creating a file against changing it', () => {
  // Creator 4.555 - 0.321 ln 2 = 4.332; editor 3.457 - 0.321 ln 2 = 3.234, under the floor.
  expect(edited(1)).toMatchObject({ main_author: 'creator', authors: ['creator'], main_share: 50 });
  // Creator 4.202; editor 3.398, over the floor and 0.81 of the best.
  expect(edited(2)).toMatchObject({ main_author: 'creator', authors: ['creator', 'editor'] });
  // Editor 4.874; creator 3.757, 0.77 of the best.
  expect(edited(11)).toMatchObject({ main_author: 'editor', authors: ['editor', 'creator'] });
  // Editor 5.038; creator 3.732, 0.74 of the best.
  expect(edited(12)).toMatchObject({ authors: ['editor'] });
});

it('finds no author where everybody only passed by', () => {
  const steps = Array.from({ length: 60 }, (_, index) => ({ files: ['a'], author: `visitor${index}` }));
  expect(rowsOf(steps)).toMatchObject([{ main_author: null, authors: [], at_risk: true }]);
});

it('removes top authors until under half of the files have one', () => {
  const rows = rowsOf([
    { files: ['a', 'b', 'c'], author: 'first' },
    { files: ['d', 'e'], author: 'second' },
    { files: ['f'], author: 'third' },
  ]);
  // Without the first, exactly half still have an author.
  expect(rows[0]).toMatchObject({ truck_factor: 2, key_people: ['first', 'second'] });
  expect(rows.filter((row) => !row.at_risk).map((row) => row.path)).toEqual(['f']);
});

it('counts all key people, and names the first 200', () => {
  const [row] = rowsOf(
    Array.from({ length: 500 }, (_, index) => ({ files: [`f${index}`], author: `person${index}` })),
  );
  expect(row).toMatchObject({ truck_factor: 251, key_people: { length: 200 } });
});

it('keeps a file covered while one of its authors stays', () => {
  const rows = rowsOf([
    { files: ['a', 'b'], author: 'first' },
    ...times(3, { files: ['a', 'b'], author: 'second' }),
  ]);
  expect(rows[0]?.truck_factor).toBe(2);
});

it('shows the address where two authors share a name', () => {
  const rows = rowsOf([
    { files: ['a'], author: 'admin@a.example.org' },
    { files: ['b'], author: 'admin@b.example.org' },
  ]);
  expect(rows.map((row) => row.main_author)).toEqual([
    'admin <admin@a.example.org>',
    'admin <admin@b.example.org>',
  ]);
});
