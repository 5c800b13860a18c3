import { BellRing } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Alert, isOnFindings } from '../../shared/contract/alerts.ts';
import { formatDuration } from '../../shared/time.ts';
import { navigate, useWorkspace } from '../store/index.ts';
import { Button, EmptyState, Explained, Scroll, Section, Since, Time } from '../ui/index.ts';
import { AlertActions, AlertIcon, AlertMarks, PlaceLink } from './alert-parts.tsx';
import styles from './alerts.module.css';
import { HISTORY_SHOWN, needsAttention, toneOf } from './use-alerts.ts';

interface AlertListProps {
  firing: Alert[];
  latest: Alert[];
  /** Those with a dead delivery, however old. */
  dead: Alert[];
  selectedId: number | undefined;
}

function urgencyOf(alert: Alert): number {
  return Number(needsAttention(alert)) * 2 + Number(alert.severity === 'failure');
}

export function AlertList({ firing, latest, dead, selectedId }: AlertListProps): ReactNode {
  const undelivered = dead.filter((alert) => alert.state === 'resolved');
  const past = latest.filter(
    (alert) => alert.state === 'resolved' && !dead.some(({ id }) => id === alert.id),
  );
  const rows = (title: string, alerts: Alert[]): ReactNode =>
    alerts.length > 0 && (
      <Section title={title}>
        <ul className={styles.rows}>
          {alerts.map((alert) => (
            <PastRow key={alert.id} alert={alert} selected={alert.id === selectedId} />
          ))}
        </ul>
      </Section>
    );
  return (
    <Scroll label="Alerts">
      {firing.length === 0 ? (
        <div className={styles.quiet}>
          <AllQuiet />
        </div>
      ) : (
        <Section title="Firing">
          <ul className={styles.cards}>
            {firing
              .toSorted((a, b) => urgencyOf(b) - urgencyOf(a))
              .map((alert) => (
                <FiringCard key={alert.id} alert={alert} selected={alert.id === selectedId} />
              ))}
          </ul>
        </Section>
      )}
      {rows(
        undelivered.some(isOnFindings) ? 'With dead deliveries' : 'Resolved, with dead deliveries',
        undelivered,
      )}
      {rows(
        'Resolved',
        past.filter((alert) => !isOnFindings(alert)),
      )}
      {rows('Findings', past.filter(isOnFindings))}
      {latest.length >= HISTORY_SHOWN && (
        <p className="muted">
          Older alerts are listed by <code>nornir-console alerts --limit 10000</code>.
        </p>
      )}
    </Scroll>
  );
}

function AllQuiet(): ReactNode {
  const workspace = useWorkspace();
  const lag = workspace === undefined ? 'the target lag' : formatDuration(workspace.targetLagMs);
  return (
    <EmptyState icon={BellRing} tone="good" title="No alert is firing">
      <Explained>{`One fires when a fold fails, when a member keeps failing to fetch, or when a member stays stale or the chain stays held for more than ${lag}.`}</Explained>
    </EmptyState>
  );
}

function FiringCard({ alert, selected }: { alert: Alert; selected: boolean }): ReactNode {
  return (
    <li
      className={styles.card}
      data-tone={needsAttention(alert) ? toneOf(alert) : 'neutral'}
      aria-current={selected}
    >
      <div className={styles.heading}>
        <AlertIcon alert={alert} />
        <h3>{alert.title}</h3>
        <span className={styles.when}>
          since <Time at={alert.since} /> · <Since at={alert.since} />
        </span>
      </div>
      <dl className={styles.explanation}>
        <dt>Why</dt>
        <dd>{alert.why}</dd>
        <dt>What to do</dt>
        <dd>{alert.remedy}</dd>
      </dl>
      <div className={styles.actions}>
        <AlertActions alert={alert} />
        <Button small variant="ghost" onClick={() => navigate({ pane: 'alerts', id: alert.id })}>
          Deliveries
        </Button>
        <AlertMarks alert={alert} />
        <span className={styles.place}>
          <PlaceLink place={alert.place} />
        </span>
      </div>
    </li>
  );
}

function PastRow({ alert, selected }: { alert: Alert; selected: boolean }): ReactNode {
  const endedAt = alert.resolvedAt ?? alert.firedAt;
  return (
    <li>
      <button
        type="button"
        className={styles.row}
        aria-current={selected}
        onClick={() => navigate({ pane: 'alerts', id: alert.id })}
      >
        <AlertIcon alert={alert} />
        <span className="truncate">{alert.title}</span>
        <AlertMarks alert={alert} />
        <span className={styles.when}>
          {alert.severity !== 'info' &&
            `lasted ${formatDuration(Date.parse(endedAt) - Date.parse(alert.since))} · `}
          <Time at={endedAt} />
        </span>
      </button>
    </li>
  );
}
