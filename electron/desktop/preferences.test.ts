import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { openPreferences } from './preferences.ts';

test('a damaged file opens the demo', () => {
  const file = join(temporaryFolder(), 'preferences.json');
  writeFileSync(file, '{"theme": "da');
  expect(openPreferences(file).get()).toMatchObject({ theme: 'system', lastTarget: { kind: 'demo' } });
});

test('one bad entry does not lose the others', () => {
  const file = join(temporaryFolder(), 'preferences.json');
  writeFileSync(file, JSON.stringify({ theme: 'dark', window: { width: -1 } }));
  expect(openPreferences(file).get()).toMatchObject({ theme: 'dark', window: { width: 1440 } });
});
