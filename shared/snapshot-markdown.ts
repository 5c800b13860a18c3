import type { Handover } from './contract/handover.ts';
import type { Snapshot } from './contract/snapshots.ts';
import { describeChain, failingMembers, plural } from './describe.ts';
import { shortenHandover } from './handover.ts';
import { code, prose } from './markdown.ts';
import {
  describeHeadline,
  describeLastSeen,
  describeOrigin,
  describePeriod,
  formatUtc,
  listBacklog,
} from './snapshot-report.ts';

// A chat message is short. The other formats hold everything.
const MOST_BACKLOG_LINES = 25;
const MOST_TIMELINE_LINES = 100;

function timelineLines(whole: Handover): string[] {
  const { entries, leftOut } = shortenHandover(whole, MOST_TIMELINE_LINES);
  return [
    `**Timeline.** ${describePeriod(whole)}`,
    '',
    ...(leftOut === 0 ? [] : [`- ${plural(leftOut, 'earlier entry is', 'earlier entries are')} left out`]),
    ...entries.map(
      ({ at, text, detail }) =>
        `- ${formatUtc(at)}: ${prose(text)}${detail === null ? '' : `, ${code(detail)}`}`,
    ),
  ];
}

/** For an incident channel: lists and no tables, which chat services do not draw. */
export function renderMarkdown(snapshot: Snapshot): string {
  const { ledger, note, handover } = snapshot;
  const backlog = listBacklog(ledger);
  const lines = backlog.slice(0, MOST_BACKLOG_LINES).map(({ repo, cells, state, staleFor, reason }) => {
    const age = staleFor === '' ? '' : ` for ${staleFor}`;
    return `- ${code(repo)} ${cells}: **${state}**${age}${reason === '' ? '' : `, ${code(reason)}`}`;
  });
  if (backlog.length > lines.length) lines.push(`- and ${backlog.length - lines.length} more`);
  const blocks = [
    [`**${describeHeadline(ledger)}** in ${code(ledger.workspace)} at ${formatUtc(ledger.takenAt)}`],
    failingMembers(ledger).map(
      (member) => `- ${code(member.name)}, ${describeLastSeen(member, ledger)}: ${code(member.error ?? '')}`,
    ),
    ...ledger.notices.map((notice) => [`**Notice:** ${code(notice.text)}`]),
    [`**Chain:** ${prose(describeChain(ledger.chain, Date.parse(ledger.takenAt)))}`],
    note === '' ? [] : [`**Note:** ${prose(note)}`],
    lines.length === 0 ? [] : ['**Not current**', '', ...lines],
    handover === undefined ? [] : timelineLines(handover),
    [
      `${prose(describeOrigin(snapshot))}. ${plural(ledger.members.length, 'member')}, ${plural(ledger.cells.length, 'cell')}.`,
    ],
  ];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}
