import type { Cell, Chain, Hold, Ledger, Member } from './contract/ledger.ts';
import type { Pause } from './contract/pause.ts';
import { pausesOf } from './pauses.ts';
import { formatDuration, SECOND_MS } from './time.ts';

export function formatCount(count: number): string {
  // Loading the locale takes a command 20 ms, and most counts have no need of it.
  return Number.isInteger(count) && Math.abs(count) < 1000 ? String(count) : count.toLocaleString('en');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** The first few of `total`, and how many more there are. */
export function listSome(
  names: readonly string[],
  { most = 5, separator = ', ', total = names.length } = {},
): string {
  const named = names.slice(0, most).join(separator);
  return total > most ? `${named} and ${formatCount(total - most)} more` : named;
}

/** For a list that a limit has cut. Null if it is whole. */
export function describeCut(shown: number, total: number, noun: string): string | null {
  return shown < total ? `The first ${formatCount(shown)} of ${plural(total, noun)}.` : null;
}

/** Rounded down, so that "100%" means all. */
export function formatShare(part: number, whole: number): string {
  return `${Math.floor((1000 * part) / whole) / 10}%`;
}

export function shortCommit(id: string): string {
  return id.slice(0, 8);
}

/** A length of time that is counted on a screen, where milliseconds would only flicker. */
export function formatAge(ms: number): string {
  return ms < SECOND_MS ? '0 s' : formatDuration(ms);
}

export function failingMembers({ members }: Pick<Ledger, 'members'>): Member[] {
  return members.filter(({ error }) => error !== null);
}

export function failedCells({ cells }: Ledger): Cell[] {
  return cells.filter(({ state }) => state === 'failed');
}

export function hasFailure(ledger: Ledger): boolean {
  return failingMembers(ledger).length > 0 || failedCells(ledger).length > 0;
}

/** A member is current if all its cells are, and no error makes that old news. */
export function countMembers({ members, cells }: Ledger): { current: number; total: number } {
  const behind = new Set(cells.flatMap(({ repo, state }) => (state === 'current' ? [] : repo)));
  const current = members.filter(({ name, error }) => error === null && !behind.has(name));
  return { current: current.length, total: members.length };
}

/** There are members, and each is current. */
export function isHealthy(ledger: Ledger): boolean {
  const { current, total } = countMembers(ledger);
  return total > 0 && current === total;
}

export function oldestStaleSince({ cells }: Ledger): string | null {
  let oldest: string | null = null;
  for (const { staleSince } of cells)
    if (staleSince !== null && (oldest === null || staleSince < oldest)) oldest = staleSince;
  return oldest;
}

export function describeLenses({ lenses }: Ledger): string {
  return `${lenses.current} of ${lenses.total} lenses current`;
}

export function describeMembers(ledger: Ledger): string {
  const { current, total } = countMembers(ledger);
  return `${formatCount(current)} of ${plural(total, 'member')} current`;
}

/** "0 of 13 lenses current, 8 of 9 members current". One push takes the first count to 0, so it never stands alone. */
export function describeCounts(ledger: Ledger): string {
  if (ledger.members.length === 0) return 'State unknown: no members yet';
  return `${describeLenses(ledger)}, ${describeMembers(ledger)}`;
}

/** ", oldest stale 42 s", or nothing. */
export function describeOldest(ledger: Ledger, nowMs: number): string {
  const oldest = oldestStaleSince(ledger);
  return oldest === null ? '' : `, oldest stale ${formatAge(nowMs - Date.parse(oldest))}`;
}

function nameOrCount(members: Member[]): string {
  return members.length === 1 && members[0] ? members[0].name : plural(members.length, 'member');
}

/** Of members with an error: "engine cannot be fetched", "2 members cannot be republished". */
export function describeFailing(members: Member[]): string {
  const fetched = members.filter(({ head, publishedHead }) => head !== null && head !== publishedHead).length;
  const step =
    fetched === 0 ? 'fetched' : fetched === members.length ? 'republished' : 'fetched or republished';
  return `${nameOrCount(members)} cannot be ${step}`;
}

function describePause({ by, since, until, kept, reason }: Pause, nowMs: number): string {
  const ago = `by ${by} ${formatAge(nowMs - Date.parse(since))} ago`;
  const left = until === null ? '' : `, ${formatAge(Date.parse(until) - nowMs)} left`;
  return `${ago}${left}${kept ? `, kept on by ${kept.by}` : ''}${reason === '' ? '' : `: ${reason}`}`;
}

export function describeHold(hold: Hold, nowMs: number): string {
  const held = formatAge(nowMs - Date.parse(hold.since));
  switch (hold.state) {
    case 'yielding': {
      const republish = hold.jobId === null ? 'a republish' : `republish #${hold.jobId}`;
      const left = formatAge(Date.parse(hold.until) - nowMs);
      return `Yielding to ${republish}, ${left} of ${formatDuration(hold.maxDeferMs)} left`;
    }
    case 'exclusive':
      return `Held by \`${hold.command}\` (${hold.by}) for ${held}`;
    case 'paused':
      return `Paused ${pausesOf(hold)
        .map((pause) => describePause(pause, nowMs))
        .join('; and ')}`;
  }
}

/** One sentence on what the chain is doing. */
export function describeChain(chain: Chain, nowMs: number): string {
  if (chain.hold !== null) return describeHold(chain.hold, nowMs);
  if (chain.state === 'offline') return 'No engine is running';
  if (chain.running === null)
    return chain.queued === 0 ? 'Idle, nothing queued' : `${plural(chain.queued, 'job')} waiting`;
  const [, , repo, name] = chain.running.key.split(':');
  return `Folding ${name} of ${repo}, ${formatCount(chain.queued)} queued`;
}

/** The same, but that an idle chain tells of the republish or fetch that will give it work. */
export function describeWork({ chain, members }: Ledger, nowMs: number): string {
  const { republishing, fetching } = Object.groupBy(members, ({ activity }) => activity);
  if (chain.state === 'idle' && republishing) return `Republishing ${nameOrCount(republishing)}`;
  if (chain.state === 'idle' && fetching) return `Fetching ${nameOrCount(fetching)}`;
  return describeChain(chain, nowMs);
}
