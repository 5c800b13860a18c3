import { digest } from '../facts/digest.ts';
import { EXTRACTOR_VERSIONS } from '../languages/languages.ts';
import type { Mirror } from '../workspace/mirror-state.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { MANIFESTS_VERSION } from './manifests/version.ts';

/** Raise these with every change to how the log is read, or to which files are skipped. */
const HISTORY_VERSION = 1;
const SKIP_RULES_VERSION = 1;

/** All but the head that decides a member's raw rows: first what decides its history, then its files. */
export function fingerprintOf(member: WorkspaceMember, mirror: Mirror): string {
  const history = [HISTORY_VERSION, mirror.boundary];
  const files = [SKIP_RULES_VERSION, member.exclude, EXTRACTOR_VERSIONS, MANIFESTS_VERSION];
  return [history, files].map((part) => digest(JSON.stringify(part))).join('-');
}

/** Which of the rows published under one fingerprint can be built on under another. */
export function compareFingerprints(
  before: string,
  after: string,
): { sameHistory: boolean; sameFiles: boolean } {
  const [a, b] = [before.split('-'), after.split('-')];
  return { sameHistory: a[0] === b[0], sameFiles: a[1] === b[1] };
}
