import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_PEOPLE } from '../facts/authors.ts';
import { digest } from '../facts/digest.ts';
import { CENSUS_VERSION } from '../languages/census.ts';
import { FAMILIES } from '../languages/languages.ts';
import type { Mirror } from '../workspace/mirror-state.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';

/** Raise these with every change to how the log is read, or to which files are skipped. */
const HISTORY_VERSION = 2;
const SKIP_RULES_VERSION = 1;

const READERS = FAMILIES.map(({ endings, extractorVersion, manifestsVersion }) => [
  endings,
  extractorVersion,
  manifestsVersion,
]);

/** All but the head that decides a member's raw rows: what decides its history, what is skipped, and how the rest is read. */
export function fingerprintOf(member: WorkspaceMember, mirror: Mirror): string {
  const history = [HISTORY_VERSION, mirror.boundary];
  const skipping = [SKIP_RULES_VERSION, member.exclude];
  // Left out by default, as it is from the fingerprints of format 1.
  const people = isDeepStrictEqual(member.people, DEFAULT_PEOPLE) ? [] : [member.people];
  return [history, skipping, [CENSUS_VERSION, READERS], ...people]
    .map((part) => digest(JSON.stringify(part)))
    .join('-');
}

/** Which of the rows published under one fingerprint can be built on under another. */
export interface Reusable {
  sameHistory: boolean;
  sameSkipping: boolean;
  sameReaders: boolean;
  samePeople: boolean;
}

export const ALL_REUSABLE: Reusable = {
  sameHistory: true,
  sameSkipping: true,
  sameReaders: true,
  samePeople: true,
};

export function compareFingerprints(before: string, after: string): Reusable {
  const [a, b] = [before.split('-'), after.split('-')];
  return {
    sameHistory: a[0] === b[0],
    sameSkipping: a[1] === b[1],
    sameReaders: a[2] === b[2],
    samePeople: a[3] === b[3],
  };
}

export function historyPartOf(fingerprint: string): string {
  const [history = '', , , people = ''] = fingerprint.split('-');
  return history + people;
}
