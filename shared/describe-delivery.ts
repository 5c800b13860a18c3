import type { AlertEvent, Delivery } from './contract/alerts.ts';

export const EVENT_NAMES: Record<AlertEvent, string> = {
  'alert.fired': 'firing',
  'alert.acknowledged': 'acknowledgement',
  'alert.resolved': 'resolve',
  'alert.test': 'test',
  'findings.introduced': 'findings',
  'findings.digest': 'digest',
};

/** Where a delivery stands, in a word. */
export function deliveryStatus({ state, attempts, heldBy }: Delivery): string {
  if (state !== 'pending')
    return { claimed: 'sending', done: 'delivered', dead: 'dead', cancelled: 'dropped' }[state];
  return heldBy !== null ? 'held' : attempts.length > 0 ? 'retrying' : 'waiting';
}

/** What a delivery that has not gone out is waiting for, or why it never will. */
export function describeWait(delivery: Delivery, formatTime: (at: string) => string): string | null {
  if (delivery.state === 'cancelled')
    return `${delivery.event === 'findings.introduced' ? 'Withdrawn' : 'Resolved or acknowledged'} before it went out`;
  if (delivery.state !== 'pending') return null;
  const at = formatTime(delivery.dueAt);
  switch (delivery.heldBy) {
    case 'quiet hours':
      return `Quiet hours end at ${at}`;
    case 'silence':
      return `The silence ends at ${at}`;
    case 'digest':
      return `The digest goes out at ${at}`;
    case 'earlier delivery':
      return 'Goes out after the firing has arrived';
    case null:
      return `Next attempt at ${at}`;
  }
}
