import type { Change } from '../../shared/contract/changes.ts';
import type { FileDiff } from '../../shared/contract/diff.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { type DiffLine, numberLines } from '../diff/number-lines.ts';

/** A finding that a change introduced or fixed. */
export interface Noted {
  finding: Finding;
  isFixed: boolean;
}

export function notedIn({ introduced, fixed }: Pick<Change, 'introduced' | 'fixed'>): Noted[] {
  return [
    ...introduced.map((finding) => ({ finding, isFixed: false })),
    ...fixed.map((finding) => ({ finding, isFixed: true })),
  ];
}

/** Its line is where the code stood before it was deleted, even while the finding is open. */
export function isOfDeletedCode({ rule }: Finding): boolean {
  return rule === 'tests_removed';
}

/** Whether its path and line are those before the change. */
export function isBefore({ finding, isFixed }: Noted): boolean {
  return isFixed !== isOfDeletedCode(finding);
}

export function isInFile(noted: Noted, { path, renamedFrom }: FileDiff): boolean {
  return noted.finding.path === (isBefore(noted) ? (renamedFrom ?? path) : path);
}

export function isAtLine(noted: Noted, { oldLine, newLine }: DiffLine): boolean {
  return noted.finding.line === (isBefore(noted) ? oldLine : newLine);
}

/** Null if the diff shows its line. Else the index of the first hunk after that line, or the number of hunks. */
export function gapOf(noted: Noted, { hunks }: FileDiff): number | null {
  if (hunks.some((hunk) => numberLines(hunk).some((line) => isAtLine(noted, line)))) return null;
  const side = isBefore(noted) ? 'oldLine' : 'newLine';
  return hunks.filter((hunk) => hunk[side] <= noted.finding.line).length;
}
