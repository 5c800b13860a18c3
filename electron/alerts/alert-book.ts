import { randomUUID } from 'node:crypto';
import type { AlertEvent } from '../../shared/contract/alerts.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import type { Channel } from '../workspace/on-call-settings.ts';
import type { AlertHost } from './alert-host.ts';
import { type AlertRow, readSilence, selectAlerts, toFacts } from './alert-rows.ts';
import { endpointsOf } from './endpoints.ts';
import { clip, isUnsentFiring, type Message, type Outbox } from './message.ts';
import { createNotificationOutbox, DESKTOP_LANE, digestClosesAt } from './notification-outbox.ts';
import type { Breach } from './rules.ts';
import { createWebhookOutbox, type GoneEndpoints } from './webhook-outbox.ts';
import { WindowReports } from './window-reports.ts';

// Keeps a webhook's body under the 20 kB that Standard Webhooks advises.
const TEXT_LIMIT = 1500;

type Raised = Omit<Breach, 'firesAt'>;

function textsOf({ why, remedy, place }: Raised): Pick<AlertRow, 'why' | 'remedy' | 'place'> {
  const stored = (text: string): string => clip(text, TEXT_LIMIT).toWellFormed();
  return { why: stored(why), remedy: stored(remedy), place: JSON.stringify(place) };
}

/** What one channel is told of findings. */
export type Words = Pick<Breach, 'title' | 'why' | 'remedy'> & Pick<Message, 'details'>;

/** Every change to an alert, each in one commit with the outbox rows that tell of it. */
export class AlertBook {
  readonly notifications: Outbox;
  readonly webhooks: Outbox;
  readonly reports = new WindowReports();
  readonly gone: GoneEndpoints = new Map();
  readonly #host: AlertHost;
  readonly #onChange: () => void;

  constructor(host: AlertHost, onChange: () => void) {
    this.#host = host;
    this.#onChange = onChange;
    const silencedUntil = (subject: string): number => readSilence(host.control, subject)?.until ?? 0;
    this.notifications = createNotificationOutbox(host, { silencedUntil, onChange }, this.reports);
    this.webhooks = createWebhookOutbox(host, { silencedUntil, onChange }, this.gone);
  }

  get outboxes(): Outbox[] {
    return [this.notifications, this.webhooks];
  }

  get(id: number): AlertRow {
    const [alert] = selectAlerts(this.#host.control, 'id = ?', id);
    if (alert === undefined) throw new ConsoleError('usage', `There is no alert #${id}.`);
    return alert;
  }

  /** By subject. */
  firing(): Map<string, AlertRow> {
    return new Map(selectAlerts(this.#host.control, 'resolved_at IS NULL').map((row) => [row.subject, row]));
  }

  fire(breach: Breach): void {
    this.#commit(() => {
      const alert = this.#insert(breach, null);
      this.#notify(alert, 'alert.fired');
      for (const { id, label } of endpointsOf(this.#host.workspace()))
        this.#post(alert, 'alert.fired', id, label);
    });
  }

  /** A test is born resolved, so it needs no attention and no rule looks after it. */
  fireTest(operator: string): number {
    const nowMs = this.#host.clock.now();
    const test: Raised = {
      subject: 'test',
      rule: 'test',
      severity: 'info',
      repo: null,
      title: 'Test alert from Nornir Console',
      why: `${operator} sent a test.`,
      remedy: 'Nothing: alerts reach you here.',
      place: { pane: 'alerts' },
      since: nowMs,
    };
    return this.#commit(() => {
      const alert = this.#insert(test, nowMs);
      this.notifications.add(DESKTOP_LANE, this.#message(alert, 'alert.test', 'Desktop'), nowMs, alert.id);
      for (const { id, label, settings } of endpointsOf(this.#host.workspace())) {
        this.#post(alert, 'alert.test', id, label);
        // Or the test would leave an incident open.
        if (settings.format === 'pagerduty') this.#post(alert, 'alert.resolved', id, label);
      }
      return alert.id;
    });
  }

  /** News is born resolved too. Each channel gets its own words, or nothing; under a silence it is only listed. */
  tell(
    event: AlertEvent,
    news: Omit<Raised, 'severity'>,
    wordsFor: (channel: Channel) => Words | null,
  ): number {
    const workspace = this.#host.workspace();
    return this.#commit(() => {
      const alert = this.#insert({ ...news, severity: 'info' }, this.#host.clock.now());
      if (this.#isSilenced(alert)) return alert.id;
      const onDesktop = wordsFor(workspace.alerts);
      if (onDesktop !== null) this.#notify({ ...alert, ...onDesktop }, event);
      for (const { id, label, settings } of endpointsOf(workspace)) {
        const words = wordsFor(settings);
        if (words !== null) this.#post({ ...alert, ...words }, event, id, label);
      }
      return alert.id;
    });
  }

  dropUnsent(id: number): void {
    this.#commit(() => {
      for (const outbox of this.outboxes) for (const row of outbox.ofTopic(id)) outbox.cancel(row.id);
    });
  }

  sendDropped(id: number): void {
    this.#commit(() => {
      for (const outbox of this.outboxes)
        for (const row of outbox.ofTopic(id)) outbox.revive(row.id, 'cancelled');
    });
  }

  isOutOfDate(alert: AlertRow, breach: Breach): boolean {
    const { why, remedy, place } = textsOf(breach);
    return why !== alert.why || remedy !== alert.remedy || place !== alert.place;
  }

  /** Keeps a firing alert's explanation true. Nothing is sent for that. */
  explain(id: number, breach: Breach): void {
    this.#commit(() =>
      this.#host.control
        .prepare('UPDATE alerts SET why = :why, remedy = :remedy, place = :place WHERE id = :id')
        .run({ ...textsOf(breach), id }),
    );
  }

  /** The resolve goes wherever the firing went. A firing that is still held back is dropped with it. */
  resolve(id: number): void {
    const { clock, control } = this.#host;
    this.#commit(() => {
      control.prepare('UPDATE alerts SET resolved_at = ? WHERE id = ?').run(clock.now(), id);
      const alert = this.get(id);
      const isSilenced = this.#isSilenced(alert);
      const [shown] = this.notifications.ofTopic(id);
      if (shown?.state === 'pending') this.notifications.cancel(shown.id);
      else if (shown?.state !== 'cancelled' && !isSilenced) this.#notify(alert, 'alert.resolved');

      for (const [lane, rows] of Map.groupBy(this.webhooks.ofTopic(id), (row) => row.lane)) {
        if (isSilenced && rows.some(isUnsentFiring)) for (const row of rows) this.webhooks.cancel(row.id);
        else this.#post(alert, 'alert.resolved', lane, rows[0]?.payload.to ?? lane);
      }
    });
  }

  acknowledge(id: number, operator: string): void {
    const { clock, control } = this.#host;
    this.#commit(() => {
      const alert = this.get(id);
      if (alert.resolvedAt !== null) throw new ConsoleError('refused', `Alert #${id} has already resolved.`);
      if (alert.acknowledgedAt !== null) return;
      control
        .prepare('UPDATE alerts SET acknowledged_at = ?, acknowledged_by = ? WHERE id = ?')
        .run(clock.now(), operator, id);
      for (const row of this.notifications.ofTopic(id)) this.notifications.cancel(row.id);
      const told = new Set(this.webhooks.ofTopic(id).map((row) => row.lane));
      for (const { id: lane, label, settings } of endpointsOf(this.#host.workspace())) {
        if (settings.format === 'pagerduty' && told.has(lane))
          this.#post(alert, 'alert.acknowledged', lane, label);
      }
    });
  }

  silence(id: number, untilMs: number | null, operator: string): void {
    const { clock, control } = this.#host;
    const { subject, rule } = this.get(id);
    if (rule === 'test') throw new ConsoleError('usage', `Alert #${id} is a test, which cannot be silenced.`);
    if (untilMs !== null && untilMs <= clock.now())
      throw new ConsoleError('usage', `${toIso(untilMs)} has passed. Give a time to come.`);
    this.#commit(() =>
      control
        .prepare('REPLACE INTO silences VALUES (?, ?, ?)')
        .run(subject, untilMs ?? clock.now(), operator),
    );
    for (const outbox of this.outboxes) outbox.wake();
  }

  /** Sends a dead delivery again. Answers with its alert's id. */
  resend(deliveryId: number): number {
    for (const outbox of this.outboxes) {
      const row = outbox.get(deliveryId);
      if (row === undefined) continue;
      if (row.state !== 'dead')
        throw new ConsoleError('refused', `Delivery #${deliveryId} is not dead, so it cannot be sent again.`);
      const alertId = row.payload.alert.id;
      // With the alert's other dead rows, in order: a firing sent alone would never be resolved.
      this.#commit(() => {
        for (const { id, lane } of outbox.ofTopic(alertId)) if (lane === row.lane) outbox.revive(id);
      });
      return alertId;
    }
    throw new ConsoleError('usage', `There is no delivery #${deliveryId}.`);
  }

  #commit<T>(change: () => T): T {
    const result = this.#host.control.transaction(change)();
    this.#onChange();
    return result;
  }

  #isSilenced({ subject }: AlertRow): boolean {
    return (readSilence(this.#host.control, subject)?.until ?? 0) > this.#host.clock.now();
  }

  #insert(breach: Raised, resolvedAt: number | null): AlertRow {
    const { lastInsertRowid } = this.#host.control
      .prepare(
        `INSERT INTO alerts (uid, subject, rule, severity, repo, title, why, remedy, place, since, fired_at, resolved_at)
         VALUES (:uid, :subject, :rule, :severity, :repo, :title, :why, :remedy, :place, :since, :now, :resolvedAt)`,
      )
      .run({ ...breach, ...textsOf(breach), uid: randomUUID(), now: this.#host.clock.now(), resolvedAt });
    return this.get(Number(lastInsertRowid));
  }

  #notify(alert: AlertRow, event: AlertEvent): void {
    const dueAt = digestClosesAt(
      this.notifications,
      this.#host.workspace().alerts.digest,
      this.#host.clock.now(),
    );
    this.notifications.add(DESKTOP_LANE, this.#message(alert, event, 'Desktop'), dueAt, alert.id);
  }

  #post(alert: AlertRow & Words, event: AlertEvent, lane: string, label: string): void {
    this.webhooks.add(lane, this.#message(alert, event, label), this.#host.clock.now(), alert.id);
  }

  #message(alert: AlertRow & Words, event: AlertEvent, to: string): Message {
    return {
      id: `msg_${randomUUID().replaceAll('-', '')}`,
      event,
      at: toIso(this.#host.clock.now()),
      to,
      workspace: this.#host.workspace().name,
      dedupKey: `nornir-${alert.uid}`,
      subject: alert.subject,
      alert: toFacts(alert),
      details: alert.details,
    };
  }
}
