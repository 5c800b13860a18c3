import { InvalidArgumentError, Option } from 'commander';
import { ruleName } from '../../shared/contract/findings.ts';
import { formatCount } from '../../shared/describe.ts';
import { duration } from '../../shared/duration.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { type Direction, parseTime } from '../../shared/parse-time.ts';
import { toIso } from '../../shared/time.ts';

// The contract has the last word on a value. These refuse it first, because they can name the flag.

const END_OF_TIME_MS = Date.UTC(9999, 11, 31);

/** An id may keep the "#" that it is printed with. */
export function wholeNumber(text: string): number {
  if (!/^#?[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Write a whole number, from 1.');
  return Number(text.replace('#', ''));
}

export function limitOption(byDefault: number, most: number): Option {
  return new Option('--limit <n>', `how many, up to ${formatCount(most)}`)
    .default(byDefault)
    .argParser((text) => {
      if (/^#?[1-9]\d*$/.test(text) && Number(text.replace('#', '')) <= most) return wholeNumber(text);
      throw new InvalidArgumentError(`Write a whole number from 1 to ${most}.`);
    });
}

export function ruleOption(): Option {
  return new Option('--rule <rule>', "only this rule's").choices(ruleName.options);
}

/** How long from now. */
export function durationMs(text: string): number {
  const ms = duration.safeParse(text).data ?? 0;
  if (ms === 0)
    throw new InvalidArgumentError('Write a length of time above zero, with its unit, such as 30m or 2h.');
  if (Date.now() + ms > END_OF_TIME_MS)
    throw new InvalidArgumentError('Write a length of time that ends before the year 10000.');
  return ms;
}

/** Not a parser of commander's, whose refusal would repeat the whole text. */
export function requireLength(name: string, text: string, most: number): void {
  if (text.length <= most) return;
  const counts = `at most ${formatCount(most)} characters, and this has ${formatCount(text.length)}`;
  throw new ConsoleError('usage', `${name} takes ${counts}.`);
}

/** Read only once the engine is reached, since "10m ago" is meant by its clock. */
export function timeArgument(
  name: string,
  text: string,
  direction: Direction,
  clockOffsetMs: number,
): string {
  try {
    return toIso(parseTime(text, Date.now() + clockOffsetMs, direction));
  } catch (error) {
    throw new ConsoleError('usage', `${name}: ${messageOf(error)}`);
  }
}
