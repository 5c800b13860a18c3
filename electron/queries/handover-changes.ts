import type { Change } from '../../shared/contract/changes.ts';
import type { Finding, Progress } from '../../shared/contract/findings.ts';
import type { HandoverEntry } from '../../shared/contract/handover.ts';
import { cutShort, listDoubts, nameSome } from '../../shared/describe-changes.ts';
import { plural, shortCommit } from '../../shared/describe.ts';
import { RULE_TITLES } from '../../shared/finding-markdown.ts';
import { toIso } from '../../shared/time.ts';
import { countChange, describeTally, emptyTally } from '../past/change-tally.ts';
import { changesJudgedIn, keyOf } from '../past/judged-commits.ts';
import { changeQueries } from './changes.ts';
import { entryAt, type Period } from './handover-entry.ts';
import type { QueryContext } from './query-context.ts';

const PAGE = 500;

/** Of the changes that were committed in the period, and of the older ones that were pushed in it. */
export async function readChangeEntries(
  context: QueryContext,
  { fromMs, toMs }: Period,
): Promise<HandoverEntry[]> {
  const entries: HandoverEntry[] = [];
  const tally = emptyTally();
  const counted = new Set<string>();
  function add(change: Change, atMs: number): void {
    if (counted.has(keyOf(change))) return;
    counted.add(keyOf(change));
    countChange(tally, change);
    entries.push(...entriesOf(change, atMs));
  }

  let progress: Progress[] = [];
  for (let offset = 0, total = 1; offset < total; offset += PAGE) {
    const filter = { since: toIso(fromMs), until: toIso(toMs), limit: PAGE, offset };
    const page = await changeQueries['changes.list'](filter, context);
    ({ total, progress } = page);
    for (const change of page.changes) add(change, Date.parse(change.committedAt));
  }
  for (const { judgedAt, ...ref } of changesJudgedIn(context.control, fromMs, toMs + 1)) {
    const change = counted.has(keyOf(ref)) ? null : await changeQueries['changes.get'](ref, context);
    if (change !== null) add(change, judgedAt);
  }

  const cut = cutShort(progress, toIso(fromMs));
  const doubts = listDoubts(progress);
  if (cut.length > 0)
    doubts.push(`The earliest changes of ${nameSome(cut.map(({ repo }) => repo))} are not listed.`);
  const { summary, doubt } = describeTally(tally, doubts);
  return [...entries, entryAt(toMs, 'changes.summary', `In all: ${summary}`, { detail: doubt })];
}

/** What a repository wrote goes in `detail`, which every format sets apart as text. */
function entriesOf(change: Change, atMs: number): HandoverEntry[] {
  const { repo, state, subject, authors, kind, introduced, fixed, counts, why } = change;
  const about = { repo, by: authors[0]?.name };
  const commit = `${shortCommit(change.commit)} of ${repo}`;
  if (state === 'withdrawn' || state === 'unreadable')
    return [entryAt(atMs, `change.${state}`, `${commit} is ${state}`, { ...about, detail: why })];

  const whose = kind === 'person' ? '' : `, by ${kind === 'agent' ? 'an agent' : 'a bot'}`;
  const told = (verb: 'introduced' | 'fixed', findings: Finding[]): HandoverEntry[] => {
    const listed = findings.map(({ rule, path, line, message, accepted }) => {
      const text = `${RULE_TITLES[rule]} ${verb} in ${commit}${whose}${accepted && verb === 'introduced' ? ', and accepted' : ''}`;
      return entryAt(atMs, `finding.${verb}`, text, {
        ...about,
        detail: `${path}:${line}: ${message} (in "${subject}")`,
      });
    });
    const rest = counts[verb] - findings.length;
    const more = `${plural(rest, 'more finding')} ${verb} in ${commit}`;
    return rest > 0 ? [...listed, entryAt(atMs, `finding.${verb}`, more, about)] : listed;
  };
  return [...told('introduced', introduced), ...told('fixed', fixed)];
}
