import type { Job, JobKind } from '../../shared/contract/jobs.ts';
import { formatDuration } from '../../shared/time.ts';

export const KIND_NAMES: Record<JobKind, string> = {
  lens: 'lens',
  feed: 'feed',
  workspace_fetch: 'fetch',
  workspace_republish: 'republish',
  repopulate: 'repopulate',
  exclusive: 'exclusive',
};

/** The feed or lens that a job folds, if it folds one. */
export function foldOf({ kind, key }: Job): string | undefined {
  return kind === 'lens' || kind === 'feed' ? key.split(':')[3] : undefined;
}

export function causeOf({ cause, operator }: Job): string {
  if (operator === null) return cause;
  return cause === 'operator' ? operator : `${cause} by ${operator}`;
}

export function between(from: string | null, to: string | null): string | null {
  return from === null || to === null ? null : formatDuration(Date.parse(to) - Date.parse(from));
}
