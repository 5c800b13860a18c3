import { expect, test } from 'vitest';
import { hideCredentials, hideCredentialsOf, restoreCredentials } from './credentials.ts';

test.each([
  ['https://bot:hunter2@example.org/a.git', 'https://***@example.org/a.git'],
  ['https://token@example.org/a.git', 'https://***@example.org/a.git'],
  ['https://bot@example.org:p@ss@example.org/a.git', 'https://***@example.org/a.git'],
  ['https://bot:p/ss@example.org/a.git', 'https://***@example.org/a.git'],
  ['https://bot:two words@example.org/a.git', 'https://***@example.org/a.git'],
  ['https://bot:/slash@example.org/a.git', 'https://***@example.org/a.git'],
  ['https://bot:hunter2@example.org/@scope/a.git', 'https://***@example.org/@scope/a.git'],
  ['ssh://bot:hunter2@example.org/a.git', 'ssh://***@example.org/a.git'],
  ['https://example.org/a.git?private_token=abc', 'https://example.org/a.git?***'],
])('%s is hidden, and comes back whole', (address, hidden) => {
  expect(hideCredentials(address)).toBe(hidden);
  expect(restoreCredentials(hidden, address)).toBe(address);
});

test.each([
  'git@example.org:a.git',
  'ssh://git@example.org:22/a.git',
  'https://example.org:8443/@scope/a',
  'file:///C:/a@b',
])('%s holds no secret', (address) => {
  expect(hideCredentials(address)).toBe(address);
});

test("a piece of a password is hidden in git's message", () => {
  expect(hideCredentialsOf('https://bot:hunter2/x@example.org/a', "Port number ended with 'hunter2'")).toBe(
    "Port number ended with '***'",
  );
});
