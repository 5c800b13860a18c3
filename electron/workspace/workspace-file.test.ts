import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ConsoleError } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/time.ts';
import { DEFAULT_PEOPLE } from '../facts/authors.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { findWorkspaceFile, readWorkspaceFile } from './workspace-file.ts';
import { requireMember } from './workspace.ts';

const HEAD = '[workspace]\nname = "nordisk"\n';
const file = join(temporaryFolder(), 'två ord', 'nornir-workspace.toml');
const folder = dirname(file);
mkdirSync(folder);

function read(content: string | Buffer) {
  writeFileSync(file, content);
  return readWorkspaceFile(file, FOLDS);
}

function refusal(content: string | Buffer): string {
  try {
    read(content);
  } catch (error) {
    expect(error).toBeInstanceOf(ConsoleError);
    expect(error).toMatchObject({ code: 'usage', message: expect.stringContaining(file) });
    return (error as Error).message;
  }
  throw new Error('the file was accepted');
}

describe('[people]', () => {
  const people = (lines: string) => `${HEAD}[repos.a]\npath = "a"\n[people]\n${lines}`;

  test('reaches each member', () => {
    expect(read(people('bots = ["*@ci.example.org"]\njoin_names = false')).members[0]?.people).toEqual({
      ...DEFAULT_PEOPLE,
      bots: ['*@ci.example.org'],
      join_names: false,
    });
  });

  test.each([
    ['bots = "ci"', 'people.bots: write a list'],
    ['bots = ["CI <ci@example.org>"]', 'people.bots.0: write the address or the name alone'],
    ['agents = ["ai-*"]', 'people.agents.0: a "*" can only'],
    ['persons = ["Ada"]\nbots = ["ada"]', 'people.bots.0: it is in persons too'],
    ['join_names = "no"', 'people.join_names: write true or false'],
  ])('refuses %s', (lines, message) => {
    expect(refusal(people(lines))).toContain(message);
  });
});

describe('a good file', () => {
  const FULL = `${HEAD}
[repos.engine]
git = "git@example.org:team/engine.git"
branch = "main"

[repos."verktyg-å文"]
path = "../tools"
exclude = ["fixtures/**"]

[console]
poll = "30s"
fetch_timeout = "1h 30m"
`;

  test('gives its members and settings, with defaults for the rest', () => {
    expect(read(FULL)).toMatchObject({
      file,
      name: 'nordisk',
      members: [
        { name: 'engine', git: 'git@example.org:team/engine.git', path: null, branch: 'main', exclude: [] },
        { name: 'verktyg-å文', git: null, path: join(folder, '../tools'), exclude: ['fixtures/**'] },
      ],
      pollMs: 30_000,
      maxDeferMs: 600_000,
      targetLagMs: 300_000,
      fetchTimeoutMs: 5_400_000,
      foldTimeoutMs: 300_000,
      warnings: [],
    });
  });

  test.each([
    ['a byte order mark', `\uFEFF${FULL}`],
    ['CRLF', FULL.replaceAll('\n', '\r\n')],
    ['mixed line ends, and none at the end', FULL.replace('\n', '\r\n').trimEnd()],
    ['comments after values', FULL.replaceAll('"\n', '" # två\n')],
    ['spaces in a header', FULL.replace('[repos.engine]', '[ repos . engine ]')],
    ['a no-break space in a length of time', FULL.replace('1h 30m', '1h\u00a030m')],
    ['odd spacing', FULL.replaceAll(' = ', '\t=  ').replaceAll('\n', '  \n  ')],
    ['spaces pasted round an address', FULL.replace('"git@', '" git@').replace('.git"', '.git "')],
    ['a branch written in full', FULL.replace('"main"', '"refs/heads/main"')],
  ])('reads the same with %s', (_form, text) => {
    expect(read(text)).toEqual(read(FULL));
  });

  test('takes local addresses and folders from where the file is', () => {
    const { members, snapshots } = read(
      `${HEAD}[repos]\na.git = "../a.git"\nb.path = "~/b"\nc.git = "work/c"\n[snapshots]\nfolder = "out"`,
    );
    expect(members.map(({ git, path }) => git ?? path)).toEqual([
      join(folder, '../a.git'),
      join(homedir(), 'b'),
      'work/c',
    ]);
    expect(snapshots.folder).toBe(join(folder, 'out'));
  });

  test('shows a member without its credentials', () => {
    const [member] = read(`${HEAD}[repos.a]\ngit = "https://bot:hunter2@example.org/a.git"`).members;
    expect(member?.git).toContain('hunter2');
    expect(member?.shown).toEqual({ name: 'a', git: 'https://***@example.org/a.git' });
  });

  test('counts a lens parameter as overridden only where it differs from the default', () => {
    const hotspots = (window: string) =>
      read(`${HEAD}[lenses.hotspots]\nwindow = "${window}"`).lenses.hotspots;
    expect(hotspots('90d')).toEqual({ params: { window: 90 * DAY_MS }, overrides: { window: '90d' } });
    expect(hotspots('8760h')).toEqual({ params: { window: 365 * DAY_MS }, overrides: {} });
    expect(read(HEAD).lenses.hotspots).toEqual(hotspots('365d'));
  });

  test('warns of each unknown key, at any depth', () => {
    const { warnings, members } = read(
      `${HEAD}deep_scan = true\n[repos.a]\npath = "a"\nbrnch = "x"\n[lenses.hotspot]\n[lenses.churn]\nweeks = 1
[[alerts.webhooks]]\nurl = "https://example.org"\nformt = "json"\n[extra]`,
    );
    expect(members).toHaveLength(1);
    expect(warnings.toSorted()).toEqual(
      [
        'alerts.webhooks.0.formt',
        'extra',
        'lenses.churn.weeks',
        'lenses.hotspot',
        'repos.a.brnch',
        'workspace.deep_scan',
      ].map((key) => `${file}: ${key}: unknown key, ignored.`),
    );
  });

  test('has at most ten warnings, each of a bounded length', () => {
    const keys = Array.from({ length: 5000 }, (_, n) => `k${n} = 1\n`).join('');
    const { warnings } = read(`${HEAD}"${'a://'.repeat(100_000)}" = 1\n${keys}`);
    expect(warnings.slice(9)).toEqual([`${file}: workspace.k8: unknown key, ignored.`, 'And 4991 more.']);
    expect(warnings[0]!.length).toBeLessThan(file.length + 1100);
  });

  test('warns of a glob with Windows separators, and not of one with escapes', () => {
    expect(read(`${HEAD}[repos.a]\npath = "a"\nexclude = ['app/\\[id\\]', 'docs\\**']`).warnings).toEqual([
      `${file}: repos.a.exclude.1: a backslash only escapes the next character; put "/" between folders.`,
    ]);
  });

  test('with accents as separate characters excludes what git holds, and says why a typed name is not found', () => {
    const workspace = read(`${HEAD}[repos."a\u030a"]\npath = "a"\nexclude = ["tva\u030a/**"]`);
    expect(workspace.members[0]!.exclude).toEqual(['tva\u030a/**', 'tv\u00e5/**']);
    expect(() => requireMember(workspace, '\u00e5')).toThrow('another Unicode form');
  });

  test('is found from a folder below it', () => {
    read(HEAD);
    expect(findWorkspaceFile(join(folder, 'a', 'b'))).toBe(file);
    expect(findWorkspaceFile(dirname(folder))).toBeNull();
  });
});

describe('a bad file is refused with the key and the fix', () => {
  test.each([
    ['', /workspace: start the file with \[workspace\]/],
    [HEAD.replaceAll('\n', '\r'), /line 1.*LF or CRLF/],
    ['[workspace]\nname = 3', /workspace\.name: give the workspace a name/],
    ['[workspace]\nname = "a/b"', /workspace\.name: choose a name without/],
    [`${HEAD}[repos.a]\nurl = "x"`, /repos\.a: give it git = .*\n.*repos\.a\.url: unknown key/],
    [`${HEAD}[repos.three.js]\ngit = "x"`, /repos\.three: .*a dot needs quotes/],
    [`${HEAD}[[repos]]\nname = "a"`, /repos: write each member as \[repos\.NAME\]/],
    [`${HEAD}[repos]\na = "x"`, /repos\.a: write each member as a table/],
    [`${HEAD}[repos.a]\ngit = "--upload-pack=x"`, /repos\.a\.git: .*cannot start with "-"/],
    [`${HEAD}[repos.a]\ngit = " -x"`, /repos\.a\.git: .*cannot start with "-"/],
    [`${HEAD}[repos.a]\ngit = "ssh://-oProxyCommand=x/a"`, /repos\.a\.git: .*cannot start with "-"/],
    [`${HEAD}[repos.a]\ngit = "x"\nbranch = "-b"`, /repos\.a\.branch: .*no "-" at the start/],
    [`${HEAD}[repos.a]\ngit = "x"\nbranch = "a:b"`, /repos\.a\.branch: /],
    [`${HEAD}[repos.a]\npath = "C:\\tools"`, /repos\.a\.path: .*single quotes/],
    [`${HEAD}[repos.a]\npath = "C:\\work"`, /line 4, column \d+, path: .*single quotes/],
    [`${HEAD}[repos.a]\npath = "a"\nexclude = "docs"`, /repos\.a\.exclude: write a list/],
    [`${HEAD}[repos.a]\npath = "a"\nexclude = ["!docs"]`, /repos\.a\.exclude\.0: .*"!"/],
    [`${HEAD}[repos.a]\npath = "a"\n[repos.a]`, /line 5.*once/],
    [`${HEAD}[repos.App]\npath = "a"\n[repos.app]\npath = "b"`, /repos\.app: .*share a folder with "App"/],
    [`${HEAD}[repos."\u00e5"]\npath = "a"\n[repos."a\u030a"]\npath = "b"`, /share a folder/],
    [`${HEAD}[repos.å]\npath = "a"`, /line 3.*quotes round a name/],
    ['[workspace]\nname = “nordisk”', /line 2.*straight quotes/],
    ['[workspace]\nname = «nordisk»', /line 2.*straight quotes/],
    [`\`\`\`toml\n${HEAD}\`\`\``, /line 1.*code fence/],
    [`${HEAD}<<<<<<< HEAD`, /line 3.*merge conflict/],
    ['[workspace]\nname = "a",', /line 2.*no comma/],
    [`${HEAD}; the fleet`, /line 3.*comment with #/],
    ['{\\rtf1\\ansi [workspace]}', /line 1.*plain text/],
    ['[workspace]\nname\u00a0= "a"', /line 2.*invisible character/],
    ['[workspace]\nname\u202f= "a"', /line 2.*invisible character/],
    [`${HEAD}\uFEFF[console]`, /line 3.*invisible character/],
    ['\uFEFF[work space]', /line 1.*Write a table/],
    [`${HEAD}[repos.a]\ngit = "x:a.git\u200b"`, /repos\.a\.git: .*invisible character/],
    [`${HEAD}[repos.a]\npath = "\\tools"`, /repos\.a\.path: .*single quotes/],
    [`${HEAD}[snapshots]\nfolder = "out\\new"`, /snapshots\.folder: .*single quotes/],
    [`${HEAD}[console]\nmax_defer = "1000000y"`, /console\.max_defer: write at most/],
    [`${HEAD}[console]\npoll = 60`, /console\.poll: write a length of time with its unit/],
    [`${HEAD}[console]\npoll = "0s"`, /console\.poll: write a length of time from/],
    [`${HEAD}[lenses.hotspots]\nwindow = "soon"`, /lenses\.hotspots\.window: write a length of time/],
    [`${HEAD}[alerts]\ntimezone = "Mars"`, /alerts\.timezone: write the IANA name/],
  ])('%j', (text, message) => {
    expect(refusal(text)).toMatch(message);
  });

  test.each([
    '../x',
    'a:b',
    'a\\b',
    '.',
    '..',
    '.git',
    '-a',
    'a ',
    'a\n',
    '',
    'NUL',
    '__proto__',
    'x'.repeat(101),
  ])('a member named %j', (name) => {
    expect(refusal(`${HEAD}[repos.${JSON.stringify(name)}]\npath = "a"`)).toMatch(/repos\..*: .*name/);
  });

  test('a syntax error never quotes its line, which may hold a password', () => {
    expect(refusal(`${HEAD}[repos.a]\ngit = https://bot:hunter2@example.org/a`)).not.toContain('hunter2');
  });

  test('a file that is missing, a folder, or not UTF-8', () => {
    expect(() => readWorkspaceFile(join(folder, 'gone.toml'), FOLDS)).toThrow(
      /gone\.toml: there is no such file/,
    );
    expect(() => readWorkspaceFile(folder, FOLDS)).toThrow(/not a file/);
    expect(refusal(Buffer.from(`\uFEFF${HEAD}`, 'utf16le'))).toMatch(/encoding UTF-8/);
    expect(refusal(Buffer.from(HEAD, 'utf16le'))).toMatch(/UTF-16.*encoding UTF-8/);
    expect(refusal(Buffer.from(`${HEAD}# två`, 'latin1'))).toMatch(/encoding UTF-8/);
  });

  test('a file past a limit', () => {
    const withMembers = (count: number) =>
      HEAD + Array.from({ length: count }, (_, n) => `[repos.m${n}]\npath = "a"\n`).join('');
    expect(read(withMembers(1000)).members).toHaveLength(1000);
    expect(refusal(withMembers(1001))).toMatch(/at most 1000 members/);
    expect(refusal(`${HEAD}#${'x'.repeat(2 ** 20)}`)).toMatch(/over 1 MiB/);
    expect(refusal(HEAD + '[[alerts.webhooks]]\nurl_env = "A"\n'.repeat(1001))).toMatch(
      /at most 1000 webhooks\.$/,
    );
    for (const opening of ['[', '{a='])
      expect(refusal(`${HEAD}x = ${opening.repeat(100_000)}`)).toMatch(
        /nested structures\. No setting needs/,
      );
  });
});
