export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function toIso(ms: number): string;
export function toIso(ms: number | null): string | null;
export function toIso(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}

/** A length of time as a person says it: "850 ms", "42 s", "7 min 40 s", "3 h 5 min", "2 d 4 h". */
export function formatDuration(ms: number): string {
  const total = Math.max(0, Math.round(ms));
  const pair = (unitMs: number, unit: string, restMs: number, rest: string): string => {
    const remainder = Math.floor((total % unitMs) / restMs);
    return `${Math.floor(total / unitMs)} ${unit}${remainder > 0 ? ` ${remainder} ${rest}` : ''}`;
  };
  if (total < SECOND_MS) return `${total} ms`;
  if (total < MINUTE_MS) return `${Math.floor(total / SECOND_MS)} s`;
  if (total < HOUR_MS) return pair(MINUTE_MS, 'min', SECOND_MS, 's');
  if (total < DAY_MS) return pair(HOUR_MS, 'h', MINUTE_MS, 'min');
  return pair(DAY_MS, 'd', HOUR_MS, 'h');
}
