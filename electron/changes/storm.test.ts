import { expect, test } from 'vitest';
import { MINUTE_MS } from '../../shared/time.ts';
import { QUIET_MS, StormWatch } from './storm.ts';

function watch() {
  const storm = new StormWatch();
  return (nowMs: number, ...repos: string[]) => {
    for (const repo of repos) storm.notePush(repo, nowMs);
    return storm.isRaging(nowMs);
  };
}

test('a storm begins with four members, and a trickle of pushes does not keep it up', () => {
  const push = watch();
  expect([push(0, 'a', 'b', 'c', 'a'), push(1, 'd'), push(QUIET_MS, 'a'), push(QUIET_MS + 1, 'b')]).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test('a storm holds nothing up for ever', () => {
  const push = watch();
  const seconds = Array.from({ length: 16 * 60 }, (_, at) => push((at * MINUTE_MS) / 60, 'a', 'b', 'c', 'd'));
  expect([seconds.indexOf(false), seconds.lastIndexOf(true)]).toEqual([15 * 60, 15 * 60 - 1]);
});
