import { z } from 'zod';
import { duration } from '../../shared/duration.ts';
import { DAY_MS, formatDuration } from '../../shared/time.ts';
import type { Fold } from '../facts/define-fold.ts';
import { changeSettings, ruleSettings } from './finding-settings.ts';
import { type DispatchSettings, dispatchSettings } from './on-call-settings.ts';
import { peopleSettings } from './people-settings.ts';
import { pathText, table, text } from './setting-types.ts';

const MAX_MEMBERS = 1000;
const MAX_NAME_BYTES = 100;
const MAX_PATTERNS = 1000;
const MAX_BINARIES = 100;
const SHORTEST_WAIT_MS = 10;
const LONGEST_WAIT_MS = 24 * DAY_MS;
// Its end must still be a date.
const LONGEST_DEFER_YEARS = 100_000;

/** A key as TOML writes it. */
export function formatKey(path: readonly PropertyKey[]): string {
  return path.map((part) => (/^[\w-]+$/.test(String(part)) ? String(part) : JSON.stringify(part))).join('.');
}

/** A name is a folder on any system, and a part of a job's key. */
function faultOfName(name: string): string | null {
  if (name === '') return 'a name cannot be empty';
  if (/[/\\:*?"<>|\p{Cc}\p{Bidi_Control}]/u.test(name))
    return 'choose a name without control characters or any of / \\ : * ? " < > |';
  if (/^[.\s-]|[.\s]$/.test(name))
    return 'choose a name that does not start with "-", nor start or end with "." or a space';
  if (/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name))
    return 'choose another name: Windows reserves this one';
  return Buffer.byteLength(name) > MAX_NAME_BYTES ? `choose a name of at most ${MAX_NAME_BYTES} bytes` : null;
}

const address = text('write the address in quotes, such as "git@example.org:team/engine.git"').refine(
  (git) => !/^([a-z+]+:\/\/)?([^/@]*@)?-/i.test(git),
  'an address or its host cannot start with "-", which git would read as an option',
);

// The rules of git-check-ref-format.
const NOT_A_BRANCH = /^-|[ ~^:?*[\\]|\.\.|@\{|(^|\/)[./]|[./]$|\.lock(\/|$)/;

const branch = text('write the name of a branch in quotes, such as "main"')
  .overwrite((name) => name.replace(/^refs\/heads\//, ''))
  .refine(
    (name) => !NOT_A_BRANCH.test(name),
    'write a name that git allows for a branch: no "-" at the start, and no spaces or any of ~ ^ : ? * [ \\ ..',
  );

const PATTERNS_FIX = 'write a list of patterns in quotes, such as ["fixtures/**"]';
const pattern = pathText(PATTERNS_FIX).regex(
  /^[^!]/,
  'list only what to leave out: a pattern cannot start with "!"',
);
const patterns = z
  .array(pattern, { error: PATTERNS_FIX })
  .max(MAX_PATTERNS, `list at most ${MAX_PATTERNS} patterns`)
  .optional();

const BINARIES_FIX = 'write a list of files in quotes, such as ["../engine/target/release/engine"]';
const binaries = z
  .array(pathText(BINARIES_FIX), { error: BINARIES_FIX })
  .max(MAX_BINARIES, `list at most ${MAX_BINARIES} files`)
  .optional();

const member = table(
  {
    git: address.optional(),
    path: pathText('write a folder in quotes, such as "../tools"').optional(),
    branch: branch.optional(),
    exclude: patterns,
    fixtures: patterns,
    binaries,
  },
  'write each member as a table, [repos.NAME], with git or path on a line below',
).refine(
  ({ git, path }) => git !== undefined || path !== undefined,
  'give it git = "ADDRESS" or path = "FOLDER"; a name with a dot needs quotes, as in [repos."a.b"]',
);
export type MemberTable = z.output<typeof member>;
export const GLOB_KEYS = ['exclude', 'fixtures'] as const;

const memberNames = z.unknown().superRefine((repos, context) => {
  const names = typeof repos === 'object' ? Object.keys(repos ?? {}) : [];
  if (names.length > MAX_MEMBERS) {
    const message = `a workspace holds at most ${MAX_MEMBERS} members, and this has ${names.length}; split it`;
    context.addIssue({ code: 'custom', message });
    return;
  }
  const taken = new Map<string, string>();
  for (const name of names) {
    const folded = name.normalize().toLowerCase();
    const twin = taken.get(folded);
    taken.set(folded, name);
    let message = faultOfName(name);
    if (name === '__proto__') message = 'choose another name: this one is reserved';
    if (twin !== undefined) message = `rename it: on some disks it would share a folder with "${twin}"`;
    if (message !== null) context.addIssue({ code: 'custom', path: [name], message });
  }
});

const wait = (byDefault: string): z.ZodPrefault<typeof duration> =>
  duration
    .refine(
      (ms) => !(ms < SHORTEST_WAIT_MS || ms > LONGEST_WAIT_MS),
      `write a length of time from ${formatDuration(SHORTEST_WAIT_MS)} to ${formatDuration(LONGEST_WAIT_MS)}`,
    )
    .prefault(byDefault);

const NAME_FIX = 'give the workspace a name in quotes, as name = "my-team" under [workspace]';

const fixedSections = table({
  workspace: table(
    {
      name: z.string({ error: NAME_FIX }).superRefine((name, context) => {
        const message = faultOfName(name);
        if (message !== null) context.addIssue({ code: 'custom', message });
      }),
    },
    'start the file with [workspace], and name = "my-team" on the line below',
  ),
  repos: memberNames
    .pipe(z.record(z.string(), member, { error: 'write each member as [repos.NAME]' }))
    .prefault({}),
  people: peopleSettings,
  findings: ruleSettings,
  changes: changeSettings,
  console: table({
    poll: wait('60s'),
    max_defer: duration
      .refine(
        (ms) => !(ms > LONGEST_DEFER_YEARS * 365.25 * DAY_MS),
        `write at most ${LONGEST_DEFER_YEARS} years`,
      )
      .prefault('10m'),
    target_lag: wait('5m'),
    fetch_timeout: wait('10m'),
    fold_timeout: wait('5m'),
  }).prefault({}),
});

/** The feeds and lenses, each of which has a `[lenses.NAME]` table. */
export type Tunable = readonly Pick<Fold, 'name' | 'params'>[];

export type WorkspaceTables = z.output<typeof fixedSections> &
  DispatchSettings & { lenses: Record<string, Record<string, unknown>> };

export function workspaceSchema(folds: Tunable): z.ZodType<WorkspaceTables> {
  const lenses = folds.map(({ name, params }) => [name, table(params?.shape ?? {}).prefault({})] as const);
  return fixedSections.extend({
    lenses: table(Object.fromEntries(lenses)).prefault({}),
    ...dispatchSettings.shape,
  });
}
