import { expect, test } from 'vitest';
import { splitAtWords, wordsIn } from './glossary.ts';

test('each word is marked once, in any of its forms, and the text stays whole', () => {
  expect(splitAtWords('Folding 2 lenses, then one lens.')).toEqual([
    { text: 'Folding', word: 'Fold' },
    { text: ' 2 ' },
    { text: 'lenses', word: 'Lens' },
    { text: ', then one lens.' },
  ]);
});

test('part of another word, of a name or of a path is not marked', () => {
  expect(wordsIn('Republishing feed-api, a folder, src/cell and my_lens')).toEqual(['Republish']);
});
