import type { ReactNode } from 'react';
import { formatAge } from '../../shared/describe.ts';
import { DAY_MS } from '../../shared/time.ts';
import { engineNow, useNow } from '../store/index.ts';

const DAY = { day: 'numeric', month: 'short' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
const today = new Intl.DateTimeFormat('en-GB', CLOCK);
const otherDay = new Intl.DateTimeFormat('en-GB', { ...DAY, ...CLOCK });
const recent = new Intl.DateTimeFormat('en-GB', { ...DAY, ...CLOCK, second: undefined });
const distant = new Intl.DateTimeFormat('en-GB', { ...DAY, year: 'numeric' });
const full = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'long' });

/** In the operator's time zone: "02:51:07" today, else "24 Dec, 02:51:07". */
export function formatTime(at: string | number): string {
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? today : otherDay).format(date);
}

export function Time({ at, children }: { at: string; children?: ReactNode }): ReactNode {
  return (
    <time className="numeric" dateTime={at} title={full.format(new Date(at))}>
      {children ?? formatTime(at)}
    </time>
  );
}

/** For commits, which reach over years: there the year says more than the hour. */
export function formatWhen(at: string): string {
  const date = new Date(at);
  return (Math.abs(engineNow() - date.getTime()) < 180 * DAY_MS ? recent : distant).format(date);
}

export function When({ at }: { at: string }): ReactNode {
  return (
    <span className="muted">
      <Time at={at}>{formatWhen(at)}</Time>
    </span>
  );
}

/** A length of time that grows: "42 s". */
export function Since({ at }: { at: string }): ReactNode {
  return <Time at={at}>{formatAge(useNow() - Date.parse(at))}</Time>;
}

/** A length of time that shrinks. */
export function Until({ at }: { at: string }): ReactNode {
  return <Time at={at}>{formatAge(Date.parse(at) - useNow())}</Time>;
}

export function Ago({ at }: { at: string }): ReactNode {
  return <Time at={at}>{formatAge(useNow() - Date.parse(at))} ago</Time>;
}
