import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { hideCredentials } from './credentials.ts';
import { WORKSPACE_FILE_NAME } from './find-workspace-file.ts';
import { type Table, parseToml } from './parse-toml.ts';
import {
  GLOB_KEYS,
  type MemberTable,
  type Tunable,
  type WorkspaceTables,
  formatKey,
  workspaceSchema,
} from './workspace-schema.ts';
import type { WatchedBinary, Workspace, WorkspaceMember } from './workspace.ts';

export { WORKSPACE_FILE_NAME, findWorkspaceFile } from './find-workspace-file.ts';

const MAX_FILE_BYTES = 2 ** 20;
const REMARKS_SHOWN = 10;
const KEY_SHOWN_CHARS = 1000;
// Before a bracket or the like it is an escape that was meant.
const BACKSLASH_AS_SEPARATOR = /\\(?![[\]{}()?!|])/;

/** An error or a warning, and the key that it is about. */
interface Remark {
  path: PropertyKey[];
  message: string;
}

export function readWorkspaceFile(file: string, folds: Tunable): Workspace {
  return parseWorkspace(resolve(file), readWorkspaceText(resolve(file)), folds);
}

/** As saved, with any byte order mark. */
export function readWorkspaceText(file: string): string {
  const refuse = (problem: string): ConsoleError => new ConsoleError('usage', `${file}: ${problem}`);
  let bytes: Buffer;
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error(`it is not a file. Name the ${WORKSPACE_FILE_NAME} itself.`);
    if (stats.size > MAX_FILE_BYTES) throw new Error('it is over 1 MiB, the limit for a workspace file.');
    bytes = readFileSync(file);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw refuse(
      isMissing ? 'there is no such file. `nornir-console init NAME` writes one.' : messageOf(error),
    );
  }
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw refuse('it is not UTF-8 text. Save it again with the encoding UTF-8.');
  }
}

/** `file` is absolute: messages name it, and relative paths start from its folder. */
export function parseWorkspace(file: string, text: string, folds: Tunable): Workspace {
  const written = parseToml(file, text);
  const warnings: Remark[] = [];
  const { workspace, repos, people, console, lenses, ...dispatch } = check(
    file,
    written,
    workspaceSchema(folds),
    warnings,
  );
  const folder = dirname(file);
  if (dispatch.snapshots.folder) dispatch.snapshots.folder = resolvePath(folder, dispatch.snapshots.folder);
  return {
    ...dispatch,
    file,
    name: workspace.name,
    members: Object.entries(repos).map(([name, table]) => ({ ...toMember(folder, name, table), people })),
    pollMs: console.poll,
    maxDeferMs: console.max_defer,
    targetLagMs: console.target_lag,
    fetchTimeoutMs: console.fetch_timeout,
    foldTimeoutMs: console.fold_timeout,
    lenses: lensSettings(folds, lenses, (written.lenses ?? {}) as Record<string, Table>),
    warnings: toLines(file, [...warnings, ...windowsGlobs(repos)]),
  };
}

/** Takes each unknown key out of `written`, with a warning, and then checks the rest. */
function check(
  file: string,
  written: Table,
  schema: z.ZodType<WorkspaceTables>,
  warnings: Remark[],
): WorkspaceTables {
  const result = schema.safeParse(written);
  if (result.success) return result.data;

  const unknown = result.error.issues.filter((issue) => issue.code === 'unrecognized_keys');
  for (const { path, keys } of unknown) {
    const table = path.reduce((outer, key) => outer[key] as Table, written);
    for (const key of keys) {
      Reflect.deleteProperty(table, key);
      warnings.push({ path: [...path, key], message: 'unknown key, ignored' });
    }
  }
  if (unknown.length > 0) return check(file, written, schema, warnings);

  // A misspelt key is often why another is missing, so the warnings come along.
  throw new ConsoleError('usage', toLines(file, [...result.error.issues, ...warnings]).join('\n'));
}

/** They are valid, and would silently match nothing. */
function windowsGlobs(repos: Record<string, MemberTable>): Remark[] {
  const message = 'a backslash only escapes the next character; put "/" between folders';
  return Object.entries(repos).flatMap(([name, member]) =>
    GLOB_KEYS.flatMap((key) =>
      (member[key] ?? []).flatMap((glob, index) =>
        BACKSLASH_AS_SEPARATOR.test(glob) ? { path: ['repos', name, key, index], message } : [],
      ),
    ),
  );
}

/** Bounded, since warnings travel with every ledger. */
function toLines(file: string, remarks: Remark[]): string[] {
  const lines = remarks
    .slice(0, REMARKS_SHOWN)
    .map(({ path, message }) =>
      hideCredentials(`${file}: ${formatKey(path).slice(0, KEY_SHOWN_CHARS)}: ${message}.`),
    );
  return remarks.length > lines.length ? [...lines, `And ${remarks.length - lines.length} more.`] : lines;
}

function resolvePath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=$|[/\\])/, homedir));
}

/** A name pasted from macOS has its accents as separate characters, and git there commits them joined. */
function withJoinedAccents(glob: string): string[] {
  return glob === glob.normalize() ? [glob] : [glob, glob.normalize()];
}

/** A binary has its file's name, or where two files share one, its path as written. */
function toBinaries(folder: string, paths: string[]): WatchedBinary[] {
  return paths.map((path) => ({
    name: paths.some((other) => other !== path && basename(other) === basename(path)) ? path : basename(path),
    path: resolvePath(folder, path),
  }));
}

function toMember(folder: string, name: string, table: MemberTable): Omit<WorkspaceMember, 'people'> {
  const { git = null, path, branch = null, exclude = [], fixtures, binaries } = table;
  // Any other address goes to git as written, since the user's `insteadOf` may give it a meaning.
  const isFolder =
    git !== null && !git.includes(':') && (/^[.~]/.test(git) || existsSync(resolve(folder, git)));
  return {
    name,
    git: isFolder ? resolvePath(folder, git) : git,
    path: path === undefined ? null : resolvePath(folder, path),
    branch,
    exclude: exclude.flatMap(withJoinedAccents),
    ...(fixtures && { fixtures: fixtures.flatMap(withJoinedAccents) }),
    ...(binaries && { binaries: toBinaries(folder, [...new Set(binaries)]) }),
    shown: { name, ...table, ...(git !== null && { git: hideCredentials(git) }) },
  };
}

function lensSettings(
  folds: Tunable,
  parsed: Record<string, Table>,
  written: Record<string, Table>,
): Workspace['lenses'] {
  const settings: Workspace['lenses'] = {};
  for (const fold of folds) {
    if (!fold.params) continue;
    const defaults = fold.params.parse({});
    const params = parsed[fold.name] ?? defaults;
    const overrides = Object.entries(written[fold.name] ?? {})
      .filter(([key]) => !isDeepStrictEqual(params[key], defaults[key]))
      .sort(([a], [b]) => (a < b ? -1 : 1));
    settings[fold.name] = { params, overrides: Object.fromEntries(overrides) };
  }
  return settings;
}
