import {
  type AlertEvent,
  type AlertFacts,
  type Delivery,
  isOnFindings,
} from '../../shared/contract/alerts.ts';
import { plural } from '../../shared/describe.ts';
import { type DurableQueue, type Row, type Wait, wasCutOff } from '../dispatch/durable-queue.ts';

/** The payload of an outbox row. It is fixed when written, so every attempt says the same. */
export interface Message {
  id: string;
  event: AlertEvent;
  at: string;
  /** "Desktop", or the endpoint's label. */
  to: string;
  workspace: string;
  /** The same for all messages of one alert. */
  dedupKey: string;
  subject: string;
  alert: AlertFacts;
  /** Of an alert on findings: what a program would want of them. */
  details?: object;
}

export type Delay = NonNullable<Delivery['heldBy']>;
export type Outbox = DurableQueue<Message, Delay>;

export interface OutboxOptions {
  /** The end of the latest silence on a subject, or 0. */
  silencedUntil(subject: string): number;
  onChange(): void;
}

/** A firing that nobody can have heard of yet. */
export function isUnsentFiring(row: Row<Message>): boolean {
  return row.payload.event === 'alert.fired' && row.state === 'pending' && row.attempts.length === 0;
}

/** A silence delays only a firing that was never sent. One that was sent still gets its resolve. */
export function silenceOn(row: Row<Message>, atMs: number, options: OutboxOptions): Wait<Delay> | null {
  const until = isUnsentFiring(row) ? options.silencedUntil(row.payload.subject) : 0;
  return until > atMs ? { until, by: 'silence' } : null;
}

/** Where a repeat cannot be told from a new one, findings are rather missed than told twice. Trouble never is. */
export function refuseRepeat(row: Row<Message>): string | null {
  return isOnFindings(row.payload.alert) && wasCutOff(row)
    ? 'Not sent again, as the attempt that was cut off may have arrived'
    : null;
}

export function headlineOf({ event, alert }: Message): string {
  return event === 'alert.resolved' ? `Resolved: ${alert.title}` : alert.title;
}

/** Several messages as one: its title, and they themselves, failures first and resolves last. */
export function digestOf(messages: [Message, ...Message[]]): { title: string; ordered: Message[] } {
  const isResolve = ({ event }: Message): boolean => event === 'alert.resolved';
  const rankOf = (message: Message): number =>
    isResolve(message) ? 3 : ['failure', 'warning', 'info'].indexOf(message.alert.severity);
  const resolves = messages.filter(isResolve).length;
  const fired = messages.length - resolves;
  const counts =
    fired === 0
      ? `${plural(resolves, 'alert')} resolved`
      : `${plural(fired, 'alert')}${resolves === 0 ? '' : `, and ${resolves} resolved,`}`;
  return {
    title: `${counts} in ${messages[0].workspace}`,
    ordered: messages.toSorted((a, b) => rankOf(a) - rankOf(b)),
  };
}

/** At most `limit` UTF-16 units, with no character cut in half. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
