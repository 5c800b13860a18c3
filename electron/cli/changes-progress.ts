import type { Connection, Params } from '../../shared/contract.ts';
import type { Progress } from '../../shared/contract/findings.ts';
import { listSome, plural } from '../../shared/describe.ts';
import { showProgress } from './progress.ts';
import { warn } from './terminal.ts';

const MEMBERS_NAMED = 10;

/** Null if all is known. */
export function describeUnknown(progress: readonly Progress[]): string | null {
  const behind = progress.filter(({ isCurrent }) => !isCurrent);
  if (behind.length === 0) return null;
  const names = listSome(
    behind.map(({ repo }) => repo),
    { most: MEMBERS_NAMED },
  );
  const troubled = behind.find(({ problem }) => problem !== null);
  const why = troubled
    ? ` ${troubled.repo}: ${troubled.problem}`
    : behind.some(({ waitsForSkew }) => waitsForSkew)
      ? ' The lens version_skew is not current. Run `nornir-console sync` first.'
      : behind.some(({ commit, waiting }) => commit === null && waiting === 0)
        ? ' Run `nornir-console sync` first.'
        : '';
  return `Not known yet for the latest head of ${names}.${why}`;
}

/** Waits until the changes are worked out, and shows how many are left. */
export async function workOutChanges(engine: Connection, params: Params<'changes.workOut'>): Promise<void> {
  let line = '';
  const unsubscribe = engine.subscribe(({ name }) => {
    if (name !== 'changes.changed') return;
    engine.request('changes.list', { repo: params.repo, limit: 1 }).then(
      ({ progress }) => {
        const waiting = progress.reduce((sum, member) => sum + member.waiting, 0);
        line = waiting > 0 ? `${plural(waiting, 'change')} to work out` : '';
      },
      () => undefined, // The request below tells what is wrong.
    );
  });
  const { heldBy } = await showProgress(
    () => line,
    () => engine.request('changes.workOut', params),
  ).finally(unsubscribe);
  if (heldBy !== null) warn(`Some changes cannot be worked out now. ${heldBy}`);
}
