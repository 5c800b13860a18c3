import { Check, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Alert, Delivery } from '../../shared/contract/alerts.ts';
import type { Attempt, DispatchState } from '../../shared/contract/dispatch.ts';
import { deliveryStatus, describeWait, EVENT_NAMES } from '../../shared/describe-delivery.ts';
import { act } from '../store/index.ts';
import { Button, formatTime, type State, StateBadge, Time, toast } from '../ui/index.ts';
import styles from './alerts.module.css';

const ATTEMPTS_IN_VIEW = 3;

export const DISPATCH_LOOKS: Record<DispatchState, State> = {
  pending: 'queued',
  claimed: 'running',
  done: 'done',
  dead: 'failed',
  cancelled: 'cancelled',
};

/** Says how a test or a "send again" went. */
export function reportDeliveries({ id }: Alert, deliveries: Delivery[]): void {
  const names = (some: Delivery[]): string => [...new Set(some.map(({ to }) => to))].join(', ');
  const failed = deliveries.filter(({ state }) => state !== 'done');
  const link = { label: 'Show attempts', to: { pane: 'alerts', id } } as const;
  if (failed.length === 0) toast(`Delivered to ${names(deliveries)}`, { link });
  else toast(`Not delivered to ${names(failed)}`, { tone: 'bad', link });
}

async function sendAgain({ id, to }: Delivery): Promise<void> {
  const alert = await act('alerts.resend', { id });
  if (alert === undefined) return;
  reportDeliveries(
    alert,
    alert.deliveries.filter((delivery) => delivery.to === to),
  );
}

export function Deliveries({ alert }: { alert: Alert }): ReactNode {
  return (
    <ul className={styles.rows}>
      {alert.deliveries.map((delivery) => {
        const wait = describeWait(delivery, formatTime);
        return (
          <li key={delivery.id} className={styles.entry}>
            <div className="inline">
              <strong className="truncate" title={delivery.messageId}>
                {delivery.to}
              </strong>
              <span className="muted spacer">{EVENT_NAMES[delivery.event]}</span>
              <StateBadge state={DISPATCH_LOOKS[delivery.state]}>{deliveryStatus(delivery)}</StateBadge>
            </div>
            <Attempts attempts={delivery.attempts} />
            {wait !== null && <p className={styles.note}>{wait}</p>}
            {delivery.state === 'dead' && (
              <div>
                <Button small icon={RotateCw} onClick={() => void sendAgain(delivery)}>
                  Send again
                </Button>
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Oldest first, with all but the last few folded away. */
export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  const list = (some: Attempt[]): ReactNode => (
    <ol className={styles.attempts}>
      {some.map(({ at, ok, outcome }, index) => (
        <li key={index} data-tone={ok ? 'good' : 'bad'}>
          {ok ? (
            <Check role="img" aria-label="Succeeded" className="toned" />
          ) : (
            <X role="img" aria-label="Failed" className="toned" />
          )}
          <Time at={at} />
          <span>{outcome}</span>
        </li>
      ))}
    </ol>
  );
  const earlier = attempts.slice(0, -ATTEMPTS_IN_VIEW);
  return (
    <>
      {earlier.length > 0 && (
        <details>
          <summary className={styles.note}>{earlier.length} earlier</summary>
          {list(earlier)}
        </details>
      )}
      {attempts.length > 0 && list(attempts.slice(-ATTEMPTS_IN_VIEW))}
    </>
  );
}
