import { MAX_IMPACT_LISTED } from '../../../shared/contract/impact.ts';
import { type Check, type Context, type Disagreement, type Member, share } from '../check.ts';
import { git } from '../git.ts';

/** Called through their type, so that `git grep Type::name` finds the calls. */
const BY_PATH = {
  http: [
    'HeaderValue::from_static',
    'HeaderValue::from_str',
    'HeaderValue::from_maybe_shared',
    'HeaderName::from_bytes',
    'HeaderMap::new',
    'HeaderMap::with_capacity',
    'Request::builder',
    'Response::new',
    'StatusCode::from_u16',
    'Uri::from_static',
  ],
  bytes: ['Bytes::from_static', 'Bytes::copy_from_slice', 'Bytes::new', 'BytesMut::with_capacity'],
};
/** Called on a value, so that `git grep .name(` also finds other types' methods. */
const ON_VALUES = {
  http: ['HeaderValue::to_str', 'HeaderMap::get_all', 'StatusCode::is_success'],
  bytes: ['BytesMut::freeze', 'BytesMut::split_to', 'BufMut::put_u8'],
};
const MIN_CONFIRMED = 0.9;

/** A function of another member that names the sought one. Impact lists a function's calls of one name once. */
interface Site {
  /** `MEMBER PATH:FIRST LINE OF THE FUNCTION` */
  id: string;
  line: string;
}

function siteAt({ repo, table }: Member, path: string, line: number): string {
  const functions = table('symbol_facts').find((file) => file.path === path)?.facts ?? [];
  const around = functions.findLast((each) => each.line <= line && line <= each.endLine);
  return `${repo} ${path}:${around?.line ?? 0}`;
}

function grep(member: Member, pattern: string): Site[] {
  let found: string;
  try {
    found = git(member.gitDir, 'grep', '-nIzE', pattern, member.head);
  } catch (error) {
    if ((error as { status: number }).status === 1) return [];
    throw error;
  }
  return found.split('\n').flatMap((row) => {
    const [name = '', line, text = ''] = row.split('\0');
    const path = name.slice(member.head.length + 1);
    if (!path.endsWith('.rs') || /^\s*(\/\/|\*\s)/.test(text)) return [];
    return { id: siteAt(member, path, Number(line)), line: `${line}: ${text.trim()}` };
  });
}

interface Compared {
  name: string;
  /** Each is listed once. */
  certain: string[];
  guessed: string[];
  grepped: Map<string, string>;
}

async function compare(
  { members, request }: Context,
  repo: string,
  name: string,
  pattern: string,
): Promise<Compared> {
  const others = new Map(
    members.filter((member) => member.repo !== repo).map((member) => [member.repo, member]),
  );
  const { callers } = await request('impact.of', { repo, name, othersOnly: true, limit: MAX_IMPACT_LISTED });
  const sitesOf = (isCertain: boolean): Set<string> =>
    new Set(
      callers
        .filter(({ certain }) => certain === isCertain)
        .map((each) => siteAt(others.get(each.repo) as Member, each.path, each.line)),
    );
  const grepped = new Map(
    [...others.values()].flatMap((member) => grep(member, pattern)).map(({ id, line }) => [id, line]),
  );
  return {
    name,
    certain: [...sitesOf(true)],
    guessed: [...sitesOf(false).difference(sitesOf(true))],
    grepped,
  };
}

function tally(
  what: string,
  all: readonly Compared[],
): { lines: string[]; certain: number; confirmed: number } {
  const count = (pick: (each: Compared) => string[]): { listed: number; confirmed: number } => ({
    listed: all.flatMap(pick).length,
    confirmed: all.flatMap((each) => pick(each).filter((id) => each.grepped.has(id))).length,
  });
  const [certain, guessed] = [count((each) => each.certain), count((each) => each.guessed)];
  const grepped = all.reduce((sum, each) => sum + each.grepped.size, 0);
  return {
    lines: [
      `${all.length} ${what}: git grep confirms ${share(certain.confirmed, certain.listed)} certain callers and ${share(guessed.confirmed, guessed.listed)} guesses`,
      `  of what git grep finds, ${share(certain.confirmed, grepped)} are certain, and ${share(certain.confirmed + guessed.confirmed, grepped)} listed`,
    ],
    certain: certain.listed,
    confirmed: certain.confirmed,
  };
}

function disagreementsOf({ name, certain, guessed, grepped }: Compared): Disagreement[] {
  const unconfirmed = (ids: string[], kind: string): Disagreement[] =>
    ids.filter((id) => !grepped.has(id)).map((id) => ({ kind, example: `${name} in ${id}` }));
  return [
    ...unconfirmed(certain, 'certain, and not found by git grep'),
    ...unconfirmed(guessed, 'a guess, and not found by git grep'),
    ...[...grepped]
      .filter(([id]) => !certain.includes(id) && !guessed.includes(id))
      .map(([id, line]) => ({ kind: 'found by git grep alone', example: `${name} in ${id}, line ${line}` })),
  ];
}

export const impactCheck: Check = {
  name: 'impact',
  against: 'git grep in the other members, for 20 public functions of http and bytes',
  async run(context) {
    if (!['http', 'bytes'].every((repo) => context.members.some((member) => member.repo === repo)))
      return {
        agreement: ['not run: it needs the members http and bytes'],
        disagreements: [],
        passed: false,
      };
    const compareAll = (
      names: Record<string, string[]>,
      patternOf: (name: string) => string,
    ): Promise<Compared[]> =>
      Promise.all(
        Object.entries(names).flatMap(([repo, own]) =>
          own.map((name) => compare(context, repo, name, patternOf(name))),
        ),
      );
    const byPath = await compareAll(BY_PATH, (name) => `\\b${name.replace('::', '(::<.*>)?::')}\\b`);
    const onValues = await compareAll(ON_VALUES, (name) => `\\.${name.split('::')[1]}\\(|\\b${name}\\b`);
    const all = [...byPath, ...onValues];
    const total = tally('in all', all);
    return {
      agreement: [
        tally('called through their type', byPath),
        tally('called on values', onValues),
        total,
      ].flatMap(({ lines }) => lines),
      disagreements: all.flatMap(disagreementsOf),
      passed: total.confirmed >= MIN_CONFIRMED * total.certain && total.certain > 0,
    };
  },
};
