import { expect, test } from 'vitest';
import { MINUTE_MS } from '../../shared/time.ts';
import { QUIET_MS, StormWatch } from './storm.ts';

test('a storm begins with four members, lasts until all is quiet, and holds nothing up for ever', () => {
  const storm = new StormWatch();
  const push = (nowMs: number, ...repos: string[]) => {
    for (const repo of repos) storm.notePush(repo, nowMs);
    return storm.isRaging(nowMs);
  };
  expect([
    push(0, 'a', 'b', 'c', 'a'),
    push(1, 'd'),
    push(QUIET_MS + 1, 'a'),
    push(2 * QUIET_MS + 1),
  ]).toEqual([false, true, true, false]);
  expect([push(MINUTE_MS, 'a', 'b', 'c', 'd'), push(15 * MINUTE_MS, 'a'), push(16 * MINUTE_MS, 'a')]).toEqual(
    [true, true, false],
  );
});
