import type { ReactNode } from 'react';
import type { Alert } from '../../shared/contract/alerts.ts';
import { navigate } from '../store/index.ts';
import { Badge, Facts, formatTime, Section, SidePanel, Time } from '../ui/index.ts';
import { AlertActions, PlaceLink } from './alert-parts.tsx';
import styles from './alerts.module.css';
import { Deliveries } from './deliveries.tsx';
import { toneOf } from './use-alerts.ts';

export function AlertPanel({ alert }: { alert: Alert }): ReactNode {
  const { acknowledged, silenced, resolvedAt } = alert;
  const isTest = alert.rule === 'test';
  const tone = alert.state === 'firing' || isTest ? toneOf(alert) : 'good';
  return (
    <SidePanel
      title={`Alert #${alert.id}`}
      badge={<Badge tone={tone}>{isTest ? 'test' : alert.state}</Badge>}
      actions={!isTest && <AlertActions key={alert.id} alert={alert} />}
      onClose={() => navigate({ pane: 'alerts' })}
    >
      <div className="stack">
        <h3>{alert.title}</h3>
        <Facts
          facts={{
            Why: <span className={styles.text}>{alert.why}</span>,
            'What to do': alert.state === 'firing' ? alert.remedy : null,
            Where: isTest ? null : <PlaceLink place={alert.place} />,
            Since: isTest ? null : <Time at={alert.since} />,
            Fired: <Time at={alert.firedAt} />,
            Acknowledged: acknowledged && `${formatTime(acknowledged.at)} by ${acknowledged.by}`,
            Silenced: silenced && `until ${formatTime(silenced.until)} by ${silenced.by}`,
            Resolved: isTest || resolvedAt === null ? null : <Time at={resolvedAt} />,
          }}
        />
      </div>
      <Section title="Deliveries">
        <Deliveries alert={alert} />
      </Section>
    </SidePanel>
  );
}
