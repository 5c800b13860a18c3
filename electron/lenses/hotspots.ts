import { z } from 'zod';
import { longDuration } from '../../shared/duration.ts';
import { byPath, defineLens } from '../facts/define-fold.ts';
import { countRecent, whyNoRows } from '../feeds/file-history.ts';
import { isProductCode } from '../feeds/product-code.ts';

export const hotspots = defineLens({
  name: 'hotspots',
  version: 3,
  question: 'Where do change and complexity meet?',
  howToRead:
    "The score is a file's recent revisions times the complexity of its functions, so simplifying the top files pays back soonest; tests and examples follow the product code.",
  inputs: ['commits', 'file_changes', 'files', 'symbol_facts'],
  params: z.object({ window: longDuration.prefault('365d') }),
  columns: {
    path: 'path',
    revisions: 'integer',
    recent_revisions: 'integer',
    complexity: 'integer',
    lines: 'integer',
    score: 'integer',
    product: 'boolean',
  },
  key: byPath,
  order: ['product DESC, score DESC', 'revisions * complexity DESC'],
  per: 'file',
  windowsMs: ({ window }) => [window],
  problem: {
    means: 'product files with a score of 1,000 or more',
    threshold: { column: 'score', from: 1000, severeFrom: 5000 },
    among: 'product',
  },
  fold({ files, symbol_facts, history }, { window, fixtures }) {
    const symbols = new Map(symbol_facts.map(({ path, facts }) => [path, facts]));
    const rows = files
      .filter(({ language, skipped }) => language !== null && skipped === null)
      .map(({ path, lines }) => {
        const revisions = history.revisionsOf(path);
        const recent = countRecent(history, revisions, window);
        const own = symbols.get(path) ?? [];
        const complexity = own.reduce((sum, { ccn, isTest }) => sum + (isTest ? 0 : ccn), 0);
        return {
          path,
          revisions: revisions.length,
          recent_revisions: recent,
          complexity,
          lines: lines ?? 0,
          score: recent * complexity,
          // With functions and no complexity, it holds nothing but tests.
          product: isProductCode(path, fixtures) && (complexity > 0 || own.length === 0),
        };
      });
    return {
      rows,
      whyEmpty: whyNoRows(history, 'It has no source in a language that is read.'),
    };
  },
});
