import type { Fold, MemberParams } from '../facts/define-fold.ts';
import type { Workspace } from './workspace.ts';

/** The ledger asks for every cell, so a workspace's members are walked once. */
const known = new WeakMap<Workspace['members'], Map<string, string[]>>();

/** Empty for a workspace that sets none of them. */
function memberParamsOf(
  { members }: Pick<Workspace, 'members'>,
  repo: string,
  { across }: Pick<Fold, 'across'>,
): MemberParams {
  const byName =
    known.get(members) ??
    new Map(
      members
        .flatMap(({ name, fixtures }) => (fixtures?.length ? [[name, fixtures] as const] : []))
        .sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  known.set(members, byName);
  if (across.length > 0) return byName.size > 0 ? { fixturesByMember: [...byName] } : {};
  return byName.has(repo) ? { fixtures: byName.get(repo) } : {};
}

/** All that a member's cell is folded with. */
export function paramsOf(workspace: Workspace, repo: string, fold: Fold): Record<string, unknown> {
  return { ...workspace.lenses[fold.name]?.params, ...memberParamsOf(workspace, repo, fold) };
}
