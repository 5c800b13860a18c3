import { describe, expect, test } from 'vitest';
import type { Language } from '../facts/raw-tables.ts';
import { extract } from './extract.ts';

const TWO_FUNCTIONS: Partial<Record<Language, string>> = {
  rust: '// NOTE\nfn first() { say("TEXT\nmore"); }\n\nfn second() {\n  first();\n}\n',
  go: 'package a // NOTE\nfunc first() { say(`TEXT\nmore`) }\n\nfunc second() {\n  first()\n}\n',
  python: '# NOTE\ndef first(): say("""TEXT\nmore""")\n\ndef second():\n  first(\n  )\n',
  javascript: '// NOTE\nfunction first() { say(`TEXT\nmore`); }\n\nfunction second() {\n  first();\n}\n',
  typescript:
    '// NOTE\nfunction first(): void { say(`TEXT\nmore`); }\n\nfunction second() {\n  first();\n}\n',
  tsx: '// NOTE\nfunction first() { return <p>TEXT\nmore</p>; }\n\nfunction second() {\n  first();\n}\n',
};

describe.each(Object.entries(TWO_FUNCTIONS) as [Language, string][])('%s', (language, source) => {
  test('finds functions, their lines and the call between them', async () => {
    const { symbols, calls, hasErrors } = await extract(language, source);
    expect(hasErrors).toBe(false);
    expect(symbols).toMatchObject([
      { name: 'first', line: 2, endLine: 3 },
      { name: 'second', line: 5, endLine: 7 },
    ]);
    expect(calls).toContainEqual({ from: 1, name: 'first', line: 6, via: 'name' });
  });

  test('a BOM and CRLF change no fact', async () => {
    const saved = `\uFEFF${source.replaceAll('\n', '\r\n')}`;
    expect(await extract(language, saved)).toEqual(await extract(language, source));
  });

  test('text outside ASCII moves no function', async () => {
    const clean = await extract(language, source);
    const wide = await extract(language, source.replace(/NOTE|TEXT/g, `å文${'🦀'.repeat(6000)}`));
    expect({ ...wide, tokens: wide.tokens.lines }).toEqual({ ...clean, tokens: clean.tokens.lines });
  });

  test('comments and spacing are not tokens, and a changed word is another token', async () => {
    const hashesOf = async (text: string) => [...(await extract(language, text)).tokens.hashes];
    const hashes = await hashesOf(source);
    expect(await hashesOf(source.replace('NOTE', 'other words').replace('second(', 'second  ('))).toEqual(
      hashes,
    );
    const renamed = await hashesOf(source.replace('second', 'third'));
    expect(renamed.filter((hash, index) => hash !== hashes[index])).toHaveLength(1);
  });

  test('a syntax error is marked, and the rest is still read', async () => {
    const { symbols, hasErrors } = await extract(language, `${source}\n) ] oops (\n`);
    expect(hasErrors).toBe(true);
    expect(symbols.map(({ name }) => name)).toEqual(['first', 'second']);
  });

  test('an empty file has no facts', async () => {
    expect(await extract(language, '')).toMatchObject({
      hasErrors: false,
      symbols: [],
      tokens: { hashes: { length: 0 } },
    });
  });

  test('deep nesting does not overflow the stack, and past the limit the file is given up', async () => {
    const nested = (depth: number) =>
      extract(language, source.replace(/ {2}first\(/, `  first(${'('.repeat(depth)}1${')'.repeat(depth)}`));
    expect((await nested(9900)).symbols).toHaveLength(2);
    expect(await nested(10_001)).toMatchObject({ pastLimit: 'nested more than 10,000 deep', symbols: [] });
  });
});

test.each([
  ['that makes the parser read it again and again', 'javascript', '/* '.repeat(100_000)],
  ['that takes too many steps in all', 'python', `x = ${'['.repeat(1_000_000)}${']'.repeat(1_000_000)}`],
  ['that makes the extractor quadratic', 'python', `x = ${'_a + '.repeat(9000)}1`],
] as const)('a file %s is given up, and the next is parsed as ever', async (_, language, text) => {
  expect(await extract(language, text)).toMatchObject({
    hasErrors: true,
    pastLimit: 'too intricate to read',
  });
  const next = language === 'python' ? 'def next(): pass' : 'function next() {}';
  expect(await extract(language, next)).toMatchObject({ hasErrors: false, symbols: [{ name: 'next' }] });
});

describe('imports', () => {
  test('Rust: use trees are flattened, with their modules and tests', async () => {
    const { imports } = await extract(
      'rust',
      `pub use crate::net::{self, tcp::{Stream as Tcp, *}};
       #[path = "os/unix.rs"] mod sys;
       cfg_rt! { mod runtime; }
       #[cfg(test)] mod tests { use super::parse; }`,
    );
    expect(imports).toEqual([
      { specifier: 'crate::net', line: 1, kind: 'static', names: [] },
      {
        specifier: 'crate::net::tcp::Stream',
        line: 1,
        kind: 'static',
        names: [],
        alias: 'Tcp',
      },
      { specifier: 'crate::net::tcp', line: 1, kind: 'static', names: ['*'] },
      { specifier: 'sys', line: 2, kind: 'module', names: [], file: 'os/unix.rs' },
      { specifier: 'runtime', line: 3, kind: 'module', names: [] },
      { specifier: 'super::parse', line: 4, kind: 'static', names: [], within: ['tests'], isTest: true },
    ]);
  });

  const brief = async (language: Language, source: string) =>
    (await extract(language, source)).imports.map((each) =>
      `${each.kind} ${each.specifier} ${each.names.join()}`.trim(),
    );

  test('TypeScript: static, type-only and dynamic', async () => {
    const source = `import a, { b as c } from './a';
      import * as all from './all';
      import './effect';
      import type { T } from './types';
      import { type U } from './more-types';
      export { d } from './d';
      export type { V } from './v';
      import old = require('./old');
      const { e } = require('./e');
      type Lazy = typeof import('./lazy');
      async function load(name: string) { await import('./late'); await import(name); }`;
    expect(await brief('typescript', source)).toEqual([
      'static ./a default,b',
      'static ./all *',
      'static ./effect',
      'type ./types T',
      'static ./more-types U',
      'static ./d d',
      'type ./v V',
      'static ./old *',
      'static ./e e',
      'type ./lazy *',
      'deferred ./late *',
      'own types  V',
    ]);
  });

  test('Python: relative, for the type checker, and inside a function', async () => {
    const source = [
      'import os.path, app.db as db',
      'from ..models import User as U, Group',
      'if t.TYPE_CHECKING:\n  from . import views\nelse:\n  from .fast import *',
      'def load():\n  import app.late',
    ].join('\n');
    expect(await brief('python', source)).toEqual([
      'static os.path',
      'static app.db',
      'static ..models User,Group',
      'type . views',
      'static .fast *',
      'deferred app.late',
    ]);
  });

  test('Go: plain, renamed and dotted', async () => {
    const source = 'package a\nimport (\n"fmt"\nd "example.org/app/doc"\n. "example.org/app/dsl"\n)';
    expect(await brief('go', source)).toEqual([
      'static fmt',
      'static example.org/app/doc',
      'static example.org/app/dsl *',
    ]);
  });
});

describe('Rust macros', () => {
  test('the items that a macro wraps are functions like any other', async () => {
    const { symbols } = await extract(
      'rust',
      `cfg_rt! {
         impl Handle {
           cfg_time! { pub fn sleep(&self) { if late() {} } }
         }
       }
       cfg_if! { if #[cfg(unix)] { fn open() {} } else { fn open() {} } }`,
    );
    expect(symbols).toMatchObject([
      { name: 'sleep', owner: 'Handle', line: 3, ccn: 2, exposure: 'public' },
      { name: 'open', line: 6, exposure: 'private' },
      { name: 'open', line: 6, exposure: 'private' },
    ]);
  });

  test('code that a macro only writes out is no function', async () => {
    const source = 'fn derive() { quote! { fn made() {} }; }\nmacro_rules! m { () => { fn later() {} } }';
    expect((await extract('rust', source)).symbols.map(({ name }) => name)).toEqual(['derive']);
  });

  test('macros nested without end are read to a fixed depth', async () => {
    const source = `fn outer() {}\n${'cfg_a! { '.repeat(500)}fn inner() {}${' }'.repeat(500)}`;
    expect((await extract('rust', source)).symbols.map(({ name }) => name)).toEqual(['outer']);
  });
});
