import { expect, test } from 'vitest';
import { matchesKeys } from './keys.ts';

const none = { code: '', ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };

test.each([
  ['Mod+Shift+R', { key: 'R', ctrlKey: true, shiftKey: true }, true],
  ['Mod+Shift+R', { key: 'r', ctrlKey: true }, false],
  ['Mod+E', { key: 'e' }, false],
  ['Mod+E', { key: 'e', ctrlKey: true, altKey: true }, false],
  ['Alt+ArrowLeft', { key: 'ArrowLeft', altKey: true }, true],
  // German, French, Russian and Dvorak layouts.
  ['/', { key: '/', shiftKey: true }, true],
  ['Mod+1', { key: '&', code: 'Digit1', ctrlKey: true }, true],
  ['Mod+K', { key: 'л', code: 'KeyK', ctrlKey: true }, true],
  ['Mod+Shift+R', { key: 'P', code: 'KeyR', ctrlKey: true, shiftKey: true }, false],
])('%s against %o is %s', (keys, press, matches) => {
  expect(matchesKeys({ ...none, ...press }, keys)).toBe(matches);
});
