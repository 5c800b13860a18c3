import markdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { ledger as ledgerSchema } from './contract/ledger.ts';
import type { Snapshot } from './contract/snapshots.ts';
import { sampleLedger } from './ledger.fixture.ts';
import { renderSnapshot, snapshotFileName } from './snapshot-formats.ts';

/** A snapshot with `text` wherever a repository, a server or an operator has a say. */
function snapshotWith(text: string): Snapshot {
  const ledger = sampleLedger([text, 'räv'], { workspace: text, notices: [{ level: 'warning', text }] });
  Object.assign(ledger.members[0]!, { error: text, remedy: text, source: text, branch: text });
  Object.assign(ledger.cells[1]!, { state: 'failed', reason: text, staleSince: ledger.takenAt });
  ledger.chain.state = 'paused';
  ledger.chain.hold = { state: 'paused', since: ledger.takenAt, reason: text, by: text, until: null };
  const entry = { at: ledger.takenAt, kind: 'pause.began', repo: text, by: text, text, detail: text };
  const summary = {
    lenses: ledger.lenses,
    chainState: ledger.chain.state,
    cellsNotCurrent: 1,
    memberErrors: 1,
  };
  return {
    id: 3,
    origin: 'live',
    by: text,
    note: text,
    takenAt: ledger.takenAt,
    savedAt: ledger.takenAt,
    ledger,
    handover: { from: ledger.takenAt, to: ledger.takenAt, entries: [entry], leftOut: 0 },
    ...summary,
  };
}

const AWKWARD = [
  '<b title="x">bold</b> &amp; \'more\'',
  '**a** _b_ [c](d) ![e](f) ~~g~~ \\',
  '`one` ``two`` `',
  'first\n\n# second\r\n- third\u001b[31m',
];
const tagsOf = (html: string) => html.replace(/"[^"]*"/g, '""').match(/<[^>]*>/g);

test('JSON is the ledger and nothing else', () => {
  const snapshot = { ...snapshotWith(AWKWARD.join()), handover: undefined };
  expect(ledgerSchema.strict().parse(JSON.parse(renderSnapshot(snapshot, 'json')))).toEqual(snapshot.ledger);
});

test.each(['csv', 'md', 'html'] as const)(
  "%s never shows all lenses current without a member's error",
  (format) => {
    const ledger = sampleLedger(['engine']);
    ledger.members[0]!.error = 'no route to host';
    const text = renderSnapshot({ ...snapshotWith('x'), ledger }, format);
    expect(text).toMatch(
      /2 of 2 lenses current, \d of \d members? current; 1 member has an error[^]{0,200}no route to host/,
    );
    expect(text).not.toMatch(/members? current(?!; 1 member)/);
  },
);

test.each(AWKWARD)('HTML has the same elements and attributes whatever the text: %j', (text) => {
  expect(tagsOf(renderSnapshot(snapshotWith(text), 'html'))).toEqual(
    tagsOf(renderSnapshot(snapshotWith('plain'), 'html')),
  );
});

test('HTML loads nothing and runs nothing', () => {
  const html = renderSnapshot(snapshotWith('plain'), 'html');
  expect(html).not.toMatch(/<script|<link|src=|href=|url\(|@import/);
  expect(html).toContain("default-src 'none'");
});

test.each(AWKWARD)('Markdown parses to the same elements whatever the text, and keeps it: %j', (text) => {
  const parser = markdownIt({ html: true });
  const parsed = (value: string) => parser.render(renderSnapshot(snapshotWith(value), 'md'));
  expect(tagsOf(parsed(text))).toEqual(tagsOf(parsed('plain')));
  const shown = parser.utils.escapeHtml(text.replace(/[\s\p{Cc}]+/gu, ' '));
  expect(parsed(text).split(shown)).toHaveLength(parsed('plain').split('plain').length);
});

test('Markdown stays short when a whole fleet is behind', () => {
  const ledger = sampleLedger(Array.from({ length: 200 }, (_, n) => `m${n}`));
  for (const cell of ledger.cells) cell.state = 'stale';
  ledger.cells.at(-1)!.state = 'failed';
  const text = renderSnapshot({ ...snapshotWith('x'), ledger }, 'md');
  expect(text).toContain('**Not current**\n\n- `m199` churn: **failed**');
  expect(text).toContain('- and 176 more');
});

test('CSV is marked as UTF-8, has a row a cell and an entry, and starts no formula', () => {
  const csv = renderSnapshot(snapshotWith('=1+2'), 'csv');
  expect(csv.startsWith('\ufeffrepo,kind,name,state,')).toBe(true);
  expect(csv.trim().split('\r\n')).toHaveLength(8);
  expect(csv).toContain('\r\nräv,lens,churn,current,');
  expect(csv).not.toMatch(/(?<!')=1\+2/);
});

test('a file name holds no path', () => {
  expect(snapshotFileName(snapshotWith('../nör disk'), 'md')).toBe('nör-disk-ledger-20250314T020000Z.md');
});

test('Markdown keeps the latest of a long timeline, and its worst lag', () => {
  const snapshot = snapshotWith('x');
  const [entry] = snapshot.handover!.entries;
  const later = Array.from({ length: 150 }, (_, n) => ({ ...entry!, text: `entry ${n}` }));
  snapshot.handover!.entries = [{ ...entry!, kind: 'lag.worst', text: 'The worst lag' }, ...later];
  expect(renderSnapshot(snapshot, 'md')).toMatch(
    /- 50 earlier entries are left out\n.*The worst lag.*\n.*entry 50,/,
  );
});
