import { isDeepStrictEqual } from 'node:util';
import type { MemberSettings } from '../../shared/contract/workspace.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { hideCredentials, restoreCredentials } from './credentials.ts';
import type { TomlValue } from './edit-toml.ts';
import { GLOB_KEYS } from './workspace-schema.ts';

const TEXT_KEYS = ['git', 'path', 'branch'] as const;
export const MEMBER_KEYS = [...TEXT_KEYS, ...GLOB_KEYS] as const;

type Table = Record<string, unknown>;
export type MemberValues = Record<string, TomlValue>;

const textOf = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
const listOf = (value: unknown): string[] => (Array.isArray(value) ? value.map(textOf).filter(Boolean) : []);

/**
 * The keys that a member is to have: those of `written`, its table in the file now, with what the operator changed
 * from `base` to `edited`. A field of a form that was left empty is no key.
 */
export function mergeMember(written: Table, edited: MemberSettings, base?: MemberSettings): MemberValues {
  const shown = {
    git: hideCredentials(textOf(written.git)),
    path: textOf(written.path),
    branch: textOf(written.branch).replace(/^refs\/heads\//, ''),
    exclude: listOf(written.exclude),
    fixtures: listOf(written.fixtures),
  };
  const from = base ?? shown;
  const merged: Table = { ...written };
  for (const key of TEXT_KEYS) {
    const [was, mine, theirs] = [textOf(from[key]), textOf(edited[key]), shown[key]];
    if (mine === was || mine === theirs) continue;
    if (theirs !== was) throw conflict(key, theirs);
    merged[key] = mine === '' ? undefined : key === 'git' ? withCredentials(mine, textOf(written.git)) : mine;
  }
  for (const key of GLOB_KEYS) {
    const [was, mine] = [listOf(from[key]), listOf(edited[key])];
    if (isDeepStrictEqual(mine, was)) continue;
    const patterns = mergeLists(was, mine, shown[key]);
    merged[key] = patterns.length === 0 ? undefined : patterns;
  }
  if (merged.git === undefined && merged.path === undefined)
    throw new ConsoleError('usage', 'Give the member a git address or a path.');
  return Object.fromEntries(
    MEMBER_KEYS.flatMap((key) => (merged[key] === undefined ? [] : [[key, merged[key] as TomlValue]])),
  );
}

/** What either has removed is gone, and what either has added is there. */
function mergeLists(was: string[], mine: string[], theirs: string[]): string[] {
  return [
    ...mine.filter((pattern) => theirs.includes(pattern) || !was.includes(pattern)),
    ...theirs.filter((pattern) => !mine.includes(pattern) && !was.includes(pattern)),
  ];
}

function conflict(key: string, theirs: string): ConsoleError {
  const change = theirs === '' ? `removed its ${key}` : `changed its ${key} to ${JSON.stringify(theirs)}`;
  return new ConsoleError(
    'refused',
    `Someone else has ${change} since you began. Nothing was saved. To change it all the same, cancel and edit it again.`,
  );
}

function withCredentials(edited: string, written: string): string {
  const restored = restoreCredentials(edited, written);
  if (restored !== null) return restored;
  throw new ConsoleError(
    'usage',
    'Hidden credentials are kept only for the same host. Type the whole address.',
  );
}
