import type { Cell, Chain, Ledger, Member, Notice } from '../../shared/contract/ledger.ts';
import { toIso } from '../../shared/time.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import type { CellRef } from './cells.ts';
import { freshnessOf } from './freshness.ts';
import type { Standing } from './standing.ts';

/** One member's part of the ledger. */
export interface MemberLedger {
  member: Member;
  cells: Cell[];
}

export function splitByMember(ledger: Pick<Ledger, 'members' | 'cells'> | null): Map<string, MemberLedger> {
  const cells = Map.groupBy(ledger?.cells ?? [], (cell) => cell.repo);
  return new Map(
    ledger?.members.map((member) => [member.name, { member, cells: cells.get(member.name) ?? [] }]),
  );
}

export interface MemberContext {
  nowMs: number;
  /** The same part a moment ago: a cell that was not current then has been stale since, unless it was folded. */
  before: MemberLedger | undefined;
  activityOf(key: string): Cell['activity'];
}

export function memberLedgerOf(
  standing: Standing,
  member: WorkspaceMember,
  context: MemberContext,
): MemberLedger {
  const { mirror, checkedAtMs, fetchTrouble, republishTrouble } = standing.statusOf(member.name);
  const published = standing.publicationOf(member.name);
  const trouble = fetchTrouble ?? republishTrouble;
  return {
    member: {
      name: member.name,
      head: mirror?.head ?? null,
      checkedAt: toIso(checkedAtMs),
      error: trouble?.message ?? null,
      remedy: trouble?.remedy ?? null,
      errorSince: toIso(trouble?.sinceMs ?? null),
      source: member.shown.path ?? member.shown.git ?? '',
      branch: mirror?.branch ?? member.branch,
      publishedHead: published?.head ?? null,
      partialHistory: published?.partialHistory ?? false,
      activity: standing.activityOf(member.name),
      behindSince: toIso(standing.behindSinceOf(member.name)),
    },
    cells: freshnessOf(standing, member).map(({ cell, state, generation, reason }) => {
      const stamp = standing.stampOf(cell);
      const before = context.before?.cells.find(({ name }) => name === cell.fold.name);
      return {
        repo: cell.repo,
        kind: cell.kind,
        name: cell.fold.name,
        key: cell.key,
        state,
        activity: context.activityOf(cell.key),
        generation,
        foldedGeneration: stamp?.generation ?? null,
        foldedAt: toIso(stamp?.foldedAtMs ?? null),
        rows: stamp?.rows ?? null,
        durationMs: stamp?.durationMs ?? null,
        staleSince: state === 'current' ? null : toIso(staleSinceOf(standing, cell, before, context.nowMs)),
        reason,
      };
    }),
  };
}

/** Under steady pushes a cell is never seen current, so each fold moves this on to the oldest push that it lacks. */
function staleSinceOf(standing: Standing, cell: CellRef, before: Cell | undefined, nowMs: number): number {
  const noticedMs = before?.staleSince ? Date.parse(before.staleSince) : nowMs;
  const sinceMs = Math.max(noticedMs, standing.freshAtOf(cell) ?? noticedMs);
  return Math.min(sinceMs, standing.unfoldedSinceOf(cell) ?? nowMs, nowMs);
}

export function ledgerOf(
  standing: Standing,
  parts: readonly MemberLedger[],
  rest: { takenAtMs: number; chain: Chain; notices: readonly Notice[] },
): Ledger {
  const cells = parts.flatMap((part) => part.cells);
  const lenses = standing.folds.filter((fold) => fold.kind === 'lens');
  const behind = new Set(cells.filter((cell) => cell.state !== 'current').map((cell) => cell.name));
  // With no member, no lens has anything to be current for.
  const current = parts.length === 0 ? 0 : lenses.filter((lens) => !behind.has(lens.name)).length;
  return {
    format: 1,
    workspace: standing.workspace.name,
    takenAt: toIso(rest.takenAtMs),
    lenses: { current, total: lenses.length },
    chain: rest.chain,
    notices: [
      ...rest.notices,
      ...standing.workspace.warnings.map((text) => ({ level: 'warning' as const, text })),
    ],
    members: parts.map((part) => part.member),
    cells,
  };
}

/** With no engine, the only thing that can hold the chain is a pause, which waits for the next one. */
export function offlineChain(pause: Chain['hold']): Chain {
  return { state: 'offline', hold: pause, queued: 0, running: null, repopulate: null };
}
