import { DAY_MS, MINUTE_MS, SECOND_MS } from '../../shared/time.ts';

/** The stretch of time in view. A null `endMs` follows the present. */
export interface TimeView {
  lengthMs: number;
  endMs: number | null;
}

const SHORTEST_MS = SECOND_MS;
const LONGEST_MS = 30 * DAY_MS;
const TICK_STEPS_MS = [
  ...[0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30].map((seconds) => seconds * SECOND_MS),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2].map((days) => days * DAY_MS),
];

export function rangeOf({ lengthMs, endMs }: TimeView, nowMs: number): { fromMs: number; toMs: number } {
  return { fromMs: (endMs ?? nowMs) - lengthMs, toMs: endMs ?? nowMs };
}

/** Moves by a share of the view's length. Reaching the present follows it again. */
export function pan({ lengthMs, endMs }: TimeView, share: number, nowMs: number): TimeView {
  const movedMs = Math.round((endMs ?? nowMs) + share * lengthMs);
  return { lengthMs, endMs: movedMs >= nowMs ? null : movedMs };
}

/** Scales the length, and keeps the instant at `anchor` (0 is the left edge, 1 the right) in its place. */
export function zoom(view: TimeView, factor: number, anchor: number, nowMs: number): TimeView {
  const lengthMs = Math.round(Math.min(LONGEST_MS, Math.max(SHORTEST_MS, view.lengthMs * factor)));
  if (lengthMs === view.lengthMs) return view;
  return pan({ ...view, lengthMs }, (1 - anchor) * (1 - view.lengthMs / lengthMs), nowMs);
}

/** Round local times in a range, about `most` at the most. */
export function ticksOf(fromMs: number, toMs: number, most: number): { atMs: number; label: string }[] {
  const stepMs = TICK_STEPS_MS.find((step) => (toMs - fromMs) / step <= most) ?? 7 * DAY_MS;
  const zoneMs = new Date(toMs).getTimezoneOffset() * MINUTE_MS;
  const ticks = [];
  for (let atMs = Math.ceil((fromMs - zoneMs) / stepMs) * stepMs + zoneMs; atMs <= toMs; atMs += stepMs) {
    const wall = new Date(atMs - zoneMs);
    const clock = wall.toISOString().slice(11, stepMs < SECOND_MS ? 22 : stepMs < MINUTE_MS ? 19 : 16);
    ticks.push({ atMs, label: wall.getTime() % DAY_MS === 0 ? wall.toUTCString().slice(5, 11) : clock });
  }
  return ticks;
}
