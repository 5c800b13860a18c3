import { duration } from './duration.ts';
import { ConsoleError } from './errors.ts';
import { DAY_MS, MINUTE_MS } from './time.ts';

export type Direction = 'past' | 'future';

const EXAMPLES: Record<Direction, string> = {
  past: '"02:47", "yesterday 23:10", "10m ago" or "2025-03-14T02:47Z"',
  future: '"02:47", "tomorrow 06:00", "in 10m" or "2025-03-14T02:47Z"',
};
const DAYS_FROM_TODAY: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1 };
const CLOCK_TIME = new RegExp(
  '^(?:(?<day>\\d{4}-\\d\\d-\\d\\d|yesterday|today|tomorrow)(?:t|,? (?:at )?))?' +
    '(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:[.,]\\d+)?))? ?(?<half>am|pm)? ?' +
    '(?<zone>z|utc|gmt|(?:utc|gmt)?(?<sign>[+-])(?<zoneHours>[01]\\d):?(?<zoneMinutes>[0-5]\\d)?)?$',
);

// A "wall" time below is a clock's reading, held as the instant at which a clock in UTC reads the same.
const localOffsetMs = (atMs: number): number => -new Date(atMs).getTimezoneOffset() * MINUTE_MS;

/**
 * A time as people type it, in milliseconds. With no zone it is this machine's; with no day, the nearest
 * one in `direction`. A time that names its day is returned wherever it lies: the caller knows the range.
 */
export function parseTime(text: string, nowMs: number, direction: Direction): number {
  const typed = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const refuse = (why: string): never => {
    throw new ConsoleError('usage', `${JSON.stringify(text.slice(0, 60))} ${why}`);
  };
  const examples = `Write it like ${EXAMPLES[direction]}.`;
  const towards = direction === 'past' ? -1 : 1;
  if (typed === 'now') return nowMs;
  if (/^\d{4}-\d\d-\d\d$/.test(typed)) refuse(`is a whole day. Add a time, as in "${typed} 02:47".`);
  if (/^\d\d?[/.]\d\d?[/.]\d/.test(typed)) refuse(`could be day first or month first. ${examples}`);

  const clock = CLOCK_TIME.exec(typed)?.groups;
  if (clock === undefined) {
    const length = duration.safeParse(typed.replace(direction === 'past' ? /^-| ago$/ : /^(in |\+)/, ''));
    const atMs = length.success ? nowMs + towards * length.data : NaN;
    return new Date(atMs).getFullYear() >= 1970 && new Date(atMs).getFullYear() <= 9999
      ? atMs
      : refuse(`is not a time in the ${direction}. ${examples}`);
  }

  const timeOfDayMs = readTimeOfDay(clock) ?? refuse('is not a time of day.');
  const zoneMs = clock.zone === undefined ? null : readZone(clock);
  const today = Math.floor((nowMs + (zoneMs ?? localOffsetMs(nowMs))) / DAY_MS) * DAY_MS;
  // Offsets a day either side cover a change of the clocks, which makes a wall time happen twice or never.
  const candidates = (wall: number): number[] =>
    zoneMs === null
      ? [...new Set([wall - DAY_MS, wall + DAY_MS].map((near) => wall - localOffsetMs(near)))]
      : [wall - zoneMs];

  let wall = today + timeOfDayMs;
  if (clock.day === undefined) {
    if (candidates(wall).every((atMs) => (atMs - nowMs) * towards < 0)) wall += towards * DAY_MS;
  } else {
    wall = (readDay(clock.day, today) ?? refuse('is not a day in the calendar.')) + timeOfDayMs;
  }
  const [atMs, again] = candidates(wall).filter((ms) => zoneMs !== null || ms + localOffsetMs(ms) === wall);
  if (atMs === undefined) return refuse('was skipped when the clocks went forward. Add its zone.');
  if (again !== undefined) {
    const both = [atMs, again].map((ms) => `"${new Date(ms).toISOString()}"`).join(' or ');
    refuse(`comes twice, as the clocks go back. Write ${both}.`);
  }
  return atMs;
}

type Parts = Record<string, string | undefined>;

function readTimeOfDay({ hour, minute, second = '0', half }: Parts): number | null {
  const [hours, minutes, seconds] = [Number(hour), Number(minute), Number(second.replace(',', '.'))];
  if (minutes > 59 || seconds >= 60 || (half === undefined ? hours > 23 : hours < 1 || hours > 12))
    return null;
  const hours24 = half === undefined ? hours : (hours % 12) + (half === 'pm' ? 12 : 0);
  return (hours24 * 60 + minutes) * MINUTE_MS + Math.round(seconds * 1000);
}

function readZone({ sign, zoneHours = '0', zoneMinutes = '0' }: Parts): number {
  return (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * MINUTE_MS;
}

function readDay(day: string, today: number): number | null {
  const days = DAYS_FROM_TODAY[day];
  if (days !== undefined) return today + days * DAY_MS;
  // Date rolls 30 February over into March.
  const date = new Date(day);
  return date.toJSON()?.startsWith(day) ? date.getTime() : null;
}
