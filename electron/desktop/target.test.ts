import { expect, test } from 'vitest';
import { targetOfArguments } from './target.ts';

test.each([
  [['.', '--no-sandbox', '--user-data-dir=/x'], null],
  [['.', '--demo'], { kind: 'demo' }],
  [['--data', 'd'], { kind: 'demo', dataDir: '/here/d' }],
  [['--workspace=../w.toml', '--data', '/d'], { kind: 'local', workspaceFile: '/w.toml', dataDir: '/d' }],
  [['--host', 'oden', '--workspace', 'w.toml'], { kind: 'remote', host: 'oden', workspaceFile: 'w.toml' }],
])('the arguments %j ask for %j', (args, target) => {
  expect(targetOfArguments(args, '/here')).toEqual(target);
});
