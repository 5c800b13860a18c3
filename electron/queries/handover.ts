import type { Handlers } from '../../shared/contract/define.ts';
import type { HandoverEntry, handoverRequests } from '../../shared/contract/handover.ts';
import type { Hold } from '../../shared/contract/ledger.ts';
import { SCHEDULE_OPERATOR } from '../../shared/contract/pause.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { shortenHandover } from '../../shared/handover.ts';
import { pausesOf } from '../../shared/pauses.ts';
import { formatUtc } from '../../shared/snapshot-report.ts';
import { formatDuration } from '../../shared/time.ts';
import type { Resumed } from '../jera/gates.ts';
import type { Database } from '../sqlite/database.ts';
import { readChangeEntries } from './handover-changes.ts';
import { entryAt, type Period } from './handover-entry.ts';
import { readLedgerEntries } from './handover-ledgers.ts';
import type { QueryContext } from './query-context.ts';

const MOST_ENTRIES = 5000;
const OVERLAPS = 'started_at <= :toMs AND (ended_at IS NULL OR ended_at >= :fromMs)';

// Each reader gives the whole story of what overlaps the period. What lies after its end is dropped in one place.

interface AlertRow {
  id: number;
  repo: string | null;
  title: string;
  why: string;
  firedAt: number;
  acknowledgedAt: number | null;
  by: string | null;
  resolvedAt: number | null;
}

function readAlerts(control: Database, period: Period): HandoverEntry[] {
  const alerts = control
    .prepare<Period, AlertRow>(
      `SELECT id, repo, title, why, fired_at AS firedAt, acknowledged_at AS acknowledgedAt, acknowledged_by AS "by",
         resolved_at AS resolvedAt
       FROM alerts WHERE severity <> 'info' AND fired_at <= :toMs AND (resolved_at IS NULL OR resolved_at >= :fromMs)
       ORDER BY id`,
    )
    .all(period);
  return alerts.flatMap(({ id, repo, title, why, firedAt, acknowledgedAt, by, resolvedAt }) => {
    const entries = [entryAt(firedAt, 'alert.fired', `Alert #${id} fired: ${title}`, { repo, detail: why })];
    if (acknowledgedAt !== null)
      entries.push(
        entryAt(acknowledgedAt, 'alert.acknowledged', `${by} acknowledged alert #${id}`, { repo, by }),
      );
    if (resolvedAt !== null)
      entries.push(entryAt(resolvedAt, 'alert.resolved', `Alert #${id} resolved: ${title}`, { repo }));
    return entries;
  });
}

/** A pause shows in one row of `holds` for each change to the pauses beside it, so entries can repeat. */
function readHolds(control: Database, period: Period): HandoverEntry[] {
  const rows = control
    .prepare<Period, { json: string; startMs: number; endMs: number | null }>(
      `SELECT hold AS json, started_at AS startMs, ended_at AS endMs FROM holds
       WHERE state <> 'yielding' AND ${OVERLAPS} ORDER BY id`,
    )
    .all(period)
    .map(({ json, ...times }) => ({ hold: JSON.parse(json) as Hold & { resumed?: Resumed }, ...times }));
  const pauseStarts = new Set(rows.flatMap(({ hold, startMs }) => (hold.state === 'paused' ? startMs : [])));
  const entries = new Map<string, HandoverEntry>();
  const add = (entry: HandoverEntry, about: unknown = null): void => {
    const key = JSON.stringify([entry.at, entry.kind, entry.by, entry.detail, about]);
    if (!entries.has(key)) entries.set(key, entry);
  };

  for (const { hold, startMs, endMs } of rows) {
    if (hold.state === 'exclusive') {
      const about = { by: hold.by, detail: hold.command };
      add(entryAt(startMs, 'exclusive.began', `${hold.by} took the exclusive gate`, about));
      if (endMs !== null) add(entryAt(endMs, 'exclusive.ended', 'The exclusive gate opened', about));
      continue;
    }
    for (const { since, by, reason: detail, until, kept } of pausesOf(hold)) {
      const end = until === null ? '' : ` until ${formatUtc(until)}`;
      add(entryAt(Date.parse(since), 'pause.began', `${by} paused the chain${end}`, { by, detail }));
      if (kept)
        add(
          entryAt(Date.parse(kept.at), 'pause.kept', `${kept.by} kept the pause of ${by} on, with no end`, {
            by: kept.by,
            detail,
          }),
          by,
        );
    }
    if (endMs === null) continue;
    if (hold.resumed === undefined) {
      // Release 0.2 kept no name.
      if (!pauseStarts.has(endMs))
        add(entryAt(endMs, 'pause.ended', 'The pause ended. Who resumed was not recorded'));
      continue;
    }
    const { by, pauses } = hold.resumed;
    for (const pause of pauses) {
      const text =
        by === SCHEDULE_OPERATOR
          ? `The pause of ${pause.by} ran out`
          : `${by} ended the pause of ${pause.by}`;
      add(entryAt(endMs, 'pause.ended', text, { by, detail: pause.reason }), pause.by);
    }
  }
  return [...entries.values()];
}

function readRepopulates(control: Database, period: Period): HandoverEntry[] {
  type Row = {
    id: number;
    repo: string | null;
    by: string | null;
    status: string;
    detail: string | null;
    startMs: number;
    endMs: number | null;
  };
  return control
    .prepare<Period, Row>(
      `SELECT id, repo, operator AS "by", status, reason AS detail, started_at AS startMs, ended_at AS endMs
       FROM jobs INDEXED BY jobs_by_kind WHERE kind = 'repopulate' AND ${OVERLAPS} ORDER BY id`,
    )
    .all(period)
    .flatMap(({ id, repo, by, status, detail, startMs, endMs }) => {
      const began = entryAt(
        startMs,
        'repopulate.began',
        `${by} started Repopulate #${id} of ${repo ?? 'the workspace'}`,
        { repo, by },
      );
      if (endMs === null) return began;
      const text = `Repopulate #${id} ended as ${status}, after ${formatDuration(endMs - startMs)}`;
      return [began, entryAt(endMs, 'repopulate.ended', text, { repo, detail })];
    });
}

function readWorstLag(control: Database, period: Period, targetMs: number): HandoverEntry {
  const worst = control
    .prepare<Period, { repo: string; startMs: number; lagMs: number; isOpen: number }>(
      `SELECT repo, started_at AS startMs, min(coalesce(ended_at, :toMs), :toMs) - started_at AS lagMs,
         coalesce(ended_at > :toMs, TRUE) AS isOpen
       FROM lag_episodes WHERE ${OVERLAPS} ORDER BY lagMs DESC LIMIT 1`,
    )
    .get(period);
  if (worst === undefined)
    return entryAt(period.toMs, 'lag.worst', 'No push was seen, so there is no lag to report');
  const { repo, startMs, lagMs, isOpen } = worst;
  const waited = `${isOpen ? 'is still waiting after' : 'took'} ${formatDuration(lagMs)}`;
  const verdict = `${lagMs > targetMs ? 'over' : 'within'} the target of ${formatDuration(targetMs)}`;
  return entryAt(startMs, 'lag.worst', `The worst lag: this push to ${repo} ${waited}, ${verdict}`, { repo });
}

export const handoverQueries: Handlers<typeof handoverRequests, QueryContext> = {
  async 'history.handover'({ from, to }, context) {
    const { control, workspace } = context;
    const period = { fromMs: Date.parse(from), toMs: Date.parse(to) };
    if (period.fromMs >= period.toMs)
      throw new ConsoleError(
        'usage',
        `The period would begin at ${from}, which is not before its end at ${to}.`,
      );
    const entries = control
      .transaction(() => [
        ...readLedgerEntries(control, period),
        ...readAlerts(control, period),
        ...readHolds(control, period),
        ...readRepopulates(control, period),
        readWorstLag(control, period, workspace.targetLagMs),
      ])()
      .concat(await readChangeEntries(context, period))
      .filter(({ at }) => Date.parse(at) <= period.toMs)
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    return shortenHandover({ from, to, entries, leftOut: 0 }, MOST_ENTRIES);
  },
};
