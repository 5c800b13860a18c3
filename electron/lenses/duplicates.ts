import { z } from 'zod';
import { defineLens } from '../facts/define-fold.ts';
import { isProductCode, productFirst } from '../feeds/product-code.ts';
import { findClones } from './duplicates/clones.ts';

export const duplicates = defineLens({
  name: 'duplicates',
  version: 2,
  question: 'What was pasted?',
  howToRead:
    'The rows of a group hold the same tokens, whatever their comments and spacing; those that repeat the most product code come first.',
  inputs: ['tokens'],
  params: z.object({ min_tokens: z.int().min(10).default(50), min_lines: z.int().min(1).default(5) }),
  columns: {
    group: 'integer',
    path: 'path',
    line: 'line',
    lines: 'integer',
    tokens: 'integer',
    places: 'integer',
    product: 'boolean',
  },
  fold(input, { min_tokens, min_lines }) {
    const productPaths = new Set(input.tokens.map(({ path }) => path).filter(isProductCode));
    const clones = findClones(input.tokens, min_tokens, min_lines).map(({ tokens, places }) => ({
      tokens,
      places,
      product: places.filter(({ path }) => productPaths.has(path)).length > 1,
    }));
    clones.sort(
      (a, b) => productFirst(a, b) || b.tokens * (b.places.length - 1) - a.tokens * (a.places.length - 1),
    );
    return {
      rows: clones.flatMap(({ tokens, places, product }, index) =>
        places.map((place) => ({ group: index + 1, ...place, tokens, places: places.length, product })),
      ),
      whyEmpty: `No run of ${min_tokens} tokens and ${min_lines} lines stands twice in its source.`,
    };
  },
});
