import { expect, test } from 'vitest';
import { simulate } from './simulation.fixture.ts';

// SEEDS=1-100000 for a long run, and SEEDS=4711 to replay one.
const [first = 1, last = first] = (process.env.SEEDS ?? '1-300').split('-').map(Number);

test(`the chain stays safe and converges, for seeds ${first} to ${last}`, { timeout: 0 }, async () => {
  for (let seed = first; seed <= last; seed++) {
    const failure = await simulate(seed).catch((error) => error.stack);
    expect(failure, `SEEDS=${seed} replays this`).toBeUndefined();
  }
});
