import { expect, test } from 'vitest';
import { diffOf, viewOf } from './binary-views.ts';
import { type BinaryFacts, binaryFacts } from './contract/binary-facts.ts';
import { allowedGrowth, parseGrowthBudget } from './growth-budget.ts';

function build(sizes: Record<string, number>): BinaryFacts {
  const symbols = Object.entries(sizes).map(([name, bytes]) => {
    return {
      name,
      generic: name.replace(/<.*/, ''),
      crate: name.replace(/:.*/, ''),
      bytes,
      ownBytes: bytes,
      copies: 1,
    };
  });
  const text = 5 + symbols.reduce((sum, { bytes }) => sum + bytes, 0);
  const sections = [
    { name: '[headers]', bytes: 8, unclaimedBytes: 8 },
    { name: '.text', bytes: text, unclaimedBytes: 5 },
  ];
  return binaryFacts.parse({ format: 'elf', fileBytes: text + 8, note: null, sections, symbols });
}

const facts = build({ 'a::f<u8>': 10, 'a::f<u16>': 20, 'a::g': 25, 'b::h': 40 });

test('a view joins symbols, largest first, and lists the bytes of none', () => {
  expect(viewOf(facts, 'generic')).toEqual([
    { name: 'b::h', bytes: 40, copies: 1 },
    { name: 'a::f', bytes: 30, copies: 2 },
    { name: 'a::g', bytes: 25, copies: 1 },
    { name: '[headers]', bytes: 8, copies: 0 },
    { name: '[section .text]', bytes: 5, copies: 0 },
  ]);
});

test('a diff leaves out what is equal, and puts the largest change first, up or down', () => {
  expect(
    diffOf(facts, build({ 'a::f<u8>': 10, 'a::f<u16>': 20, 'a::f<u32>': 7, 'a::g': 25 }), 'generic'),
  ).toEqual([
    { name: 'b::h', before: 40, after: 0, delta: -40, copiesBefore: 1, copiesAfter: 0 },
    { name: 'a::f', before: 30, after: 37, delta: 7, copiesBefore: 2, copiesAfter: 3 },
  ]);
});

test('facts that do not sum to the file are invalid', () => {
  expect(binaryFacts.safeParse({ ...facts, symbols: [] }).success).toBe(false);
});

test('a budget is a share or a size with its unit', () => {
  const allowed = ['2.3%', '100kB', '1.5 MiB', '0'].map((text) =>
    allowedGrowth(parseGrowthBudget(text)!, 100_000),
  );
  expect(allowed).toEqual([2300, 100_000, 1_572_864, 0]);
  expect(['2', '-1%', '1e3kB', 'kB', '5 constructor', ''].filter(parseGrowthBudget)).toEqual([]);
});
