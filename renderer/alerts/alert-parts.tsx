import {
  Bell,
  BellOff,
  Check,
  CircleAlert,
  CircleCheck,
  GitCommitVertical,
  RefreshCw,
  Send,
  TriangleAlert,
  UserCheck,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { type Alert, isOnFindings } from '../../shared/contract/alerts.ts';
import { isUnderWay } from '../../shared/contract/dispatch.ts';
import { shortCommit } from '../../shared/describe.ts';
import type { Place } from '../../shared/place.ts';
import { act } from '../store/index.ts';
import { Badge, Button, formatTime, Link } from '../ui/index.ts';
import { SilenceDialog } from './silence-dialog.tsx';
import { toneOf } from './use-alerts.ts';

export function AlertIcon({ alert }: { alert: Alert }): ReactNode {
  const isMended = alert.state === 'resolved' && alert.severity !== 'info';
  const Icon = isMended
    ? CircleCheck
    : { failure: TriangleAlert, warning: CircleAlert, info: isOnFindings(alert) ? GitCommitVertical : Send }[
        alert.severity
      ];
  return (
    <Icon
      role="img"
      aria-label={isMended ? 'Resolved' : alert.severity}
      className="toned"
      data-tone={isMended ? 'good' : toneOf(alert)}
    />
  );
}

/** Who is on it, and whether it is getting through. */
export function AlertMarks({ alert }: { alert: Alert }): ReactNode {
  const { acknowledged, silenced, deliveries, state } = alert;
  const dead = deliveries.filter((delivery) => delivery.state === 'dead').length;
  const isRetrying = deliveries.some((delivery) => isUnderWay(delivery) && delivery.attempts.length > 0);
  return (
    <>
      {acknowledged && state === 'firing' && <Badge icon={UserCheck}>{acknowledged.by} is on it</Badge>}
      {silenced && <Badge icon={BellOff}>silenced until {formatTime(silenced.until)}</Badge>}
      {isRetrying && (
        <Badge tone="warn" icon={RefreshCw}>
          still sending
        </Badge>
      )}
      {dead > 0 && (
        <Badge tone="bad" icon={TriangleAlert}>
          {dead} not delivered
        </Badge>
      )}
    </>
  );
}

export function PlaceLink({ place }: { place: Place }): ReactNode {
  const pane = place.pane.charAt(0).toUpperCase() + place.pane.slice(1);
  const what = (place.commit === undefined ? [place.name, place.repo] : [shortCommit(place.commit)])
    .filter((part) => part !== undefined)
    .join(' of ');
  return <Link to={place}>{what === '' ? `Open ${pane}` : `Open ${what} in ${pane}`}</Link>;
}

export function AlertActions({ alert }: { alert: Alert }): ReactNode {
  const { id } = alert;
  const [silencing, setSilencing] = useState(false);
  return (
    <>
      {alert.state === 'firing' && alert.acknowledged === null && (
        <Button small icon={Check} onClick={() => void act('alerts.acknowledge', { id })}>
          Acknowledge
        </Button>
      )}
      {alert.silenced === null ? (
        <Button small icon={BellOff} onClick={() => setSilencing(true)}>
          Silence…
        </Button>
      ) : (
        <Button small icon={Bell} onClick={() => void act('alerts.silence', { id, until: null })}>
          End silence
        </Button>
      )}
      {silencing && <SilenceDialog alert={alert} onClose={() => setSilencing(false)} />}
    </>
  );
}
