import type { Snapshot } from './contract/snapshots.ts';
import { toCsv } from './csv.ts';
import { renderHtml } from './snapshot-html.ts';
import { renderMarkdown } from './snapshot-markdown.ts';
import { describeHeadline } from './snapshot-report.ts';

export const SNAPSHOT_FORMATS = ['json', 'csv', 'md', 'html'] as const;
export type SnapshotFormat = (typeof SNAPSHOT_FORMATS)[number];

const CSV_COLUMNS = [
  ...['repo', 'kind', 'name', 'state', 'activity', 'headline', 'memberError', 'reason', 'staleSince'],
  ...['foldedAt', 'rows', 'durationMs', 'generation', 'foldedGeneration', 'head', 'checkedAt'],
  ...['workspace', 'takenAt', 'chain', 'notices', 'note'],
];

const TIMELINE_COLUMNS = ['at', 'by', 'text', 'detail', 'since', 'leftOut'];

/** One row a cell, then one for each entry of a hand-over. Each repeats what holds for its member and the whole, so that a filter hides no error. */
function renderCsv({ ledger, note, handover }: Snapshot): string {
  const { workspace, takenAt, chain } = ledger;
  const notices = ledger.notices.map((notice) => notice.text);
  const whole = { workspace, takenAt, headline: describeHeadline(ledger), chain: chain.state, notices, note };
  const members = new Map(
    ledger.members.map(({ name, head, checkedAt, error }) => [name, { head, checkedAt, memberError: error }]),
  );
  const cells = ledger.cells.map((cell) => ({ ...whole, ...members.get(cell.repo), ...cell }));
  if (handover === undefined) return toCsv(CSV_COLUMNS, cells);
  const { from: since, leftOut, entries } = handover;
  const timeline = entries.map(({ kind, ...entry }) => ({
    ...whole,
    ...entry,
    kind: 'timeline',
    name: kind,
    since,
    leftOut,
  }));
  return toCsv([...CSV_COLUMNS, ...TIMELINE_COLUMNS], [...cells, ...timeline]);
}

const RENDERERS: Record<SnapshotFormat, (snapshot: Snapshot) => string> = {
  json: ({ ledger, handover }) => `${JSON.stringify({ ...ledger, handover }, null, 2)}\n`,
  csv: renderCsv,
  md: renderMarkdown,
  html: renderHtml,
};

export function renderSnapshot(snapshot: Snapshot, format: SnapshotFormat): string {
  return RENDERERS[format](snapshot);
}

/** "nordisk-ledger-20250314T024700Z.csv": sorts by time, and is a legal name on every system. */
export function snapshotFileName({ ledger }: Snapshot, format: SnapshotFormat): string {
  const name =
    ledger.workspace
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join('-')
      .slice(0, 50) ?? 'nornir';
  return `${name}-ledger-${ledger.takenAt.replace(/[-:]|\.\d+/g, '')}.${format}`;
}
