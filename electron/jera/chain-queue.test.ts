import { expect, test } from 'vitest';
import { ChainQueue, type Keyed } from './chain-queue.ts';

const lens = (n: number): Keyed => ({ key: `lens ${n}`, kind: 'lens' });
const feed = (n: number): Keyed => ({ key: `feed ${n}`, kind: 'feed' });
const LENSES = Array.from({ length: 13 }, (_, index) => lens(index + 1));

function queueOf(jobs: Keyed[]) {
  const queue = new ChainQueue<Keyed>();
  const submit = (more: Keyed[]) => more.map((job) => queue.submit(job, () => job));
  const runOne = () => {
    const key = queue.take()?.key;
    queue.finish();
    return key;
  };
  submit(jobs);
  return { queue, submit, runOne, order: () => queue.inRunOrder().map(({ key }) => key) };
}

test('Duplicate: eleven submits of the chain leave the queue as the first left it', () => {
  const { submit, order } = queueOf(LENSES);
  const first = order();
  for (let round = 0; round < 10; round++)
    expect(new Set(submit(LENSES.toReversed()))).toEqual(new Set(['duplicate']));
  expect(order()).toEqual(first);
});

test('Duplicate: after one job drains and the chain is submitted again, lens 2 is at the head', () => {
  const { submit, runOne, order } = queueOf(LENSES);
  runOne();
  submit(LENSES);
  expect(order()).toEqual([...LENSES.slice(1), lens(1)].map(({ key }) => key));
});

test('one worker: nothing starts while a job runs', () => {
  const { queue } = queueOf(LENSES);
  expect([queue.take(), queue.take()]).toEqual([lens(1), null]);
});

test('order: feeds go before lenses, each in arrival order', () => {
  expect(queueOf([lens(2), feed(2), lens(1), feed(1)]).order()).toEqual([
    'feed 2',
    'feed 1',
    'lens 2',
    'lens 1',
  ]);
});

test('order: feeds submitted without end do not keep lens 13 from running', () => {
  const feeds = [feed(1), feed(2), feed(3)];
  const { submit, runOne } = queueOf([...feeds, ...LENSES]);
  const ran = Array.from({ length: 16 }, () => {
    submit(feeds);
    return runOne();
  });
  expect(ran).toEqual([...feeds, ...LENSES].map(({ key }) => key));
});

test('order: the order shown is the order run', () => {
  const { submit, runOne, order } = queueOf([feed(1), feed(2), lens(1)]);
  runOne();
  submit([feed(1), lens(2), feed(3)]);
  const shown = order();
  expect(shown).toEqual(['feed 2', 'feed 3', 'lens 1', 'feed 1', 'lens 2']);
  expect(shown.map(runOne)).toEqual(shown);
});
