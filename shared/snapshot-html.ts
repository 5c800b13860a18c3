import type { Handover } from './contract/handover.ts';
import type { Cell, Ledger } from './contract/ledger.ts';
import type { Snapshot } from './contract/snapshots.ts';
import { describeChain, failingMembers, hasFailure, isHealthy, plural, shortCommit } from './describe.ts';
import { SNAPSHOT_STYLE } from './snapshot-html-style.ts';
import {
  describeHeadline,
  describeLastSeen,
  describeOrigin,
  describePeriod,
  formatUtc,
  listBacklog,
} from './snapshot-report.ts';

interface Markup {
  markup: string;
}
type Content = string | number | Markup | Content[];

const MARKS: Record<Cell['state'], string> = { current: '✓', stale: '◐', missing: '○', failed: '✕' };

/** Only what is written in a template is markup. Every value put into one is escaped. */
function tags(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { markup: String.raw({ raw: parts }, ...values.map(toMarkup)) };
}

function toMarkup(content: Content): string {
  if (Array.isArray(content)) return content.map(toMarkup).join('');
  if (typeof content === 'object') return content.markup;
  return String(content)
    .replace(/[^\P{Cc}\n\t]/gu, ' ')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One file for a postmortem: no script, and nothing to load. */
export function renderHtml(snapshot: Snapshot): string {
  const { ledger, note } = snapshot;
  const failing = failingMembers(ledger);
  const health = isHealthy(ledger) ? 'current' : hasFailure(ledger) ? 'failed' : 'stale';
  const emblem = ledger.members.length === 0 ? '' : mark(health);
  return tags`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${ledger.workspace}: ledger at ${formatUtc(ledger.takenAt)}</title>
<style>${{ markup: SNAPSHOT_STYLE }}</style>
</head>
<body><main>
<p class="quiet"><b>${ledger.workspace}</b> · ledger at ${formatUtc(ledger.takenAt)}</p>
<h1>${emblem} ${describeHeadline(ledger)}</h1>
<p>${describeChain(ledger.chain, Date.parse(ledger.takenAt))}</p>
${failing.map(
  (member) => tags`<div class="callout failed"><b>${member.name}</b>, ${describeLastSeen(member, ledger)}
<pre>${member.error ?? ''}</pre>${member.remedy ?? ''}</div>\n`,
)}
${ledger.notices.map(({ level, text }) => tags`<div class="callout ${level === 'error' ? 'failed' : 'stale'}">${text}</div>\n`)}
${note === '' ? '' : tags`<div class="callout note">${note}</div>`}
${backlogSection(ledger)}
${snapshot.handover ? timelineSection(snapshot.handover) : ''}
${gridSection(ledger)}
${membersSection(ledger)}
<footer class="quiet">${describeOrigin(snapshot)} · Nornir Console</footer>
</main></body>
</html>
`.markup;
}

function mark(state: Cell['state']): Markup {
  return tags`<span class="mark ${state}" role="img" aria-label="${state}">${MARKS[state]}</span>`;
}

function table(heads: string[], rows: Content[][], style = ''): Markup {
  return tags`<div class="sheet"><table class="${style}">
<thead><tr>${heads.map((head) => tags`<th scope="col"><span>${head}</span></th>`)}</tr></thead>
<tbody>${rows.map(([first = '', ...rest]) => tags`<tr><th scope="row">${first}</th>${rest.map((value) => tags`<td>${value}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

function backlogSection(ledger: Ledger): Content {
  const rows = listBacklog(ledger).map(({ repo, cells, state, staleFor, reason }) => [
    repo,
    cells,
    tags`<span class="whole">${mark(state)} ${state}</span>`,
    tags`<span class="whole">${staleFor}</span>`,
    tags`<pre>${reason}</pre>`,
  ]);
  return rows.length === 0
    ? ''
    : tags`<h2>Not current</h2>${table(['Member', 'Cells', 'State', 'For', 'Main reason'], rows)}`;
}

function timelineSection(handover: Handover): Markup {
  const { entries, leftOut } = handover;
  const rows = entries.map(({ at, text, detail }) => [
    formatUtc(at),
    tags`${text}${detail === null ? '' : tags`<pre class="quiet">${detail}</pre>`}`,
  ]);
  const cut = leftOut === 0 ? '' : `. ${plural(leftOut, 'earlier entry is', 'earlier entries are')} left out`;
  return tags`<h2>Timeline</h2><p class="quiet">${describePeriod(handover)}${cut}</p>${table(['When', 'What'], rows)}`;
}

function gridSection({ cells }: Ledger): Markup {
  const names = [...new Set(cells.map((cell) => cell.name))];
  const rows = [...Map.groupBy(cells, (cell) => cell.repo)].map(([repo, ofMember]) => [
    repo,
    ...ofMember.map((cell) => tags`<span title="${describeCell(cell)}">${mark(cell.state)}</span>`),
  ]);
  const legend = (Object.keys(MARKS) as Cell['state'][]).map(
    (state) =>
      tags`<span>${mark(state)} ${cells.filter((cell) => cell.state === state).length} ${state}</span>`,
  );
  return tags`<h2>Ledger</h2><p class="legend">${legend}</p>${table(['Member', ...names], rows, 'grid')}`;
}

function describeCell({
  name,
  state,
  activity,
  reason,
  foldedAt,
  rows,
  generation,
  foldedGeneration,
}: Cell): string {
  const folded =
    foldedAt && `${rows} rows, folded at ${formatUtc(foldedAt)} at generation ${foldedGeneration}`;
  const wanted = generation !== foldedGeneration && generation && `now at generation ${generation}`;
  return [`${name}: ${state}, ${activity}`, reason, folded, wanted].filter(Boolean).join('\n');
}

function membersSection({ members }: Ledger): Markup {
  const commit = (id: string | null): Content =>
    id === null ? 'none' : tags`<code title="${id}">${shortCommit(id)}</code>`;
  const rows = members.map((member) => [
    member.name,
    tags`<pre>${member.source}</pre>`,
    member.branch ?? '',
    commit(member.head),
    commit(member.publishedHead),
    tags`<span class="whole">${member.checkedAt === null ? 'never' : formatUtc(member.checkedAt)}</span>`,
  ]);
  return tags`<h2>Members</h2>${table(['Member', 'Source', 'Branch', 'Head', 'Published', 'Last reached'], rows)}`;
}
