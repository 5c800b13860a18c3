import type { Finding } from '../../shared/contract/coderoom.ts';
import type { Row } from '../../shared/contract/lenses.ts';
import { plural } from '../../shared/describe.ts';
import { formatNumber, splitPath, titleOf } from '../lenses/wording.ts';
import type { Tone } from '../ui/index.ts';

/** One row of a lens in words. With a `path` or a `line`, it leads there. */
export interface Statement {
  subject?: string;
  text: string;
  path?: string;
  line?: number;
}

const count = (row: Row, column: string, noun: string): string => plural(Number(row[column]), noun);
const figure = (row: Row, column: string): string => formatNumber(Number(row[column]));
const list = (row: Row, column: string): string[] => (Array.isArray(row[column]) ? row[column] : []);
const inFunction = (row: Row, text: string): Statement => ({
  subject: String(row.function),
  line: Number(row.line),
  text,
});

const STATEMENTS: Record<string, (row: Row, path: string) => Statement> = {
  hotspots: (row) => ({
    text: `Score ${figure(row, 'score')}: ${count(row, 'recent_revisions', 'recent revision')} of ${figure(row, 'revisions')}, complexity ${figure(row, 'complexity')}`,
  }),
  change_coupling(row, path) {
    const other = String(row.path_a === path ? row.path_b : row.path_a);
    return { subject: splitPath(other).name, path: other, text: `degree ${figure(row, 'degree')}` };
  },
  ownership: (row) => ({
    text:
      list(row, 'authors').length === 0
        ? 'Nobody knows it well enough to count as an author'
        : `Known by ${list(row, 'authors').join(', ')}`,
  }),
  code_age: (row) => ({
    text: `Last changed ${String(row.last_changed_at).slice(0, 10)}, ${count(row, 'age_days', 'day')} before the head`,
  }),
  complexity: (row) => inFunction(row, `CCN ${figure(row, 'ccn')}`),
  duplicates: (row) => ({
    subject: `Line ${String(row.line)}`,
    line: Number(row.line),
    text: `${count(row, 'lines', 'line')}, group ${String(row.group)}`,
  }),
  import_cycles: (row) => ({
    text: `One of ${plural(list(row, 'paths').length, 'file')} that import each other`,
  }),
  dead_code: (row) => inFunction(row, count(row, 'lines', 'line')),
  test_gaps: (row) => inFunction(row, `score ${figure(row, 'score')}`),
  version_skew: (row) => ({
    text: `${String(row.dependency)} ${String(row.requirement)} conflicts with ${list(row, 'conflicts_with').join(', ')}`,
  }),
  generic_cost: (row) => inFunction(row, `cost ${figure(row, 'cost')}`),
};

/** A lens without wording of its own is told by its figures. */
export function stateRow(lens: string, row: Row, path: string): Statement {
  const figures = Object.entries(row).filter(([, value]) => typeof value === 'number');
  return (
    STATEMENTS[lens]?.(row, path) ?? {
      text: figures.map(([name, value]) => `${titleOf(name)} ${String(value)}`).join(', '),
    }
  );
}

export interface LineNote {
  text: string;
  tone: Tone;
}

const NOTED_CCN = 11;

const NOTES: Record<string, (row: Row) => LineNote | null> = {
  complexity: (row) =>
    Number(row.ccn) < NOTED_CCN ? null : { text: `CCN ${figure(row, 'ccn')}`, tone: 'warn' },
  duplicates: (row) => ({ text: `${count(row, 'lines', 'line')} copied`, tone: 'neutral' }),
  dead_code: () => ({ text: 'unused', tone: 'bad' }),
  test_gaps: () => ({ text: 'no test found', tone: 'neutral' }),
};

/** What is worth saying beside a line of the source, by line. */
export function lineNotes(findings: readonly Finding[]): Map<number, LineNote[]> {
  const notes = new Map<number, LineNote[]>();
  for (const { lens, rows } of findings) {
    const noted = new Set<number>();
    for (const row of rows) {
      const [line, note] = [Number(row.line), NOTES[lens]?.(row)];
      if (!note || noted.has(line)) continue;
      noted.add(line);
      notes.set(line, [...(notes.get(line) ?? []), note]);
    }
  }
  return notes;
}
