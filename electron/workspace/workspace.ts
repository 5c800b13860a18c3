import type { MemberSettings } from '../../shared/contract/workspace.ts';
import { ConsoleError } from '../../shared/errors.ts';
import type { PeopleSettings } from '../facts/authors.ts';
import type { ChangeSettings, RuleSettings } from './finding-settings.ts';
import type { DispatchSettings } from './on-call-settings.ts';

const MEMBERS_NAMED = 30;

/** A file that is recorded whenever it has changed. */
export interface WatchedBinary {
  name: string;
  /** Absolute. */
  path: string;
}

export interface WorkspaceMember {
  name: string;
  git: string | null;
  /** Absolute. */
  path: string | null;
  branch: string | null;
  exclude: string[];
  /** Globs of files that are read, but are no product code. */
  fixtures?: string[];
  binaries?: WatchedBinary[];
  /** The workspace's, which are the same for every member. */
  people: PeopleSettings;
  /** Its table as written, without credentials. */
  shown: MemberSettings;
}

/** A workspace file, checked, with its defaults filled in. */
export interface Workspace extends DispatchSettings {
  /** Absolute. */
  file: string;
  name: string;
  members: WorkspaceMember[];
  pollMs: number;
  maxDeferMs: number;
  targetLagMs: number;
  fetchTimeoutMs: number;
  foldTimeoutMs: number;
  /** For each feed or lens with parameters: all of them as parsed, and as written those that differ from the default. */
  lenses: Record<string, { params: Record<string, unknown>; overrides: Record<string, unknown> }>;
  findings: RuleSettings;
  changes: ChangeSettings;
  warnings: string[];
}

/** Refuses a name that is no member's, and lists those that are. */
export function requireMember(
  workspace: { name: string; members: readonly (string | WorkspaceMember)[] },
  repo: string,
): void {
  const names = workspace.members.map((member) => (typeof member === 'string' ? member : member.name));
  if (names.includes(repo)) return;
  const lookalike = names.find((name) => name.normalize() === repo.normalize());
  const more = names.length > MEMBERS_NAMED ? `, and ${names.length - MEMBERS_NAMED} more` : '';
  const known =
    lookalike !== undefined
      ? `The workspace file stores the accents of "${lookalike}" in another Unicode form: copy the name from there`
      : `It has${names.length === 0 ? ' none' : `: ${names.slice(0, MEMBERS_NAMED).join(', ')}${more}`}`;
  throw new ConsoleError('usage', `Workspace ${workspace.name} has no member "${repo}". ${known}.`);
}
