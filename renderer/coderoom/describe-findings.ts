import type { Finding, Import } from '../../shared/contract/coderoom.ts';
import type { Row, Threshold } from '../../shared/contract/lenses.ts';
import { plural } from '../../shared/describe.ts';
import { gradeOf } from '../lenses/graded.tsx';
import { shortNames } from '../lenses/short-names.ts';
import { formatNumber, titleOf } from '../lenses/wording.ts';
import type { Tone } from '../ui/index.ts';

/** One row of a lens in words. With a `path` or a `line`, it leads there. */
export interface Statement {
  subject?: string;
  text: string;
  path?: string;
  line?: number;
  /** The text is a sentence, and no figure. */
  wraps?: boolean;
}

const count = (row: Row, column: string, noun: string): string => plural(Number(row[column]), noun);
const figure = (row: Row, column: string): string => formatNumber(Number(row[column]));
const list = (row: Row, column: string): string[] => (Array.isArray(row[column]) ? row[column] : []);
const inFunction = (row: Row, text: string): Statement => ({
  subject: String(row.function),
  line: Number(row.line),
  text,
});

const STATEMENTS: Record<string, (row: Row, path: string, nameOf: (path: string) => string) => Statement> = {
  hotspots: (row) => ({
    text: `Score ${figure(row, 'score')}: ${count(row, 'recent_revisions', 'recent revision')} of ${figure(row, 'revisions')}, complexity ${figure(row, 'complexity')}`,
  }),
  change_coupling(row, path, nameOf) {
    const other = String(row.path_a === path ? row.path_b : row.path_a);
    return { subject: nameOf(other), path: other, text: `degree ${figure(row, 'degree')}` };
  },
  ownership(row) {
    const [authors, goneSince] = [list(row, 'authors'), row.main_author_gone_since];
    if (authors.length === 0) return { text: 'No person knows it well enough to count as an author' };
    const gone =
      typeof goneSince === 'string'
        ? `. ${String(row.main_author)} has made no commit since ${goneSince.slice(0, 10)}`
        : '';
    return { text: `Known by ${authors.join(', ')}${gone}` };
  },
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
    subject: `${String(row.dependency)} ${String(row.requirement)}`,
    ...(typeof row.line === 'number' && { line: row.line }),
    text: `but ${list(row, 'conflicts_with').join(', ')}`,
    wraps: true,
  }),
  generic_cost: (row) => inFunction(row, `cost ${figure(row, 'cost')}`),
};

/** A lens without wording of its own is told by its figures. */
export function stateRows(lens: string, rows: readonly Row[], path: string): Statement[] {
  const nameOf = shortNames([
    path,
    ...rows.flatMap(({ path_a, path_b }) => [path_a, path_b].filter((one) => typeof one === 'string')),
  ]);
  return rows.map((row) => {
    const figures = Object.entries(row).filter(([, value]) => typeof value === 'number');
    return (
      STATEMENTS[lens]?.(row, path, nameOf) ?? {
        text: figures.map(([name, value]) => `${titleOf(name)} ${String(value)}`).join(', '),
      }
    );
  });
}

const SILENCES: [Finding['reading'][], (lenses: string) => string][] = [
  [['read', undefined], (lenses) => `Nothing from ${lenses}.`],
  [['read in part'], (lenses) => `Read only in part, with nothing found there, by ${lenses}.`],
  [['not read', 'left out'], (lenses) => `Not read by ${lenses}.`],
  [['passed over'], (lenses) => `As an example or a fixture, it is passed over by ${lenses}.`],
];

/** Of lenses that are current and have no row for the file. Those that are about other kinds of file go unnamed. */
export function describeSilence(silent: readonly Finding[]): string[] {
  return SILENCES.flatMap(([readings, sentence]) => {
    const lenses = silent.filter(({ reading }) => readings.includes(reading));
    return lenses.length === 0
      ? []
      : sentence(lenses.map(({ lens }) => titleOf(lens).toLowerCase()).join(', '));
  });
}

export interface LineNote {
  text: string;
  tone: Tone;
  onPick?(): void;
}

/** What the notes of a file's lines need, besides the lenses' rows. */
export interface NoteContext {
  ccn: Threshold | undefined;
  /** The imports that lead from this file back to itself. */
  cycle: readonly Import[];
  onCompare(run: { line: number; tokens: number }): void;
  onFollow(next: Import): void;
}

const NOTES: Record<string, (row: Row, context: NoteContext) => LineNote | undefined> = {
  complexity(row, { ccn }) {
    const tone = gradeOf(Number(row.ccn), ccn);
    return tone && { text: `CCN ${figure(row, 'ccn')}`, tone };
  },
  duplicates: (row, { onCompare }) => ({
    text: `${count(row, 'lines', 'line')} copied: compare`,
    tone: 'busy',
    onPick: () => onCompare({ line: Number(row.line), tokens: Number(row.tokens) }),
  }),
  dead_code: () => ({ text: 'unused', tone: 'bad' }),
  test_gaps: () => ({ text: 'no test found', tone: 'neutral' }),
  version_skew: (row) => ({
    text: `but ${list(row, 'conflicts_with').slice(0, 2).join(', ')}`,
    tone: row.runtime === false ? 'neutral' : 'warn',
  }),
};

/** What is worth saying beside a line of the source, by line. */
export function lineNotes(findings: readonly Finding[], context: NoteContext): Map<number, LineNote[]> {
  const notes = new Map<number, LineNote[]>();
  const add = (line: number, note: LineNote): unknown => notes.set(line, [...(notes.get(line) ?? []), note]);
  for (const { lens, rows } of findings) {
    const noted = new Set<number>();
    for (const row of rows) {
      const [line, note] = [Number(row.line), NOTES[lens]?.(row, context)];
      if (!note || noted.has(line)) continue;
      noted.add(line);
      add(line, note);
    }
  }
  const [own, next] = context.cycle;
  if (own && next && findings.some(({ lens }) => lens === 'import_cycles')) {
    const name = shortNames(context.cycle.map(({ path }) => path))(next.path);
    add(own.line, {
      text: `cycle: on to ${name}:${next.line}`,
      tone: 'warn',
      onPick: () => context.onFollow(next),
    });
  }
  return notes;
}
