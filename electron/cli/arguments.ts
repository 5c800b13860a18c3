import { InvalidArgumentError } from 'commander';
import { duration } from '../../shared/duration.ts';

export function wholeNumber(text: string): number {
  if (!/^#?[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Write a whole number, from 1.');
  return Number(text.replace('#', ''));
}

export function durationMs(text: string): number {
  const ms = duration.safeParse(text).data;
  if (ms === undefined)
    throw new InvalidArgumentError('Write a length of time with its unit, such as 30m or 2h.');
  return ms;
}
