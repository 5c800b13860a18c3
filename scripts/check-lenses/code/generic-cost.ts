import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Check, Context, Disagreement } from '../check.ts';
import { type Compared, TOGETHER, buildTests, compareCost, correlate, ranks } from './compare-cost.ts';
import { type Crate, debianCrates } from './debian-crates.ts';

/** For each crate. The cost must also beat size alone over the crates together. */
const BAR = 0.6;

interface MonoStat {
  name: string;
  total_estimate: number;
}

function monoStats(crate: Crate, out: string): MonoStat[] {
  const stats = join(out, 'stats');
  buildTests(
    crate,
    out,
    '--emit',
    'obj',
    '-Z',
    `dump-mono-stats=${stats}`,
    '-Z',
    'dump-mono-stats-format=json',
  );
  return readdirSync(stats).flatMap(
    (file) => JSON.parse(readFileSync(join(stats, file), 'utf8')) as MonoStat[],
  );
}

function compare(crate: Crate, { cached, scratch }: Context): Promise<Compared[]> {
  const version = execFileSync('rustc', ['--version'], { encoding: 'utf8' });
  const stats = cached(`mono stats ${crate.folder} ${version}`, () => monoStats(crate, scratch()));
  return compareCost(
    crate,
    stats.map(({ name, total_estimate: amount }) => ({ name, amount })),
  );
}

export const genericCostCheck: Check = {
  name: 'generic_cost',
  against: "rustc's statistics of monomorphisation",
  needs: ['rustc'],
  async run(context) {
    const groups = new Map<string, Compared[]>();
    for (const crate of debianCrates()) groups.set(crate.name, await compare(crate, context));
    const all = [...groups.values()].flat();
    const results = correlate(groups);
    const [ours, theirs] = [ranks(all.map(({ cost }) => cost)), ranks(all.map(({ real }) => real))];
    const disagreements = all.flatMap(({ label, cost, size, real }, at): Disagreement[] => {
      const gap = ((ours[at] ?? 0) - (theirs[at] ?? 0)) / all.length;
      const example = `${label}: cost ${cost} of size ${size}, rustc ${real}`;
      return Math.abs(gap) > 1 / 3
        ? [{ kind: `ranked too ${gap > 0 ? 'high' : 'low'} by a third of the list`, example }]
        : [];
    });
    return {
      agreement: results.map(({ line }) => line),
      disagreements,
      passed: results.every(({ name, cost, size }) => cost >= BAR && (name !== TOGETHER || cost > size)),
    };
  },
};
