import { Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { type Alert, isOnFindings } from '../../shared/contract/alerts.ts';
import { plural } from '../../shared/describe.ts';
import { act, navigate, usePlace } from '../store/index.ts';
import { Await, Button, Pane, PaneHeader, Segmented } from '../ui/index.ts';
import { AlertList } from './alert-list.tsx';
import { AlertPanel } from './alert-panel.tsx';
import { reportDeliveries } from './deliveries.tsx';
import { Endpoints } from './endpoints.tsx';
import { ScheduledWork } from './scheduled-work.tsx';
import { needsAttention, useAlerts } from './use-alerts.ts';

const VIEWS = [
  { value: 'alerts', label: 'Alerts' },
  { value: 'endpoints', label: 'Endpoints' },
  { value: 'scheduled', label: 'Scheduled' },
] as const;

function summarize(firing: Alert[]): string {
  if (firing.length === 0) return 'Nothing is firing';
  const attended = firing.filter((alert) => !needsAttention(alert)).length;
  return `${plural(firing.length, 'alert')} firing${attended > 0 ? `, ${attended} acknowledged or silenced` : ''}`;
}

export function AlertsPane(): ReactNode {
  const { id, name } = usePlace();
  const view = VIEWS.find(({ value }) => value === name)?.value ?? 'alerts';
  const firing = useAlerts('firing');
  const latest = useAlerts();
  // By itself, as a day's findings would crowd it out of the latest. An older engine refuses this, and has no findings.
  const trouble = useAlerts('trouble').data ?? latest.data?.filter((alert) => !isOnFindings(alert)) ?? [];
  const past = [...trouble, ...(latest.data?.filter(isOnFindings) ?? [])];
  const dead = useAlerts('dead');
  const [testing, setTesting] = useState(false);
  const selected = [firing, dead]
    .flatMap(({ data }) => data ?? [])
    .concat(past)
    .find((alert) => alert.id === id);

  async function sendTest(): Promise<void> {
    if (testing) return;
    setTesting(true);
    navigate({ pane: 'alerts' });
    const test = await act('alerts.test', {});
    setTesting(false);
    if (test !== undefined) reportDeliveries(test, test.deliveries);
  }

  return (
    <Pane panel={selected && <AlertPanel alert={selected} />}>
      <PaneHeader title="Alerts" summary={firing.data && summarize(firing.data)}>
        <Segmented
          label="View"
          value={view}
          options={VIEWS}
          onChange={(next) =>
            navigate(next === 'alerts' ? { pane: 'alerts' } : { pane: 'alerts', name: next })
          }
        />
        <Button icon={Send} aria-busy={testing} onClick={() => void sendTest()}>
          Send a test
        </Button>
      </PaneHeader>
      {view === 'endpoints' && <Endpoints />}
      {view === 'scheduled' && <ScheduledWork />}
      {view === 'alerts' && (
        <Await on={firing}>
          {(alerts) => <AlertList firing={alerts} latest={past} dead={dead.data ?? []} selectedId={id} />}
        </Await>
      )}
    </Pane>
  );
}
