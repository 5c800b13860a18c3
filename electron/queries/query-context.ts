import { type RuleName, ruleName } from '../../shared/contract/findings.ts';
import type { GrowthBudget } from '../../shared/growth-budget.ts';
import { sourceOf } from '../chain/member-status.ts';
import { settingsOf } from '../changes/terms.ts';
import type { Fixtures } from '../facts/define-fold.ts';
import { versionSkew } from '../lenses/version-skew.ts';
import type { Database } from '../sqlite/database.ts';
import { paramsOf } from '../workspace/member-params.ts';
import { type Workspace, requireMember } from '../workspace/workspace.ts';

/** What a query may read. Both connections are read-only. */
export interface QueryContext {
  warehouse: Database;
  control: Database;
  dataDir: string;
  workspace: {
    name: string;
    members: string[];
    targetLagMs: number;
    fixtures?: ReadonlyMap<string, Fixtures>;
    /** `sourceOf` each member. */
    sources?: ReadonlyMap<string, string>;
    /** `settingsOf` it. Without them, changes are turned off. */
    findingSettings?: string;
    rulesOff?: RuleName[];
    /** What the lens version_skew is folded with. Without them, its rule is turned off. */
    skewParams?: Record<string, unknown>;
    /** Without it, binary_growth is turned off. */
    growthBudget?: GrowthBudget;
  };
  /** By member: why a running engine cannot work out its changes. */
  changeProblems?: ReadonlyMap<string, string>;
  nowMs: number;
}

export function queryWorkspace(workspace: Workspace): QueryContext['workspace'] {
  const { name, members, targetLagMs, findings, changes } = workspace;
  const fixtures = new Map(members.map((member) => [member.name, member.fixtures]));
  return {
    name,
    members: members.map((member) => member.name),
    targetLagMs,
    fixtures,
    sources: new Map(members.map((member) => [member.name, sourceOf(member)])),
    findingSettings: changes.enabled ? settingsOf(workspace) : undefined,
    rulesOff: ruleName.options.filter((rule) => !findings[rule].enabled),
    skewParams: findings.version_skew.enabled ? paramsOf(workspace, '', versionSkew) : undefined,
    growthBudget: findings.binary_growth.enabled ? findings.binary_growth.max_growth : undefined,
  };
}

/** That member, or all. They are named even then, since a removed member's rows may not be deleted yet. */
export function selectMembers(repo: string | undefined, { workspace }: QueryContext): string[] {
  if (repo === undefined) return workspace.members;
  requireMember(workspace, repo);
  return [repo];
}
