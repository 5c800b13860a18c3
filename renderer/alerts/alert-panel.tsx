import type { ReactNode } from 'react';
import { type Alert, isOnFindings } from '../../shared/contract/alerts.ts';
import { navigate } from '../store/index.ts';
import { Badge, Facts, formatTime, Section, SidePanel, Time } from '../ui/index.ts';
import { AlertActions, PlaceLink } from './alert-parts.tsx';
import styles from './alerts.module.css';
import { Deliveries } from './deliveries.tsx';
import { toneOf } from './use-alerts.ts';

export function AlertPanel({ alert }: { alert: Alert }): ReactNode {
  const { acknowledged, silenced, resolvedAt } = alert;
  const isTest = alert.rule === 'test';
  const isNews = isOnFindings(alert);
  const neverFired = isTest || isNews;
  const tone = alert.state === 'firing' || neverFired ? toneOf(alert) : 'good';
  return (
    <SidePanel
      title={`Alert #${alert.id}`}
      badge={<Badge tone={tone}>{isTest ? 'test' : isNews ? 'findings' : alert.state}</Badge>}
      actions={!isTest && <AlertActions key={alert.id} alert={alert} />}
      onClose={() => navigate({ pane: 'alerts' })}
    >
      <div className="stack">
        <h3>{alert.title}</h3>
        <Facts
          facts={{
            [isNews ? 'What' : 'Why']: <span className={styles.text}>{alert.why}</span>,
            'What to do': alert.state === 'firing' || isNews ? alert.remedy : null,
            Where: isTest ? null : <PlaceLink place={alert.place} />,
            Since: neverFired ? null : <Time at={alert.since} />,
            [isNews ? 'Raised' : 'Fired']: <Time at={alert.firedAt} />,
            Acknowledged: acknowledged && `${formatTime(acknowledged.at)} by ${acknowledged.by}`,
            Silenced: silenced && `until ${formatTime(silenced.until)} by ${silenced.by}`,
            Resolved: neverFired || resolvedAt === null ? null : <Time at={resolvedAt} />,
          }}
        />
      </div>
      <Section title="Deliveries">
        <Deliveries alert={alert} />
      </Section>
    </SidePanel>
  );
}
