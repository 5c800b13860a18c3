import { z } from 'zod';
import { time } from './contract/define.ts';
import type { Cell, Ledger } from './contract/ledger.ts';
import { listSome } from './describe.ts';

export const notCurrent = z.object({
  repo: z.string(),
  /** `unknown`: its rows are those of the last fetch, and it has an error since. */
  state: z.enum(['stale', 'missing', 'failed', 'unknown']),
  since: time.nullable(),
  reason: z.string().nullable(),
});
export type NotCurrent = z.infer<typeof notCurrent>;

/** The members of which one of these cells is not known to be current, each by the first such cell. */
export function listNotCurrent(cells: readonly Cell[], { members }: Pick<Ledger, 'members'>): NotCurrent[] {
  return [...Map.groupBy(cells, ({ repo }) => repo)].flatMap(([repo, own]): NotCurrent[] => {
    for (const { state, staleSince, reason } of own)
      if (state !== 'current') return [{ repo, state, since: staleSince, reason }];
    const failing = members.find(({ name, error }) => name === repo && error !== null);
    return failing ? [{ repo, state: 'unknown', since: failing.errorSince, reason: failing.error }] : [];
  });
}

/** Impact reads what these two feeds read, of every member: any may have come to require another. */
export function listNotCurrentForImpact(ledger: Pick<Ledger, 'members' | 'cells'>): NotCurrent[] {
  return listNotCurrent(
    ledger.cells.filter(({ name }) => name === 'call_graph' || name === 'import_graph'),
    ledger,
  );
}

export function describeNotCurrent(members: readonly NotCurrent[]): string {
  return `Not current: ${listSome(members.map(({ repo, state }) => `${repo} (${state})`))}.`;
}
