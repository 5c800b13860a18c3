import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortNames } from './short-names.ts';

const call = (...paths: string[]): string[] => paths.map(shortNames(paths));

test('gives a name as much of its folder as tells it apart', () => {
  expect(
    call('src/a.rs', 'src/routing/mod.rs', 'core/src/lib.rs', 'extra/src/lib.rs', 'x/b.rs', 'b.rs'),
  ).toEqual(['a.rs', 'routing/mod.rs', 'core/src/lib.rs', 'extra/src/lib.rs', 'x/b.rs', 'b.rs']);
  expect(call('a/src/net/io.rs', 'b/src/net/io.rs', 'a/src/net/mod.rs', 'b/src/net/mod.rs')).toEqual([
    'a/…/io.rs',
    'b/…/io.rs',
    'a/…/net/mod.rs',
    'b/…/net/mod.rs',
  ]);
  expect(call('src/a.rs', 'src/a.rs')).toEqual(['a.rs', 'a.rs']);
});

test('no two paths get the same name', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', 'mod.rs'), { minLength: 1, maxLength: 5 })
    .map((parts) => parts.join('/'));
  fc.assert(fc.property(fc.uniqueArray(path), (paths) => new Set(call(...paths)).size === paths.length));
});
