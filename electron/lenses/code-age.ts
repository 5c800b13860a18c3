import { DAY_MS, toIso } from '../../shared/time.ts';
import { defineLens } from '../facts/define-fold.ts';
import { ageMs, changesByPath, lastCommit, whyNoRows } from '../feeds/file-history.ts';
import { isProductCode, productFirst } from '../feeds/product-code.ts';

export const codeAge = defineLens({
  name: 'code_age',
  version: 2,
  question: 'What has not been touched?',
  howToRead:
    "Age is the days from a file's last change to the head commit; product code comes first, the oldest at the top.",
  inputs: ['commits', 'file_changes', 'files'],
  columns: {
    path: 'path',
    last_changed_at: 'time',
    age_days: 'integer',
    lines: 'integer',
    last_author: 'text',
    last_commit: 'commit',
    product: 'boolean',
  },
  fold(input) {
    const byPath = changesByPath(input);
    const rows = input.files
      .filter(({ skipped }) => skipped === null)
      .map(({ path, lines }) => {
        const last = lastCommit(input, byPath.get(path) ?? []);
        return {
          path,
          last_changed_at: toIso(last.committedAtMs),
          age_days: Math.floor(ageMs(input, last.committedAtMs) / DAY_MS),
          lines: lines ?? 0,
          last_author: last.authorName,
          last_commit: last.id,
          product: isProductCode(path),
        };
      })
      .sort((a, b) => productFirst(a, b) || b.age_days - a.age_days || b.lines - a.lines);
    return { rows, whyEmpty: whyNoRows(input) };
  },
});
