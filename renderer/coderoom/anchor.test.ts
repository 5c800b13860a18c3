import { expect, test } from 'vitest';
import { type Source, anchorAt, lineOf } from './anchor.ts';

/** `Owner.name(` starts a function, which runs on over the lines that are a dot. */
function source(...lines: string[]): Source {
  const functions = lines.flatMap((text, at) => {
    const [, owner = null, name] = /^(?:(\w+)\.)?(\w+)\(/.exec(text) ?? [];
    const length = [...lines.slice(at + 1), ''].findIndex((later) => later !== '.');
    return name === undefined ? [] : { name, owner, line: at + 1, endLine: at + 1 + length, ccn: 1 };
  });
  return { lines, functions };
}

test.each([
  ['code is added above', ['f()', '.'], 2, ['g()', '.', 'f()', '.'], 4],
  ['its parameters change', ['f()'], 1, ['g()', 'f(x)'], 2],
  ['it shrinks', ['f()', '.', '.'], 3, ['f()', 'g()', '.'], 1],
  ['it is deleted', ['f()', 'g()'], 1, ['g()'], undefined],
  ["another type's method of its name comes first", ['A.new()'], 1, ['B.new()', 'A.new()'], 2],
  ['an overload is added above', ['f(a)', 'f(b)'], 2, ['f(c)', 'f(a)', 'f(b)'], 3],
  ['it is deleted, and an overload stays', ['f(a)', 'f(b)'], 1, ['f(b)'], undefined],
  ['it has a twin', ['f()', 'f()'], 2, ['g()', 'f()', 'f()'], 3],
  ['it is outside any function', ['use a', 'use b'], 2, ['f()', '.', 'use a', 'use b'], 4],
])('follows a line when %s', (_, before, line, after, expected) => {
  const anchor = anchorAt(source(...before), line);
  expect(lineOf(source(...before), anchor)).toBe(line);
  expect(lineOf(source(...after), anchor)).toBe(expected);
});
