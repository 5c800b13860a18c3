import { z } from 'zod';
import { time } from '../../shared/contract/define.ts';
import type { Progress } from '../../shared/contract/findings.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { areChangesCurrent } from '../../shared/describe-changes.ts';
import { type NotCurrent, notCurrent } from '../../shared/not-current.ts';

/** Part of every answer that comes from the workspace. */
export const currency = z.object({
  current: z
    .boolean()
    .describe('False if the answer may lack a push that has been seen. An empty list then proves nothing.'),
  notCurrent: z.array(notCurrent),
  checkedAt: time
    .nullable()
    .describe('When the sources were last asked for pushes: the longest ago. Nothing later is known.'),
  watching: z.boolean().describe('Whether an engine is running. Without one, no push is noticed.'),
});
export type Currency = z.infer<typeof currency>;

/** Of one member, or of all. Read the ledger before the rows, which can then only be newer than it says. */
export function currencyOf(ledger: Ledger, stale: NotCurrent[], member?: string): Currency {
  const times = ledger.members
    .filter(({ name }) => name === (member ?? name))
    .map(({ checkedAt }) => checkedAt);
  return {
    current: stale.length === 0 && times.length > 0,
    notCurrent: stale,
    checkedAt: times.includes(null) ? null : (times.sort()[0] ?? null),
    watching: ledger.chain.state !== 'offline',
  };
}

/** The members whose changes, and so whose findings, are not worked out up to their latest head. */
export function listBehind(progress: readonly Progress[]): NotCurrent[] {
  return progress
    .filter((member) => !areChangesCurrent(member))
    .map(({ repo, commit, problem }) => ({
      repo,
      state: problem !== null ? 'unknown' : commit === null ? 'missing' : 'stale',
      since: null,
      reason:
        problem ??
        'Its changes are not all worked out. A running engine or `nornir-console changes` does that.',
    }));
}
