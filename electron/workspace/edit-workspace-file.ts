import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { MemberSettings } from '../../shared/contract/workspace.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { hideCredentials, restoreCredentials } from './credentials.ts';
import { type TomlValue, addTable, removeKey, renameKey, setValue } from './edit-toml.ts';
import { parseToml } from './parse-toml.ts';
import { saveFile } from './save-file.ts';
import { parseWorkspace, readWorkspaceText } from './workspace-file.ts';
import { requireMember } from './workspace.ts';

/** What an edit needs of a file, which may not yet be a good one. */
interface Written {
  workspace?: { name?: string };
  repos?: Record<string, Record<string, unknown>>;
}

const MEMBER_KEYS = ['git', 'path', 'branch', 'exclude'] as const;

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

/** Adds a member, or edits the one named `replace`. Keys that `settings` does not know of stay. */
export function saveMember(file: string, settings: MemberSettings, replace?: string): Promise<void> {
  return edit(file, (text, written) => {
    const { name } = settings;
    if (name !== replace && Object.hasOwn(written.repos ?? {}, name)) {
      throw new ConsoleError('usage', `The workspace has a member named ${JSON.stringify(name)} already.`);
    }
    const before = replace === undefined ? {} : writtenMember(written, replace);
    const values = valuesOf(settings, before);
    if (replace === undefined) return addTable(text, ['repos', name], values);

    let edited = text;
    for (const [key, value] of Object.entries(values)) {
      if (!isDeepStrictEqual(value, before[key])) edited = setValue(edited, ['repos', replace, key], value);
    }
    for (const key of MEMBER_KEYS) if (!(key in values)) edited = removeKey(edited, ['repos', replace, key]);
    return name === replace ? edited : renameKey(edited, ['repos', replace], name);
  });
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

/** The keys to write. A field of a form that was left empty is no key. */
function valuesOf(settings: MemberSettings, before: Record<string, unknown>): Record<string, TomlValue> {
  const values: Record<string, TomlValue> = {};
  for (const key of MEMBER_KEYS) {
    const given = settings[key] ?? '';
    const value = typeof given === 'string' ? given.trim() : given.map((item) => item.trim()).filter(Boolean);
    if (value.length > 0) values[key] = value;
  }
  if (typeof values.git === 'string') {
    const restored = restoreCredentials(values.git, typeof before.git === 'string' ? before.git.trim() : '');
    if (restored === null) {
      throw new ConsoleError(
        'usage',
        'Hidden credentials are kept only for the same host. Type the whole address.',
      );
    }
    values.git = restored;
  } else if (values.path === undefined) {
    throw new ConsoleError('usage', 'Give the member a git address or a path.');
  }
  return values;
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
