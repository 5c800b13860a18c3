import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { MemberSettings } from '../../shared/contract/workspace.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { hideCredentials } from './credentials.ts';
import { addTable, removeKey, renameKey, setValue, unsetValue } from './edit-toml.ts';
import { type MemberValues, MEMBER_KEYS, mergeMember } from './merge-member.ts';
import { parseToml } from './parse-toml.ts';
import { saveFile } from './save-file.ts';
import { parseWorkspace, readWorkspaceText } from './workspace-file.ts';
import { requireMember } from './workspace.ts';

/** What an edit needs of a file, which may not yet be a good one. */
interface Written {
  workspace?: { name?: string };
  repos?: Record<string, Record<string, unknown>>;
}

// Each edit reads the file and writes it back, so two at once would lose one.
const oneAtATime = pLimit(1);

/** Writes a new workspace file. Each of `repos` is an address, or a folder relative to the current one. */
export function createWorkspaceFile(file: string, name: string, repos: readonly string[]): Promise<void> {
  return oneAtATime(async () => {
    const path = resolve(file);
    if (existsSync(path))
      throw new ConsoleError('usage', `${path} exists already. Edit it, or choose another place.`);
    const taken = new Set<string>();
    const text = repos.reduce(
      (before, repo) => addTable(before, ['repos', nameFor(repo, taken)], sourceOf(repo, dirname(path))),
      `[workspace]\nname = ${JSON.stringify(name)}\n`,
    );
    parseWorkspace(path, text, []);
    await mkdir(dirname(path), { recursive: true });
    await saveFile(path, text);
  });
}

/**
 * Adds a member, or edits the one named `replace`. Only what differs from `base`, the settings that the edit started
 * from, is written.
 */
export function saveMember(
  file: string,
  settings: MemberSettings,
  replace?: string,
  base?: MemberSettings,
): Promise<void> {
  return edit(file, (text, written) => {
    const { name } = settings;
    if (name !== replace && Object.hasOwn(written.repos ?? {}, name)) {
      throw new ConsoleError('usage', `The workspace has a member named ${JSON.stringify(name)} already.`);
    }
    if (replace === undefined) return addTable(text, ['repos', name], mergeMember({}, settings));

    const before = writtenMember(written, replace);
    const edited = writeMember(text, ['repos', replace], before, mergeMember(before, settings, base));
    return name === replace ? edited : renameKey(edited, ['repos', replace], name);
  });
}

function writeMember(
  text: string,
  table: string[],
  before: Record<string, unknown>,
  after: MemberValues,
): string {
  const added = MEMBER_KEYS.filter((key) => key in after && !(key in before));
  const gone = MEMBER_KEYS.filter((key) => key in before && !(key in after));
  // An address that replaces a path, or the reverse, takes over its line.
  const [from, to] = [gone, added].map((keys) => keys.find((key) => key === 'git' || key === 'path'));
  let edited = from && to ? renameKey(text, [...table, from], to) : text;
  for (const [key, value] of Object.entries(after)) {
    if (!isDeepStrictEqual(value, before[key])) edited = setValue(edited, [...table, key], value);
  }
  return gone.reduce((rest, key) => unsetValue(rest, [...table, key]), edited);
}

export function removeMember(file: string, name: string): Promise<void> {
  return edit(file, (text, written) => {
    writtenMember(written, name);
    return removeKey(text, ['repos', name]);
  });
}

function edit(file: string, change: (text: string, written: Written) => string): Promise<void> {
  return oneAtATime(async () => {
    const path = resolve(file);
    const text = readWorkspaceText(path);
    const edited = change(text, parseToml(path, text));
    // An edit leaves [lenses] as it is, so those tables need no check.
    parseWorkspace(path, edited, []);
    if (edited !== text) await saveFile(path, edited);
  });
}

function writtenMember({ workspace, repos = {} }: Written, name: string): Record<string, unknown> {
  requireMember({ name: workspace?.name ?? '', members: Object.keys(repos) }, name);
  return repos[name] ?? {};
}

function sourceOf(repo: string, folder: string): Record<string, string> {
  if (existsSync(repo)) {
    const path = relative(folder, repo).replaceAll(sep, '/');
    // A neighbour moves along with the file; what lies far away does not.
    return { path: path.startsWith('../../') ? resolve(repo) : path || '.' };
  }
  if (repo.includes(':')) return { git: repo };
  throw new ConsoleError('usage', `${repo} is neither a folder nor a git address.`);
}

function nameFor(repo: string, taken: Set<string>): string {
  const address = existsSync(repo) ? resolve(repo) : hideCredentials(repo).replace(/\?.*/, '');
  // macOS may give a folder's accents as separate characters, which nobody types.
  const last =
    address
      .normalize()
      .replace(/[/\\]*(\.git)?[/\\]*$/, '')
      .split(/[/\\:]/)
      .at(-1) ?? '';
  const stem = last.replace(/[*?"<>|\p{Cc}]/gu, '-').replace(/^[.\s-]+|[.\s]+$/g, '') || 'member';
  let name = stem;
  for (let n = 2; taken.has(name.toLowerCase()); n++) name = `${stem}-${n}`;
  taken.add(name.toLowerCase());
  return name;
}
