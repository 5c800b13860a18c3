import { z } from 'zod';
import { defineLens, type Earlier } from '../facts/define-fold.ts';
import type { RawTables } from '../facts/raw-tables.ts';
import type { Tokens } from '../facts/source-facts.ts';
import { memoize } from '../feeds/memoize.ts';
import { isProductCode } from '../feeds/product-code.ts';
import { isNamedIn } from '../languages/test-path.ts';
import { findClones, type Clone } from './duplicates/clones.ts';
import { followClones } from './duplicates/follow-clones.ts';

const RANK = 'product DESC, tokens * (places - 1) DESC';

const isProductFile = memoize(({ path }: { path: string }) => isProductCode(path, undefined));

interface Memory {
  tokens: RawTables['tokens'];
  clones: Clone[];
}

export const duplicates = defineLens({
  name: 'duplicates',
  version: 4,
  question: 'What was pasted?',
  howToRead:
    'The rows of a group hold the same tokens, whatever their comments, spacing and imports; those that repeat the most product code come first.',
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
  // Of the window that a group grew from: its first file, how often it occurs, and its place among that file's.
  hidden: { origin: 'path', occurrences: 'integer', seed: 'integer' },
  whenRead: { group: `dense_rank() OVER (PARTITION BY repo ORDER BY ${RANK}, occurrences DESC, _key, seed)` },
  key: ({ origin }) => origin,
  order: [RANK, '"group"'],
  problem: {
    means: 'groups in product code of 100 tokens or more',
    threshold: { column: 'tokens', from: 100, severeFrom: 300 },
    among: 'product',
    oneFor: '"group"',
  },
  fold(input, { min_tokens, min_lines, fixtures }, { memory }: Earlier<unknown, Memory>) {
    const clones =
      (memory && followClones(memory.clones, memory.tokens, input.tokens, min_tokens)) ??
      findClones(input.tokens, min_tokens, min_lines);
    const productFiles = new Map(
      input.tokens
        .filter((file) => isProductFile(file) && !isNamedIn(fixtures, file.path))
        .map(({ path, facts }) => [path, facts]),
    );
    const rows = [...Map.groupBy(clones, ({ origin }) => origin).values()].flatMap((ofOrigin) =>
      ofOrigin.flatMap(({ origin, occurrences, tokens, places }, seed) => {
        const product =
          places.filter(
            ({ path, start }) => countOutsideTests(productFiles.get(path), start, tokens) >= min_tokens,
          ).length > 1;
        return places.map(({ path, line, lines }) => ({
          path,
          line,
          lines,
          tokens,
          places: places.length,
          product,
          origin,
          occurrences,
          seed,
        }));
      }),
    );
    return {
      rows,
      memory: { tokens: input.tokens, clones },
      whyEmpty: `No run of ${min_tokens} tokens and ${min_lines} lines stands twice in its source.`,
    };
  },
});

/** How many tokens of a run lie outside the file's inline tests. */
function countOutsideTests(file: Tokens | undefined, start: number, length: number): number {
  if (!file) return 0;
  const { tests = [] } = file;
  let count = length;
  for (let at = 0; at < tests.length; at += 2)
    count -= Math.max(
      0,
      Math.min(start + length, tests[at + 1] as number) - Math.max(start, tests[at] as number),
    );
  return count;
}
