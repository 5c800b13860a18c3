import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Tokens } from '../facts/source-facts.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { extract } from '../languages/extract.ts';
import { languageOf } from '../languages/languages.ts';
import { decodeFacts, encodeParse } from '../warehouse/stored-parses.ts';
import { duplicates } from './duplicates.ts';

/** Files of plain numbers, ten tokens a line unless told otherwise. */
function fold(files: Record<string, number[]>, params = {}, perLine = 10) {
  const tokens = Object.entries(files).map(([path, hashes]) => ({
    path,
    language: 'rust' as const,
    facts: {
      hashes: Uint32Array.from(hashes),
      lines: Uint32Array.from(hashes, (_, index) => 1 + Math.floor(index / perLine)),
    },
  }));
  return foldAlone(duplicates, { tokens }, params).rows;
}
const places = (...args: Parameters<typeof fold>) =>
  fold(...args).map((row) => `${row.group} ${row.path}:${row.line}+${row.lines} ${row.tokens}`);
const run = (from: number, length: number) => Array.from({ length }, (_, index) => from + index);

it('finds a pasted function under other comments and spacing', async () => {
  const body = run(1, 9).map((n) => `    total = total + step(${n}, total)`);
  const sources = {
    'a.py': ['def sum(total):', ...body].join('\n'),
    'b.py': [
      'import os',
      'def sum( total ):  # pasted',
      ...body.map((line) => line.replace(' + ', '+')),
    ].join('\n\n'),
  };
  const tokens = await Promise.all(
    Object.entries(sources).map(async ([path, text]) => ({
      path,
      language: 'python' as const,
      facts: (await extract('python', text)).tokens,
    })),
  );
  expect(foldAlone(duplicates, { tokens }).rows).toMatchObject([
    { group: 1, path: 'a.py', line: 1, lines: 10, tokens: 96 },
    { group: 1, path: 'b.py', line: 3, lines: 19, tokens: 96 },
  ]);
});

async function foldSources(sources: Record<string, string>, params = {}) {
  const tokens = [];
  for (const [path, text] of Object.entries(sources)) {
    const language = languageOf(path)!;
    const stored = encodeParse('', await extract(language, text)).facts.tokens;
    tokens.push({ path, language, facts: decodeFacts(stored) as Tokens });
  }
  return foldAlone(duplicates, { tokens }, params).rows;
}
const repeat = (line: string) =>
  run(0, 12)
    .map((n) => line.replace(/N\b/g, `${n}`))
    .join('\n');

it.each([
  ['ts', "import { aN, type BN } from './mN';"],
  ['ts', "export { aN as bN } from './mN';\nexport * from './nN';"],
  ['ts', 'export { aN, bN };'],
  ['js', "const { aN } = require('./mN'), bN = require('./nN').b;"],
  ['js', "exports.aN = require('./mN');\nmodule.exports.bN = bN;"],
  ['js', 'module.exports = { aN, bN };'],
  ['py', 'from app.mN import (aN, bN)\nimport os.pN'],
  ['py', 'try:\n    import aN\nexcept ImportError:\n    aN = None'],
  ['py', 'if sys.version_info >= (3, N):\n    import aN\nelse:\n    import bN'],
  ['py', '__all__ += ["aN", "bN"]'],
  ['rs', '#[cfg(feature = "fN")]\npub use crate::mN::{A, B};'],
  ['rs', '#[macro_use]\nextern crate cN;\n#[doc(hidden)]\npub(crate) mod mN;'],
  ['rs', 'cfg_net! {\n  mod mN;\n  pub use mN::A;\n}'],
  ['go', 'import (\n  aN "example.org/aN"\n  "fmtN"\n)'],
])('a list of imports is no duplicate: .%s, %j', async (ending, line) => {
  const sources = { [`a.${ending}`]: repeat(line), [`b.${ending}`]: repeat(line) };
  expect(await foldSources(sources, { min_tokens: 10 })).toEqual([]);
});

it.each([
  ['js', "const aN = require('./mN')(N, options);"],
  ['ts', 'export const aN = bN + N;'],
  ['py', 'try:\n    import aN\n    aN.start()\nexcept ImportError:\n    pass'],
  ['rs', 'cfg_net! {\n  fn fN() {}\n  use mN::A;\n}'],
])('code beside imports still is: .%s, %j', async (ending, line) => {
  const rows = await foldSources({ [`a.${ending}`]: repeat(line), [`b.${ending}`]: repeat(line) });
  expect(rows).toMatchObject([{ line: 1 }, { line: 1 }]);
});

it.each([
  ['#[cfg(test)] mod tests { fn f() { BODY } }', false],
  ['#[cfg(all(not(loom), feature = "a", test))] const A: u8 = { BODY };', false],
  ['#[cfg(any(all(test, unix), all(test, windows)))] macro_rules! m { () => { BODY } }', false],
  ['#[tokio::test] async fn f() { BODY }', false],
  ['mod tests { #![cfg(test)] fn f() { BODY } }', false],
  ['#[cfg(any(test, feature = "a"))] fn f() { BODY }', true],
  ['#[cfg(not(test))] fn f() { BODY }', true],
  ['#[cfg(feature = "test")] fn f() { BODY }', true],
  ['#[cfg(test)] fn t() {} fn f() { BODY } #[test] fn u() {}', true],
])('%s is product code: %s', async (item, product) => {
  const code = item.replace('BODY', repeat('step(N, N);'));
  const rows = await foldSources({ 'a.rs': `fn a() {}\n${code}`, 'b.rs': `fn b() {}\n${code}` });
  expect(rows).toMatchObject([{ product }, { product }]);
});

it('starts at 50 tokens and 5 lines', () => {
  expect(places({ a: run(0, 50), b: run(0, 50) })).toEqual(['1 a:1+5 50', '1 b:1+5 50']);
  expect(places({ a: run(0, 49), b: run(0, 49) })).toEqual([]);
  expect(places({ a: run(0, 80), b: run(0, 80) }, {}, 20)).toEqual([]);
});

it('lets no run cross from one file into the next', () => {
  expect(places({ a: run(0, 30), b: run(30, 30), c: run(0, 60) })).toEqual([]);
});

it('makes one group of three copies, although two agree on a little more', () => {
  expect(places({ a: run(0, 60), b: run(0, 63), c: run(0, 63) })).toEqual([
    '1 a:1+6 60',
    '1 b:1+6 60',
    '1 c:1+6 60',
  ]);
});

it('also lists the whole of a much longer run that only two share', () => {
  expect(places({ a: run(70, 60), b: run(0, 200), c: run(0, 200) })).toEqual([
    '1 b:1+20 200',
    '1 c:1+20 200',
    '2 a:1+6 60',
    '2 b:8+6 60',
    '2 c:8+6 60',
  ]);
});

it('keeps copies that follow each other apart', () => {
  expect(places({ a: [run(0, 60), run(0, 60), run(0, 60)].flat() })).toEqual([
    '1 a:1+6 60',
    '1 a:7+6 60',
    '1 a:13+6 60',
  ]);
});

it('lists no rotations when the last of such copies is cut short', () => {
  const rows = fold({ a: run(0, 370).map((index) => index % 100) });
  expect([...new Set(rows.map((row) => `${row.places} of ${row.tokens}`))].sort()).toEqual([
    '3 of 100',
    '4 of 70',
  ]);
});

it('gives few rows for highly repetitive input', () => {
  const table = run(0, 400_000).map((index) => index % 4);
  expect(places({ a: table })).toEqual(['1 a:1+20000 200000', '1 a:20001+20000 200000']);
  expect(places({ a: table, b: table })).toEqual(['1 a:1+40000 400000', '1 b:1+40000 400000']);
  const copies = fold(Object.fromEntries(run(0, 3000).map((index) => [`f${index}`, run(0, 100)])));
  expect([copies.length, copies.at(-1)?.group]).toEqual([3000, 1]);
});

it('lists only equal runs that cannot grow, and leaves no repeat far from a listed one', () => {
  const piece = fc
    .tuple(fc.nat(60), fc.integer({ min: 1, max: 40 }))
    .map(([from, length]) => run(from, length));
  // No token stands twice in a file, so only the files bound a run.
  const file = fc.array(piece, { maxLength: 4 }).map((pieces) => [...new Set(pieces.flat())]);
  fc.assert(
    fc.property(fc.array(file, { minLength: 2, maxLength: 5 }), (files) => {
      const rows = fold({ ...files } as never, { min_tokens: 12, min_lines: 1 }, 1);
      for (const group of Map.groupBy(rows, (row) => row.group).values()) {
        const differ = (offset: number) => {
          const seen = new Set(group.map(({ path, line }) => files[Number(path)]![line - 1 + offset]));
          return seen.size > 1 || seen.has(undefined);
        };
        expect(run(-1, group[0]!.tokens + 2).filter(differ)).toEqual([-1, group[0]!.tokens]);
      }
      const windows = files.flatMap((tokens, path) =>
        run(0, Math.max(0, tokens.length - 11)).map((at) => ({
          path,
          at,
          text: tokens.slice(at, at + 12).join(),
        })),
      );
      for (const same of Map.groupBy(windows, ({ text }) => text).values())
        for (const { path, at } of same.length > 1 ? same : [])
          expect(
            rows.some(
              (row) => row.path === `${path}` && at >= row.line - 11 && at + 12 <= row.line + row.tokens + 9,
            ),
          ).toBe(true);
    }),
    { seed: 1, numRuns: 200 },
  );
});
