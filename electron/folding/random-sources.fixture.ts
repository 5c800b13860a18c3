export type Random = (below: number) => number;

const STEMS = ['lib', 'a', 'b', 'deep/a', 'deep/mod', 'a_test', 'vendor/c'];
const NAMES = ['new', 'load', 'save', 'Run', '_spare', 'test_it'];

interface Dialect {
  top: string;
  comment: string;
  use(stem: string, name: string): string;
  /** `form` picks among a plain, a generic or public, and a method's or test's. */
  fn(name: string, form: number, body: string): string;
}

const ECMASCRIPT: Dialect = {
  top: '',
  comment: '//',
  use: (stem, name) =>
    name === 'Run'
      ? `export interface ${name} {}`
      : `${name === 'save' ? 'export' : 'import'} { ${name === 'save' ? 'Run' : name} } from './${stem}';`,
  fn: (name, form, body) =>
    [
      `function ${name}(t) {\n  return ${body};\n}`,
      `export function ${name}(t) {\n  return t ? 0 : ${body};\n}`,
      `class T {\n  ${name}(t) {\n    return ${body};\n  }\n}`,
    ][form]!,
};

const DIALECTS: Record<string, Dialect> = {
  rs: {
    top: 'mod a; #[cfg(test)] mod deep;',
    comment: '//',
    use: (stem, name) => (name === 'save' ? `#[cfg(test)] mod ${stem};` : `pub use crate::${stem}::${name};`),
    fn: (name, form, body) =>
      [
        `fn ${name}(t: u8) -> u8 {\n  ${body}\n}`,
        `impl<U> T<U> {\n  pub fn ${name}<V>(t: V) -> u8 {\n    if t { 0 } else { ${body} }\n  }\n}`,
        `#[${name.length % 2 ? 'test' : 'cfg(test)'}]\nfn ${name}() {\n  ${body};\n}`,
      ][form]!,
  },
  go: {
    top: 'package src',
    comment: '//',
    use: (stem) => `import "example.org/app/src/${stem === 'a' ? 'deep' : stem}"`,
    fn: (name, form, body) =>
      `func ${['', '', '(s *T) '][form]}${name}${form === 1 ? '[V any](t V)' : '(t int)'} int {\n  return ${body}\n}`,
  },
  py: {
    top: '',
    comment: '#',
    use: (stem, name) => `from .${stem} import ${name}`,
    fn: (name, form, body) =>
      [
        `def ${name}(t):\n    return (${body})`,
        `def ${name}(t):\n    return t or (${body})`,
        `class T:\n    def ${name}(t):\n        return (${body})`,
      ][form]!,
  },
  ts: ECMASCRIPT,
  js: ECMASCRIPT,
  vue: { ...ECMASCRIPT, top: '<template><p @click="save">{{ load(1) }}</p></template>\n<script setup>' },
  java: {
    top: 'package src;',
    comment: '//',
    use: (stem, name) => (stem === 'a' ? 'import src.*;' : `import src.T${name};`),
    fn: (name, form, body) =>
      `class T${name} {\n  int f(${['int', 'Tload', 'TRun'][form]} t) {\n    return ${body.replace('new', 'make')};\n  }\n}`,
  },
};

export const pick = <T>(random: Random, choices: readonly T[]): T => choices[random(choices.length)]!;

/** In one of two languages that the seed chooses, so that their files meet often. */
export function pathMaker(random: Random): () => string {
  const endings = [0, 1].map(() => pick(random, Object.keys(DIALECTS)));
  return () => `src/${pick(random, STEMS)}.${pick(random, endings)}`;
}

/** Few names and few sums, so that functions call each other, share names and repeat each other's tokens. */
function randomBlock(random: Random, dialect: Dialect): string {
  const kind = random(8);
  if (kind === 0) return `${dialect.comment} A note.`;
  if (kind <= 2) return dialect.use(pick(random, ['a', 'b', 'lib']), pick(random, NAMES));
  const word = random(3) === 0 ? `x${random(2)}` : `y${random(1e6)}`;
  const sum = Array.from({ length: 2 + random(6) }, (_, n) => ` +\n    ${word}_${n}`).join('');
  const call = `${pick(random, ['', '', 't.'])}${pick(random, NAMES)}(${pick(random, ['t', '1', '"s"'])})`;
  return dialect.fn(pick(random, NAMES), random(3), call + sum);
}

/** A new file, or one with a block added, replaced or removed. It stays alike enough for git to follow a rename. */
export function editSource(random: Random, path: string, text: string | undefined): string {
  const dialect = DIALECTS[path.split('.').at(-1)!]!;
  // An import that now names another file, with all else in its place.
  if (text && random(5) === 0)
    return text.replace(/(?<=crate::|\.\/|from \.)(a|b|lib)\b/, pick(random, ['a', 'b', 'lib']));
  const block = () => randomBlock(random, dialect);
  const blocks = text?.split('\n\n') ?? [dialect.top, block(), block(), block()];
  blocks.splice(1 + random(blocks.length), random(2), ...(random(4) === 0 ? [] : [block()]));
  return blocks.join('\n\n');
}

export const PEOPLE = [
  'developer <developer@example.org>',
  'reviewer <reviewer@example.org>',
  'developer <other@example.org>',
  'renamed <reviewer@example.org>',
  'Reviewer <home@example.org>',
  'renamed <home@example.org>',
  'renamed <other@example.org>',
  'Reviewer <developer@example.org>',
  'tidy[bot] <tidy@example.org>',
  'Agent <noreply@anthropic.com>',
];

/** Files that change how the others, or the whole history, are read; and one that changes nothing. */
export const SETTINGS: Record<string, (version: number) => string> = {
  '.mailmap': (version) =>
    `Person ${version} <${['developer', 'other'][version % 2]}@example.org> <reviewer@example.org>\n`,
  '.gitattributes': (version) =>
    `${['a', 'b', 'lib', 'c'][version]}.* ${version === 3 ? '-' : ''}linguist-vendored\n`,
  'Cargo.toml': (version) =>
    version === 3 ? '[' : `[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nlog = "${version}"\n`,
  'tsconfig.json': (version) => `{ "compilerOptions": { "verbatimModuleSyntax": ${version % 2 === 0} } }\n`,
  'go.mod': (version) => `module example.org/${version === 0 ? 'other' : 'app'}\n`,
  'setup.cfg': (version) =>
    `[options.entry_points]\nconsole_scripts = app = ${['a', 'b', 'lib', 'deep.a'][version]}:_spare\n`,
  'package.json': (version) =>
    JSON.stringify({ dependencies: { log: version === 0 ? 'latest' : 'catalog:' } }),
  'pnpm-workspace.yaml': (version) => (version === 3 ? '[' : `catalog:\n  log: ^${version}\n`),
  'README.md': (version) => (version === 0 ? '<!-- @generated -->\n' : `Version ${version}.\n`),
};
