import type { Coverage, UnreadFile, coverageRequests } from '../../shared/contract/coverage.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import type { memberRequests } from '../../shared/contract/workspace.ts';
import type { Fold } from '../facts/define-fold.ts';
import { readStamp } from '../folding/stamps.ts';
import { kindOf, readingOf, recount } from '../languages/census.ts';
import { coverageOf, judge } from '../lenses/coverage.ts';
import type { Database } from '../sqlite/database.ts';
import { readPublication } from '../warehouse/publication.ts';
import { readStoredFiles } from '../warehouse/stored-files.ts';
import { requireFold } from './lenses-selection.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

/** Someone can mend the first, and a vendored tree would bury them. */
const STATES: UnreadFile['state'][] = ['read in part', 'not read', 'left out'];

function listUnread(
  fold: Fold | null,
  { repo, limit }: { repo?: string; limit: number },
  context: QueryContext,
): { total: number; files: UnreadFile[] } {
  const { warehouse } = context;
  const unreadOf = (repo: string): UnreadFile[] =>
    readStoredFiles(warehouse, repo).flatMap((file) => {
      const verdict = judge(fold, kindOf(file.path), readingOf(file));
      if (verdict === null || verdict.state === 'read') return [];
      const reason = verdict.state === 'read in part' ? (file.problem as string) : verdict.reason;
      return { repo, path: file.path, state: verdict.state, reason };
    });
  const files = warehouse.transaction(() => selectMembers(repo, context).flatMap(unreadOf))();
  files.sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
  return { total: files.length, files: files.slice(0, limit) };
}

/** Of those members that have been published. Call it within a read transaction. */
export function readCoverage(db: Database, fold: Fold, repos: readonly string[]): Coverage[] {
  return repos.flatMap((repo) => {
    const publication = readPublication(db, repo);
    if (publication === null) return [];
    const census = publication.census ?? recount({}, [], readStoredFiles(db, repo));
    return coverageOf(fold, { ...publication, census }, readStamp(db, repo, fold.name)?.summary ?? null);
  });
}

export const coverageQueries: Handlers<typeof coverageRequests & typeof memberRequests, QueryContext> = {
  'lenses.coverage'({ name, repo }, context) {
    const { warehouse } = context;
    const fold = requireFold(name);
    return warehouse.transaction(() => readCoverage(warehouse, fold, selectMembers(repo, context)))();
  },

  'lenses.unread': ({ name, ...scope }, context) =>
    listUnread(name === undefined ? null : requireFold(name), scope, context),

  'members.skippedFiles'(scope, context) {
    const { total, files } = listUnread(null, scope, context);
    return { total, files: files.map(({ path, reason }) => ({ path, reason })) };
  },
};
