import type { AlertFacts } from '../../shared/contract/alerts.ts';
import type { Place } from '../../shared/place.ts';
import { toIso } from '../../shared/time.ts';
import type { Database } from '../sqlite/database.ts';

export interface AlertRow extends Pick<
  AlertFacts,
  'id' | 'rule' | 'severity' | 'repo' | 'title' | 'why' | 'remedy'
> {
  uid: string;
  subject: string;
  place: string;
  since: number;
  firedAt: number;
  resolvedAt: number | null;
  acknowledgedAt: number | null;
  acknowledgedBy: string | null;
  /** Why the commit that it tells of is off its branch. */
  withdrawn: string | null;
}

export function selectAlerts(
  control: Database,
  condition: string,
  ...values: (string | number)[]
): AlertRow[] {
  return control
    .prepare<unknown[], AlertRow>(
      `SELECT id, uid, subject, rule, severity, repo, title, why, remedy, place, since, fired_at AS firedAt,
         resolved_at AS resolvedAt, acknowledged_at AS acknowledgedAt, acknowledged_by AS acknowledgedBy,
         (SELECT why FROM withdrawn_commits WHERE repo = alerts.repo AND commit_id = place ->> 'commit') AS withdrawn
       FROM alerts WHERE ${condition}`,
    )
    .all(...values);
}

export function toFacts(row: AlertRow): AlertFacts {
  const { id, rule, severity, repo, title, why, remedy, withdrawn } = row;
  return {
    id,
    rule,
    severity,
    repo,
    ...(withdrawn === null
      ? { title, why, remedy }
      : { title: `Withdrawn: ${title}`, why: `${withdrawn}\n${why}`, remedy: 'Nothing, for this commit.' }),
    place: JSON.parse(row.place) as Place,
    since: toIso(row.since),
    firedAt: toIso(row.firedAt),
    resolvedAt: toIso(row.resolvedAt),
  };
}

/** The latest silence on a subject, which may have run out. */
export function readSilence(control: Database, subject: string): { until: number; by: string } | undefined {
  return control
    .prepare<[string], { until: number; by: string }>(
      'SELECT until, operator AS by FROM silences WHERE subject = ?',
    )
    .get(subject);
}

/** One bounded batch. An alert stays while it fires or has a delivery to make, and its deliveries go with it. */
export function pruneAlerts(control: Database, beforeMs: number, limit: number): number {
  let pruned = 0;
  for (const statement of [
    `DELETE FROM alerts WHERE id IN (
       SELECT id FROM alerts WHERE resolved_at < :beforeMs AND NOT EXISTS (
         SELECT 1 FROM dispatches WHERE alert_id = alerts.id AND ended_at IS NULL) LIMIT :limit)`,
    // A skipped run is remembered until its time, or it would be planned again.
    `DELETE FROM dispatches WHERE id IN (
       SELECT id FROM dispatches WHERE queue = 'scheduled' AND ended_at < :beforeMs AND due_at < :beforeMs
       LIMIT :limit)`,
    'DELETE FROM silences WHERE subject IN (SELECT subject FROM silences WHERE until < :beforeMs LIMIT :limit)',
  ]) {
    pruned += control.prepare(statement).run({ beforeMs, limit: limit - pruned }).changes;
  }
  return pruned;
}
