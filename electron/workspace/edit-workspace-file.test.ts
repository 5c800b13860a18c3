import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { FOLDS } from '../lenses/folds.ts';
import { setValue } from './edit-toml.ts';
import { createWorkspaceFile, removeMember, saveMember } from './edit-workspace-file.ts';
import { parseToml } from './parse-toml.ts';
import { readWorkspaceFile } from './workspace-file.ts';

const file = join(temporaryFolder(), 'nornir-workspace.toml');
const text = () => readFileSync(file, 'utf8');
const shown = () => readWorkspaceFile(file, FOLDS).members.map((member) => member.shown);

const WRITTEN = `# Our fleet
[workspace]
name = "nordisk"

[repos.engine]   # the big one
  git    = 'https://bot:hunter2@example.org/engine.git'  # read only
  branch = "main"
  deep_scan = true

[repos.tools]
path = "../tools"
exclude = [
  "fixtures/**", # large
]
# branch = "next"

# How often
[console]
poll = "30s"
`;
const ENGINE = { name: 'engine', git: 'https://***@example.org/engine.git', branch: 'main' };

describe.each([
  ['LF', (plain: string) => plain],
  ['a byte order mark and CRLF', (plain: string) => `\uFEFF${plain.replaceAll('\n', '\r\n')}`],
])('an edit changes only its own lines of a file with %s', (_form, saved) => {
  test.each([
    [
      'add',
      () => saveMember(file, { name: 'a.b', git: 'x:y', branch: ' ', exclude: [''] }),
      '"next"\n',
      '"next"\n\n[repos."a.b"]\ngit = "x:y"\n',
    ],
    ['nothing', () => saveMember(file, ENGINE, 'engine'), '', ''],
    ['change a key', () => saveMember(file, { ...ENGINE, branch: 'dev' }, 'engine'), '"main"', '"dev"'],
    [
      'add a key',
      () => saveMember(file, { ...ENGINE, exclude: ['a', 'b'] }, 'engine'),
      'true\n',
      'true\n  exclude = ["a", "b"]\n',
    ],
    ['drop a key', () => saveMember(file, { ...ENGINE, branch: '' }, 'engine'), '  branch = "main"\n', ''],
    [
      'rename',
      () => saveMember(file, { ...ENGINE, name: 'motör' }, 'engine'),
      'repos.engine',
      'repos."motör"',
    ],
    ['remove', () => removeMember(file, 'engine'), /\[repos.engine[^]*true\n\n/, ''],
  ])('%s', async (_edit, edit, before, after) => {
    writeFileSync(file, saved(WRITTEN));
    await edit();
    expect(text()).toBe(saved(WRITTEN.replace(before, after)));
  });
});

test.each([
  ['inline tables', '[workspace]\nname = "w"\n[repos]\na = { path = "a", branch = "x" }\nb = { path = "b" }'],
  ['dotted keys', '[workspace]\nname = "w"\n[repos]\na.path = "a"\nb.path = "b"\na.branch = "x"'],
  [
    'dotted keys at the top',
    'workspace.name = "w"\nrepos.a.path = "a"\nrepos.a.branch = "x"\nrepos.b.path = "b"\n',
  ],
  ['one inline table', 'repos = { a = { branch = "x", path = "a" }, b.path = "b" }\n[workspace]\nname = "w"'],
])('members written as %s can be edited', async (_form, written) => {
  writeFileSync(file, written);
  await saveMember(file, { name: 'c', git: 'x:c', exclude: ['"q"\\'] }, 'a');
  await saveMember(file, { name: 'd', path: 'd' });
  await removeMember(file, 'b');
  expect(shown()).toEqual([
    { name: 'c', git: 'x:c', exclude: ['"q"\\'] },
    { name: 'd', path: 'd' },
  ]);
});

const TOOLS = '[workspace]\nname = "w"\n[repos.tools]\n';
const COMMENTED = `path = "../tools"  # on the big disk
exclude = [ # slow
  # from upstream
  'a/#*', # large, old
  "b",
  "c" # last
  # "d",
]
`;
test('an edit of other keys keeps `fixtures`, and one of `fixtures` is written', async () => {
  writeFileSync(file, '[workspace]\nname = "w"\n[repos.a]\npath = "a"\nfixtures = ["corpus"]\n');
  const opened = shown()[0]!;
  await saveMember(file, { ...opened, branch: 'next' }, 'a', opened);
  expect(shown()).toEqual([{ name: 'a', path: 'a', branch: 'next', fixtures: ['corpus'] }]);
  await saveMember(file, { ...opened, fixtures: ['corpus', 'stress'] }, 'a', opened);
  expect(shown()).toEqual([{ name: 'a', path: 'a', branch: 'next', fixtures: ['corpus', 'stress'] }]);
});

const OPENED = { name: 'tools', path: '../tools', exclude: ['a/#*', 'b', 'c'] };

describe.each(['\n', '\r\n'])('an edit deletes no comment, with line ends %j', (newline) => {
  test.each([
    ['add a pattern', { exclude: ['a/#*', 'x', 'b', 'c'] }, '  "b"', '  "x",\n  "b"'],
    ['add a last one', { exclude: ['a/#*', 'b', 'c', 'x'] }, '"c" # last', '"c", # last\n  "x"'],
    ['change one', { exclude: ['x', 'b', 'c'] }, "'a/#*'", '"x"'],
    ['remove one', { exclude: ['b', 'c'] }, "'a/#*', ", ''],
    ['move one', { exclude: ['b', 'a/#*', 'c'] }, /( {2}# from[^]*old\n)( {2}"b",\n)/, '$2$1'],
    ['remove all', { exclude: [] }, /'a\/#\*', |"b",\n {2}"c" /g, ''],
    ['replace the path', { path: '', git: 'x:y' }, 'path = "../tools"', 'git = "x:y"'],
  ])('%s', async (_edit, change, before, after) => {
    const saved = (table: string) => (TOOLS + table).replaceAll('\n', newline);
    writeFileSync(file, saved(COMMENTED));
    await saveMember(file, { ...OPENED, ...change }, 'tools', OPENED);
    expect(text()).toBe(saved(COMMENTED.replace(before, after)));
  });
});

test('the comment on a key that is dropped stays', async () => {
  writeFileSync(file, `${TOOLS}git = "x:y"\n  branch = "next" # until May\n`);
  await saveMember(file, { name: 'tools', git: 'x:y' }, 'tools');
  expect(text()).toBe(`${TOOLS}git = "x:y"\n  # until May\n`);
});

test('any array, however it is laid out, gets its new patterns and keeps its comments', () => {
  const gap = fc
    .array(fc.constantFrom(' ', '\n', '\n  ', ' # a, "b" ]\n'), { maxLength: 3 })
    .map((parts) => parts.join(''));
  const pattern = fc.constantFrom('a', 'b', 'c', 'd,');
  const items = fc.array(fc.tuple(gap, pattern, gap));
  fc.assert(
    fc.property(items, fc.boolean(), gap, fc.array(pattern), (old, comma, end, wanted) => {
      const list = old.map(([before, value, after]) => `${before}'${value}'${after}`).join();
      const written = `exclude = [${list}${comma && old.length > 0 ? ',' : ''}${end}]\n`;
      const edited = setValue(written, ['exclude'], wanted);
      expect(parseToml(file, edited).exclude).toEqual(wanted);
      expect(edited.match(/#.*/g)).toEqual(written.match(/#.*/g));
    }),
    { numRuns: 1000 },
  );
});

describe('what another changed while the dialog was open', () => {
  const THEIRS = `${TOOLS}path = "../moved"\nbranch = "theirs"\nexclude = ["b", "c", "theirs"]\n`;

  test('stays', async () => {
    writeFileSync(file, THEIRS);
    await saveMember(file, { ...OPENED, exclude: ['a/#*', 'c', 'mine'] }, 'tools', OPENED);
    expect(text()).toBe(THEIRS.replace('"b", "c", "theirs"', '"c", "mine", "theirs"'));
  });

  test('is not overwritten by a change of the same key', async () => {
    writeFileSync(file, THEIRS);
    await expect(saveMember(file, { ...OPENED, branch: 'mine' }, 'tools', OPENED)).rejects.toThrow(
      /branch.*"theirs"/,
    );
    await saveMember(file, { ...OPENED, branch: 'theirs' }, 'tools', OPENED);
    expect(text()).toBe(THEIRS);
  });
});

test('hidden credentials follow an edited address on the same host', async () => {
  writeFileSync(file, WRITTEN);
  await saveMember(file, { ...ENGINE, git: 'https://***@example.org/moved.git' }, 'engine');
  expect(readWorkspaceFile(file, FOLDS).members[0]?.git).toBe('https://bot:hunter2@example.org/moved.git');
});

test.each([
  [() => saveMember(file, { ...ENGINE, git: 'https://***@example.com/engine.git' }, 'engine'), /same host/],
  [() => saveMember(file, { ...ENGINE, name: 'copy' }), /same host/],
  [() => saveMember(file, { name: 'tools', path: 'x' }), /"tools" already/],
  [() => saveMember(file, { ...ENGINE, name: 'Tools' }, 'engine'), /share a folder/],
  [() => saveMember(file, { name: '../x', path: 'x' }), /choose a name/],
  [() => saveMember(file, { name: 'x', git: '-x' }), /cannot start with "-"/],
  [() => saveMember(file, { name: 'x' }), /address or a path/],
  [() => saveMember(file, ENGINE, 'gone'), /already|no member/],
  [() => removeMember(file, 'constructor'), /nordisk has no member "constructor". It has: engine, tools/],
])('a refused edit leaves the file as it was (%#)', async (edit, message) => {
  writeFileSync(file, WRITTEN);
  await expect(edit()).rejects.toMatchObject({ code: 'usage', message: expect.stringMatching(message) });
  expect(text()).toBe(WRITTEN);
});

test('edits made at once all land', async () => {
  writeFileSync(file, '[workspace]\nname = "w"');
  await Promise.all(['a', 'b', 'c'].map((name) => saveMember(file, { name, path: name })));
  expect(shown().map(({ name }) => name)).toEqual(['a', 'b', 'c']);
});

test('a new file names its members after their sources, and replaces no file', async () => {
  const folder = temporaryFolder();
  const created = join(folder, 'new', 'nornir-workspace.toml');
  mkdirSync(join(folder, 'tools'));
  await expect(createWorkspaceFile(created, 'w', [join(folder, 'typo')])).rejects.toThrow(
    /neither a folder nor/,
  );
  await expect(createWorkspaceFile(created, 'a:b', [])).rejects.toThrow(/workspace\.name/);
  expect(existsSync(created)).toBe(false);

  await createWorkspaceFile(created, 'w', [
    join(folder, 'tools'),
    'git@example.org:Tools.git',
    'https://example.org/a/b.js/',
    'example.org:tva\u030a',
  ]);
  expect(readWorkspaceFile(created, FOLDS).members.map((member) => member.shown)).toEqual([
    { name: 'tools', path: '../tools' },
    { name: 'Tools-2', git: 'git@example.org:Tools.git' },
    { name: 'b.js', git: 'https://example.org/a/b.js/' },
    { name: 'tv\u00e5', git: 'example.org:tva\u030a' },
  ]);
  await expect(createWorkspaceFile(created, 'w', [])).rejects.toThrow(/exists already/);
});
