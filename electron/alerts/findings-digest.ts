import { listDoubts } from '../../shared/describe-changes.ts';
import { formatUtc } from '../../shared/snapshot-report.ts';
import { toIso } from '../../shared/time.ts';
import { countChange, describeTally, emptyTally, type Tally } from '../past/change-tally.ts';
import { changesJudgedIn } from '../past/judged-commits.ts';
import type { AlertBook, Words } from './alert-book.ts';
import { type AlertHost, ask } from './alert-host.ts';
import { findingDetails, findingLines, inOneLine, type ToldFinding } from './finding-words.ts';

const DOUBTS_LIMIT = 200;

export interface DigestRun {
  schedule: string;
  /** Where the period begins if this is the schedule's first digest. */
  firstFromMs: number;
  signal: AbortSignal;
}

interface Digest {
  tally: Tally;
  /** Introduced in the period, and neither accepted nor fixed in it. By id, oldest first. */
  left: Map<string, ToldFinding>;
  unlisted: number;
  /** Why more may have been pushed than it tells of. */
  doubts: string[];
}

/**
 * Sums up the changes that were pushed since this schedule's last digest.
 * The period's end commits with the alert, so a job that is run again tells of nothing twice. Answers with the outcome.
 */
export async function sendDigest(
  host: AlertHost,
  book: AlertBook,
  { schedule, firstFromMs, signal }: DigestRun,
): Promise<string> {
  const { clock, control } = host;
  const fromMs =
    control
      .prepare<[string], number>('SELECT covered_until FROM findings_digests WHERE schedule = ?')
      .pluck()
      .get(schedule) ?? firstFromMs;
  const toMs = clock.now();
  const digest = await readDigest(host, fromMs, toMs, signal);
  signal.throwIfAborted();

  return control.transaction(() => {
    control.prepare('REPLACE INTO findings_digests VALUES (?, ?)').run(schedule, toMs);
    const { tally, doubts } = digest;
    if (tally.changes + tally.withdrawn + doubts.length === 0)
      return 'Nothing was pushed, so nothing was sent';
    const place = { pane: 'changes', since: toIso(fromMs), until: toIso(toMs) } as const;
    const words = wordsOf(digest, place.since, place.until);
    const about = {
      rule: 'findings_digest',
      subject: 'findings_digest',
      repo: null,
      place,
      since: fromMs,
    } as const;
    const id = book.tell('findings.digest', { ...about, ...words }, (channel) =>
      channel.findings_digest === schedule ? words : null,
    );
    return `Raised as alert #${id}`;
  })();
}

function readDigest(host: AlertHost, fromMs: number, toMs: number, signal: AbortSignal): Promise<Digest> {
  return ask(host, 'alerts', async (engine) => {
    const doubts = listDoubts((await engine.request('changes.list', { limit: 1 })).progress);
    const digest: Digest = { tally: emptyTally(), left: new Map(), unlisted: 0, doubts };
    for (const { repo, commit } of changesJudgedIn(host.control, fromMs, toMs)) {
      signal.throwIfAborted();
      const change = await engine.request('changes.get', { repo, commit });
      countChange(digest.tally, change);
      if (change?.state !== 'done') continue;
      digest.unlisted += change.counts.introduced - change.introduced.length;
      for (const { id } of change.fixed) digest.left.delete(id);
      for (const finding of change.introduced) if (!finding.accepted) digest.left.set(finding.id, finding);
    }
    return digest;
  });
}

function wordsOf({ tally, left, unlisted, doubts }: Digest, since: string, until: string): Words {
  const findings = [...left.values()].reverse().sort((a, b) => Number(b.gates) - Number(a.gates));
  const { summary, doubt: whole } = describeTally(tally, doubts);
  const doubt = whole && inOneLine(whole, DOUBTS_LIMIT);
  return {
    title: `Digest: ${summary}`,
    why: [
      `Pushed from ${formatUtc(since)} to ${formatUtc(until)}.`,
      ...(doubt === null ? [] : [doubt]),
      ...(findings.length === 0 ? [] : ['Neither fixed nor accepted:']),
      ...findingLines(findings, unlisted, { withRepo: true }),
    ].join('\n'),
    remedy: `Read them in Changes, or run: nornir-console changes --since ${since}`,
    details: { digest: { since, until, ...tally, doubt }, ...findingDetails(findings, unlisted) },
  };
}
