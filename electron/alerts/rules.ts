import type { AlertFacts } from '../../shared/contract/alerts.ts';
import type { Cell, Hold, Ledger, Member } from '../../shared/contract/ledger.ts';
import { failedCells, failingMembers } from '../../shared/describe.ts';
import { formatDuration, MINUTE_MS } from '../../shared/time.ts';

const FAILED_POLLS = 3;
/** After a start or a repair, the engine gets this long to catch up before old news raises an alert. */
const CATCH_UP_MS = MINUTE_MS;

/** Something wrong, which becomes an alert if it lasts until `firesAt`. */
export interface Breach extends Pick<
  AlertFacts,
  'rule' | 'severity' | 'repo' | 'title' | 'why' | 'remedy' | 'place'
> {
  /** The rule and what it is about. A subject has at most one firing alert. */
  subject: string;
  since: number;
  firesAt: number;
}

export interface RuleContext {
  nowMs: number;
  targetLagMs: number;
  pollMs: number;
  startedAt: number;
  /** When a member last came out of a failure, which had an alert of its own. */
  mendedAt: ReadonlyMap<string, number>;
  /** When the subject's alert fired, if it is firing. */
  firedAt(subject: string): number | undefined;
}

/** All that is wrong. A firing alert resolves when its subject is no longer in the answer. */
export function findBreaches(ledger: Ledger, context: RuleContext): Breach[] {
  const unsettled = Map.groupBy(
    ledger.cells.filter((cell) => cell.state !== 'current'),
    (cell) => cell.repo,
  );
  const { hold, queued } = ledger.chain;
  return [
    ...ledger.members.flatMap((member) => {
      const cells = unsettled.get(member.name) ?? [];
      return [
        fetchFailing(member, context),
        ...cells.map((cell) => foldFailed(cell, context)),
        memberStale(member, cells, hold, context),
      ];
    }),
    hold === null ? null : chainHeld(hold, queued, context),
  ].filter((breach) => breach !== null);
}

/** Members whose staleness a failure explains. */
export function reposWithFailure(ledger: Ledger): Set<string> {
  return new Set([
    ...failingMembers(ledger).map((member) => member.name),
    ...failedCells(ledger).map((cell) => cell.repo),
  ]);
}

function fetchFailing(member: Member, { nowMs, pollMs, targetLagMs, startedAt }: RuleContext): Breach | null {
  if (member.error === null) return null;
  const since = member.errorSince === null ? nowMs : Date.parse(member.errorSince);
  const patienceMs = Math.min(FAILED_POLLS * pollMs, targetLagMs);
  return {
    subject: `fetch_failing:${member.name}`,
    rule: 'fetch_failing',
    severity: 'failure',
    repo: member.name,
    title: `${member.name} cannot be fetched or republished`,
    why: member.error,
    remedy: member.remedy ?? 'Check its source in Status, then fetch it again.',
    place: { pane: 'status', repo: member.name },
    since,
    // An error left by an earlier engine may be the only one there was.
    firesAt: Math.max(since + patienceMs, startedAt + Math.min(patienceMs, CATCH_UP_MS)),
  };
}

function foldFailed(cell: Cell, context: RuleContext): Breach | null {
  const subject = `fold_failed:${cell.repo}:${cell.name}`;
  const firedAt = context.firedAt(subject);
  // Retry and Repopulate clear the error before the fold has run again, which mends nothing.
  const isUnproven =
    firedAt !== undefined && (cell.foldedAt === null || Date.parse(cell.foldedAt) <= firedAt);
  if (cell.state !== 'failed' && !isUnproven) return null;
  return {
    subject,
    rule: 'fold_failed',
    severity: 'failure',
    repo: cell.repo,
    title: `${cell.name} of ${cell.repo} failed to fold`,
    why:
      cell.state === 'failed'
        ? (cell.reason ?? 'It gave no error.')
        : 'It has not been folded since it failed.',
    remedy: `Read its error in the Ledger. Once the cause is gone, press Retry or run: nornir-console retry ${cell.key}`,
    place: { pane: 'ledger', repo: cell.repo, name: cell.name },
    since: context.nowMs,
    firesAt: context.nowMs,
  };
}

function memberStale(
  member: Member,
  unsettled: Cell[],
  hold: Hold | null,
  context: RuleContext,
): Breach | null {
  const { nowMs, targetLagMs, startedAt, mendedAt } = context;
  const subject = `member_stale:${member.name}`;
  const isFiring = context.firedAt(subject) !== undefined;
  // One cause, one alert: a failure has its own. But it does not mend a staleness that has already fired.
  const isExplained =
    member.error !== null || unsettled.some((c) => c.kind === 'feed' && c.state === 'failed');
  const behindSinceMs = member.behindSince ? Date.parse(member.behindSince) : null;
  // Rows that wait their turn after a Repopulate or an edit lack no push, and a hold on them has its own alert.
  const isOnItsWay = ({ state, activity }: Cell): boolean => state === 'stale' && activity !== 'idle';
  const sinceOf = (cell: Cell): number => {
    const staleSinceMs = cell.staleSince === null ? nowMs : Date.parse(cell.staleSince);
    return isOnItsWay(cell) ? Math.max(staleSinceMs, behindSinceMs ?? staleSinceMs) : staleSinceMs;
  };
  const canBeLate = (cell: Cell): boolean =>
    cell.state !== 'failed' && (behindSinceMs !== null || !isOnItsWay(cell));
  const [oldest] = unsettled
    .filter((cell) => isFiring || (!isExplained && canBeLate(cell)))
    .sort((a, b) => sinceOf(a) - sinceOf(b));
  if (oldest === undefined) return null;

  const since = sinceOf(oldest);
  const lateAt = since + targetLagMs + 1;
  // Under steady pushes a member is never wholly current, so being back within the target resolves it.
  if (isFiring && lateAt > nowMs && since > startedAt) return null;
  const caughtUpAt = (mendedAt.get(member.name) ?? startedAt) + Math.min(targetLagMs, CATCH_UP_MS);
  const reason = oldest.reason === null ? '' : `: ${oldest.reason}`;
  return {
    subject,
    rule: 'member_stale',
    severity: 'warning',
    repo: member.name,
    title: `${member.name} has been stale for more than ${formatDuration(targetLagMs)}`,
    why: `${oldest.name} has waited longest${reason}${hold === null ? '' : `\n${explainHold(hold).why}`}`,
    remedy:
      hold !== null
        ? explainHold(hold).remedy
        : oldest.activity === 'idle' && member.activity !== 'idle'
          ? `It is still ${member.activity}. See in Jera how long that has run.`
          : 'See in Jera what is ahead of it. If it is not queued, press Retry on the cell, or Repopulate.',
    place: { pane: 'ledger', repo: member.name, name: oldest.name },
    since,
    firesAt: Math.max(lateAt, caughtUpAt),
  };
}

function chainHeld(hold: Hold, queued: number, context: RuleContext): Breach | null {
  const subject = 'chain_held';
  // A restart empties the queue for a moment, and ends no pause.
  if (queued === 0 && context.firedAt(subject) === undefined) return null;
  const since = Date.parse(hold.since);
  return {
    subject,
    rule: 'chain_held',
    severity: 'warning',
    repo: null,
    title: `The chain has been held for more than ${formatDuration(context.targetLagMs)} with work waiting`,
    ...explainHold(hold),
    place: { pane: 'jera' },
    since,
    firesAt: since + context.targetLagMs + 1,
  };
}

/** Unlike `describeHold` it tells no elapsed time, since it is stored and read later. */
function explainHold(hold: Hold): { why: string; remedy: string } {
  switch (hold.state) {
    case 'paused':
      return {
        why: `${hold.by} paused the chain${hold.reason === '' ? '.' : `: ${hold.reason}`}`,
        remedy: `If ${hold.by} no longer needs the pause, press Resume or run: nornir-console resume`,
      };
    case 'exclusive':
      return {
        why: `${hold.by} holds the exclusive gate for: ${hold.command}`,
        remedy: `Wait for that command, or ask ${hold.by} to end it. The gate opens when it ends.`,
      };
    case 'yielding':
      return {
        why: 'The chain is yielding to a republish.',
        remedy: `It goes on by itself within ${formatDuration(hold.maxDeferMs)}. Lower max_defer to make that sooner.`,
      };
  }
}
