import type { Cell, Ledger, Member } from './contract/ledger.ts';

export const START_MS = Date.parse('2025-03-14T02:00:00.000Z');
const START = new Date(START_MS).toISOString();

export function sampleMember(name: string, fields: Partial<Member> = {}): Member {
  const head = 'a'.repeat(40);
  return {
    name,
    head,
    checkedAt: START,
    error: null,
    remedy: null,
    errorSince: null,
    source: `../${name}`,
    branch: 'main',
    publishedHead: head,
    partialHistory: false,
    activity: 'idle',
    ...fields,
  };
}

export function sampleCell(repo: string, name: string, fields: Partial<Cell> = {}): Cell {
  const kind = name === 'git_heat' ? 'feed' : 'lens';
  return {
    repo,
    kind,
    name,
    key: `${kind}:nordisk:${repo}:${name}`,
    state: 'current',
    activity: 'idle',
    generation: 'g1',
    foldedGeneration: 'g1',
    foldedAt: START,
    rows: 3,
    durationMs: 9,
    staleSince: null,
    reason: null,
    ...fields,
  };
}

/** A healthy ledger of one feed and two lenses a member. */
export function sampleLedger(repos: string[], fields: Partial<Ledger> = {}): Ledger {
  return {
    format: 1,
    workspace: 'nordisk',
    takenAt: START,
    lenses: { current: 2, total: 2 },
    chain: { state: 'idle', hold: null, queued: 0, running: null, repopulate: null },
    notices: [],
    members: repos.map((repo) => sampleMember(repo)),
    cells: repos.flatMap((repo) => ['git_heat', 'hotspots', 'churn'].map((name) => sampleCell(repo, name))),
    ...fields,
  };
}
