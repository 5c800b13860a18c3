import { z } from 'zod';
import { longDuration } from '../../shared/duration.ts';
import { defineLens } from '../facts/define-fold.ts';
import { changesByPath, countRecent, whyNoRows } from '../feeds/file-history.ts';
import { isProductCode, productFirst } from '../feeds/product-code.ts';

export const hotspots = defineLens({
  name: 'hotspots',
  version: 2,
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
  fold(input, { window }) {
    const byPath = changesByPath(input);
    const symbols = new Map(input.symbol_facts.map(({ path, facts }) => [path, facts]));
    const rows = input.files
      .filter(({ language, skipped }) => language !== null && skipped === null)
      .map(({ path, lines }) => {
        const changes = byPath.get(path) ?? [];
        const recent = countRecent(input, changes, window);
        const complexity = (symbols.get(path) ?? []).reduce((sum, { ccn }) => sum + ccn, 0);
        return {
          path,
          revisions: changes.length,
          recent_revisions: recent,
          complexity,
          lines: lines ?? 0,
          score: recent * complexity,
          product: isProductCode(path),
        };
      })
      .sort(
        (a, b) =>
          productFirst(a, b) || b.score - a.score || b.revisions * b.complexity - a.revisions * a.complexity,
      );
    return {
      rows,
      whyEmpty: whyNoRows(input, 'It has no Rust, TypeScript, JavaScript, Python or Go source.'),
    };
  },
});
