import type { Handlers } from '../../shared/contract/define.ts';
import type { Finding, OpenFinding, findingQueries as shapes } from '../../shared/contract/findings.ts';
import { toIso } from '../../shared/time.ts';
import { withAcceptance } from '../changes/acceptances.ts';
import { matchGlobs } from '../facts/match-globs.ts';
import { firstIdOf, toFinding } from '../findings/finding-id.ts';
import { skewSpots } from '../findings/rules/version-skew.ts';
import { versionSkew } from '../lenses/version-skew.ts';
import { statement } from '../sqlite/statement.ts';
import { readDerivedRows } from '../warehouse/derived-rows.ts';
import { readGrowth } from './binaries-growth.ts';
import { readOpenProgress } from './findings-progress.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

interface Introduction {
  commit: string;
  committedAtMs: number;
  subject: string;
  finding: string;
}

/** The last change that introduced it, unless a later one fixed it. */
function readIntroduction({ warehouse }: QueryContext, { repo, id }: Finding): Introduction | undefined {
  const last = statement<Introduction & { isFixed: number }>(
    warehouse,
    `SELECT changes.id AS "commit", committed_at AS committedAtMs, subject, finding, is_fixed AS isFixed
     FROM change_findings INDEXED BY change_findings_by_id CROSS JOIN changes ON changes.repo = change_findings.repo AND changes.id = change
     WHERE change_findings.id = ? AND changes.repo = ? AND withdrawn IS NULL ORDER BY position DESC, is_fixed LIMIT 1`,
  ).get(id, repo);
  return last?.isFixed ? undefined : last;
}

/** Of its places, the one in the file where it was introduced leads. */
function leadWith(finding: Finding, path: string): Finding {
  const places = [{ path: finding.path, line: finding.line }, ...finding.related];
  const first = places.find((place) => place.path === path);
  return first ? { ...finding, ...first, related: places.filter((place) => place !== first) } : finding;
}

export function readOpenFindings(context: QueryContext, repo: string): OpenFinding[] {
  const { warehouse, control, workspace, nowMs } = context;
  const stored = statement<string>(warehouse, 'SELECT finding FROM open_findings WHERE repo = ?')
    .pluck()
    .all(repo)
    .map((json) => JSON.parse(json) as Finding);
  const skew = (
    workspace.skewParams ? skewSpots(readDerivedRows(warehouse, versionSkew, repo) as never) : []
  ).map((spot) => toFinding(repo, 'version_skew', firstIdOf(repo, 'version_skew', spot.key), spot));
  const grown = readGrowth(context)
    .growth.filter(({ build, fixedIn }) => build.repo === repo && fixedIn === null)
    .map(({ finding, build: { commit, committedAt, subject } }) => ({
      ...finding,
      introducedIn: { commit, committedAt, subject },
    }));
  const inSource = [...stored, ...skew].map((finding) => {
    const introduction = readIntroduction(context, finding);
    if (!introduction) return withAcceptance(control, { ...finding, introducedIn: null }, nowMs);
    const { commit, committedAtMs, subject } = introduction;
    const { path, acceptance } = JSON.parse(introduction.finding) as Finding;
    // A comment can be taken away later, and a trailer cannot.
    const allowed = acceptance?.via === 'trailer' || skew.includes(finding) ? acceptance : null;
    const open = {
      ...leadWith(finding, path),
      ...(allowed && { accepted: true, acceptance: allowed }),
      introducedIn: { commit, committedAt: toIso(committedAtMs), subject },
    };
    return withAcceptance(control, open, nowMs);
  });
  return [...inSource, ...grown];
}

function byUrgency(a: OpenFinding, b: OpenFinding): number {
  const compare = (x = '', y = ''): number => Number(x > y) - Number(x < y);
  return (
    Number(a.accepted) - Number(b.accepted) ||
    Number(b.gates) - Number(a.gates) ||
    compare(b.introducedIn?.committedAt, a.introducedIn?.committedAt) ||
    compare(a.repo, b.repo) ||
    compare(a.path, b.path) ||
    a.line - b.line
  );
}

export const findingQueries: Handlers<typeof shapes, QueryContext> = {
  'findings.list': ({ repo, rule, path, id, limit, offset }, context) =>
    context.warehouse.transaction(() => {
      const matches = path === undefined ? null : matchGlobs([path]);
      const findings = selectMembers(repo, context)
        .flatMap((member) => readOpenFindings(context, member))
        .filter((finding) => finding.rule === (rule ?? finding.rule) && finding.id === (id ?? finding.id))
        .filter((finding) => !matches || [finding, ...finding.related].some((place) => matches(place.path)))
        .sort(byUrgency);
      return {
        findings: findings.slice(offset, offset + limit),
        total: findings.length,
        progress: readOpenProgress(context, repo, rule),
      };
    })(),
  'findings.get': ({ id }, context) => {
    const { warehouse, control, workspace, nowMs } = context;
    const listed = statement<string>(
      warehouse,
      'SELECT finding FROM change_findings WHERE id = ? ORDER BY is_fixed',
    )
      .pluck()
      .get(id);
    const grown = readGrowth(context).growth.find(({ finding }) => finding.id === id);
    const past =
      listed === undefined
        ? (grown?.finding ?? null)
        : withAcceptance(control, JSON.parse(listed) as Finding, nowMs);
    const open = (past ? [past.repo] : workspace.members)
      .values()
      .flatMap((repo) => readOpenFindings(context, repo));
    return open.find((finding) => finding.id === id) ?? past;
  },
};
