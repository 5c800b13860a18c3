import { DAY_MS, toIso } from '../../shared/time.ts';
import { byPath, defineLens } from '../facts/define-fold.ts';
import { lastRevision, whyNoRows } from '../feeds/file-history.ts';
import { isProductCode } from '../feeds/product-code.ts';

export const codeAge = defineLens({
  name: 'code_age',
  version: 3,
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
  whenRead: { age_days: `max(0, (summary ->> 'headMs') - unixepoch(last_changed_at) * 1000) / ${DAY_MS}` },
  key: byPath,
  order: ['product DESC, age_days DESC', 'lines DESC'],
  per: 'file',
  fold({ files, history }, { fixtures }) {
    const rows = files
      .filter(({ skipped }) => skipped === null)
      .map(({ path, lines }) => {
        const last = history.commit(lastRevision(history, history.revisionsOf(path)).commit);
        return {
          path,
          last_changed_at: toIso(last.committedAtMs),
          lines: lines ?? 0,
          last_author: last.authors[0].name,
          last_commit: last.id,
          product: isProductCode(path, fixtures),
        };
      });
    return { rows, summary: { headMs: history.head?.committedAtMs ?? 0 }, whyEmpty: whyNoRows(history) };
  },
});
