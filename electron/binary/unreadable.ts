import { formatCount } from '../../shared/describe.ts';

/** Why a file is refused. The message follows the file's name. */
export class Unreadable extends Error {}

export function damaged(what: string): Unreadable {
  return new Unreadable(`is damaged: ${what}.`);
}

export function unfinished(what: string): Unreadable {
  return new Unreadable(`is cut short or still being written: ${what}.`);
}

export function pastLimit(limit: number, what: string): Unreadable {
  return new Unreadable(`has more than ${formatCount(limit)} ${what}, which is the limit.`);
}
