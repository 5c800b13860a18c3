import { z } from 'zod';
import { defineLens } from '../chain/define-fold.ts';
import { findClones } from './duplicates/clones.ts';

export const duplicates = defineLens({
  name: 'duplicates',
  version: 1,
  question: 'What was pasted?',
  howToRead:
    'The rows of a group hold the same tokens, whatever their comments and spacing; groups with the most repeated code come first.',
  inputs: ['tokens'],
  params: z.object({ min_tokens: z.int().min(10).default(50), min_lines: z.int().min(1).default(5) }),
  columns: {
    group: 'integer',
    path: 'path',
    line: 'line',
    lines: 'integer',
    tokens: 'integer',
    places: 'integer',
  },
  fold(input, { min_tokens, min_lines }) {
    const clones = findClones(input.tokens, min_tokens, min_lines);
    clones.sort((a, b) => b.tokens * (b.places.length - 1) - a.tokens * (a.places.length - 1));
    return {
      rows: clones.flatMap(({ tokens, places }, index) =>
        places.map((place) => ({ group: index + 1, ...place, tokens, places: places.length })),
      ),
      whyEmpty: `No run of ${min_tokens} tokens and ${min_lines} lines stands twice in its source.`,
    };
  },
});
