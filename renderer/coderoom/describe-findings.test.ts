import { expect, test } from 'vitest';
import type { Finding } from '../../shared/contract/coderoom.ts';
import { describeSilence } from './describe-findings.ts';

test('a lens that did not read the file is never said to have found nothing', () => {
  const readings: Record<string, Finding['reading']> = {
    hotspots: 'read',
    complexity: 'read in part',
    dead_code: 'not read',
    version_skew: null,
  };
  const silent = Object.entries(readings).map(([lens, reading]) => ({ lens, reading, total: 0, rows: [] }));
  expect(describeSilence(silent)).toEqual([
    'Nothing from hotspots.',
    'Read only in part, with nothing found there, by complexity.',
    'Not read by dead code.',
  ]);
});
