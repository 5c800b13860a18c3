import type { Params, Result } from './contract.ts';
import type { Snapshot } from './contract/snapshots.ts';
import { ConsoleError } from './errors.ts';
import { needsNewerEngine } from './older-engine.ts';

type Request = (
  method: 'snapshots.take',
  params: Params<'snapshots.take'>,
) => Promise<Result<'snapshots.take'>>;

/** Release 0.2 ignores `since`, and its snapshot must not pass for a period in which nothing happened. */
export async function takeSnapshot(request: Request, params: Params<'snapshots.take'>): Promise<Snapshot> {
  const snapshot = await request('snapshots.take', params);
  if (params.since === undefined || snapshot.handover !== undefined) return snapshot;
  throw new ConsoleError(
    'failed',
    `${needsNewerEngine('makes no timeline')} It kept the ledger as snapshot #${snapshot.id}.`,
  );
}
