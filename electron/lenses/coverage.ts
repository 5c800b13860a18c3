import type { Counts, Coverage, UnreadFile } from '../../shared/contract/coverage.ts';
import { describeCoverage, hasGaps, sumCounts, totalOf } from '../../shared/describe-coverage.ts';
import type { Census, FileKind, Reading } from '../facts/census.ts';
import type { Fold, Subject } from '../facts/define-fold.ts';
import type { RawTable } from '../facts/raw-tables.ts';
import { lacksFacts } from '../languages/census.ts';
import { FAMILY_OF, languageOf } from '../languages/languages.ts';

/** How a fold takes one file. */
export interface Verdict {
  state: 'read' | UnreadFile['state'];
  reason: string;
  /** A manifest that only helps it to read the source. */
  isHelper: boolean;
}

/** The first of these tables that a fold reads says what it is about. */
const SUBJECT_BY_TABLE: [RawTable, Subject][] = [
  ['call_edges', 'calls'],
  ['tokens', 'tokens'],
  ['symbol_facts', 'functions'],
  ['imports', 'imports'],
  ['manifest_deps', 'manifests'],
];

function tablesOf({ inputs, across, feeds }: Fold): RawTable[] {
  return [...inputs, ...across, ...feeds.flatMap((feed) => feed.inputs)];
}

export function subjectOf(fold: Fold): Subject {
  const tables = tablesOf(fold);
  return fold.reads ?? SUBJECT_BY_TABLE.find(([table]) => tables.includes(table))?.[1] ?? 'history';
}

/** Null for a file that the fold is not about. With no fold: how far any reads it. */
export function judge(fold: Fold | null, kind: FileKind, reading: Reading): Verdict | null {
  const subject = fold && subjectOf(fold);
  const isSource = kind.startsWith('.');
  const isAboutSource = subject !== null && subject !== 'history' && subject !== 'manifests';
  const verdict = (state: Verdict['state'], reason: string): Verdict => ({ state, reason, isHelper: false });

  if (isAboutSource && isSource && lacksFacts(kind, subject))
    return verdict('left out', 'in a language to which it does not apply');
  if (subject === 'manifests' && !kind.endsWith('manifest')) return null;
  if (isAboutSource && !isSource) {
    const isMissed = kind === 'manifest' && (reading === 'partly' || reading === 'oversized');
    return isMissed && tablesOf(fold as Fold).includes('manifest_deps')
      ? { ...(judge(null, kind, reading) as Verdict), isHelper: true }
      : null;
  }
  if (reading !== 'whole' && reading !== 'partly') {
    // Source that looks binary is UTF-16, most likely.
    const isLoss = reading === 'oversized' || (reading === 'binary' && kind !== 'other');
    return verdict(isLoss ? 'not read' : 'left out', reading);
  }
  if (subject === 'history') return verdict('read', '');
  if (kind === 'unknown manifest') return verdict('not read', 'of another ecosystem');
  if (isSource) {
    const language = languageOf(`file${kind}`);
    if (language === null || (isAboutSource && !FAMILY_OF[language].reads.includes(subject)))
      return verdict('not read', `in another language (${kind})`);
  }
  return reading === 'whole' ? verdict('read', '') : verdict('read in part', 'with errors');
}

interface Published {
  repo: string;
  census: Census;
  partialHistory: boolean;
}

/** `summary` is that of the cell's stamp. */
export function coverageOf(
  fold: Fold,
  { repo, census, partialHistory }: Published,
  summary: object | null,
): Coverage {
  const subject = subjectOf(fold);
  const verdicts = Object.entries(census).flatMap(([kind, counts]) =>
    Object.entries(counts ?? {}).flatMap(([reading, count]) => {
      const verdict = judge(fold, kind as FileKind, reading as Reading);
      return verdict === null ? [] : { ...verdict, count };
    }),
  );
  const own = verdicts.filter(({ isHelper }) => !isHelper);
  const inState = (...states: Verdict['state'][]): Counts =>
    own.filter(({ state }) => states.includes(state));
  const { passedOver = {} } = (summary ?? {}) as { passedOver?: Record<string, number> };
  return {
    repo,
    unit: subject === 'history' ? 'file' : subject === 'manifests' ? 'manifest' : 'source file',
    total: totalOf(inState('read', 'read in part', 'not read')),
    read: totalOf(inState('read')),
    notRead: sumCounts(inState('read in part', 'not read')),
    leftOut: sumCounts(inState('left out')),
    brokenManifests: totalOf(verdicts.filter(({ isHelper }) => isHelper)),
    passedOver: sumCounts(Object.entries(passedOver).map(([reason, count]) => ({ reason, count }))),
    partialHistory: partialHistory && tablesOf(fold).includes('commits'),
  };
}

/** A fold's own reason for having no rows speaks of what it read, and of nothing else. */
export function qualifyEmpty(whyEmpty: string, coverage: Coverage): string {
  const extent = describeCoverage([coverage]);
  if (coverage.read === 0 && coverage.unit !== 'file')
    return coverage.total > 0 ? `Not known. ${extent}` : extent;
  return hasGaps(coverage) ? `${whyEmpty} That holds only for what was read. ${extent}` : whyEmpty;
}
