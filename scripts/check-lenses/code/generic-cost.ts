import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldAlone } from '../../../electron/folding/fold-alone.ts';
import { tablesOf } from '../../../electron/languages/source.fixture.ts';
import { genericCost } from '../../../electron/lenses/generic-cost.ts';
import type { Check, Context, Disagreement } from '../check.ts';
import { readSources } from '../sources.ts';
import { type Crate, debianCrates, editionOf, rustc } from './debian-crates.ts';

/** For each crate. The cost must also beat size alone over the crates together. */
const BAR = 0.6;
const TOGETHER = 'together';

interface MonoStat {
  name: string;
  total_estimate: number;
}

/** Of the crate's unit tests, and of each file in tests/ that builds without other crates. */
function monoStats(crate: Crate, out: string): MonoStat[] {
  const run = (...args: string[]): boolean =>
    rustc(crate.folder, editionOf(crate), '--out-dir', out, ...args).ok;
  const stats = join(out, 'stats');
  const test = [
    '--test',
    '--emit',
    'obj',
    '-Z',
    `dump-mono-stats=${stats}`,
    '-Z',
    'dump-mono-stats-format=json',
  ];
  const library = ['src/lib.rs', '--crate-name', crate.name];
  if (!run(...library, '--crate-type', 'rlib')) throw new Error(`rustc cannot build ${crate.folder}.`);
  run(...library, ...test);
  for (const file of readdirSync(join(crate.folder, 'tests')).filter((each) => each.endsWith('.rs')))
    run(
      `tests/${file}`,
      '--crate-name',
      `test_${file.slice(0, -3)}`,
      '-L',
      out,
      '--extern',
      crate.name,
      ...test,
    );
  return readdirSync(stats).flatMap(
    (file) => JSON.parse(readFileSync(join(stats, file), 'utf8')) as MonoStat[],
  );
}

/** `Slab::insert` for `slab::Slab::<T>::insert` and `<Slab<T> as Trait>::insert`. Null for another crate's. */
function keyOf(path: string, crate: string): string | null {
  let plain = path.replace(/::\{closure#\d+\}/g, '').replaceAll('->', '');
  const qualified = /^<(.*) as (.*)>::(\w+)$/.exec(plain);
  if (qualified) plain = `${qualified[1]?.replace(/^&(mut )?/, '')}::${qualified[3]}`;
  for (let before = ''; before !== plain;) [before, plain] = [plain, plain.replace(/(::)?<[^<>]*>/g, '')];
  if (/^(std|core|alloc|test)::/.test(plain) && !path.includes(`as ${crate}::`)) return null;
  const [name, owner = ''] = plain.split('::').reverse();
  return `${/^[A-Z]/.test(owner) ? owner : ''}::${name}`;
}

/** Ties share their mean rank. */
function ranks(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value)) / 2);
}

function spearman(a: readonly number[], b: readonly number[]): number {
  const middle = (a.length - 1) / 2;
  const [x, y] = [a, b].map((values) => ranks(values).map((rank) => rank - middle)) as [number[], number[]];
  const dot = (p: number[], q: number[]): number =>
    p.reduce((sum, value, at) => sum + value * (q[at] ?? 0), 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

interface Compared {
  label: string;
  cost: number;
  size: number;
  real: number;
}

async function compare(crate: Crate, { cached, scratch }: Context): Promise<Compared[]> {
  const version = execFileSync('rustc', ['--version'], { encoding: 'utf8' });
  const stats = cached(`mono stats ${crate.folder} ${version}`, () => monoStats(crate, scratch()));
  const real = Map.groupBy(stats, ({ name }) => keyOf(name, crate.name));
  const { rows } = foldAlone(genericCost, await tablesOf(readSources(crate.folder, ['src', 'tests'])));
  const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const own = Map.groupBy(
    rows.filter(({ path }) => path.startsWith('src/')),
    (row) => `${row.owner ?? ''}::${row.function}`,
  );
  return [...own]
    .filter(([key]) => real.has(key))
    .map(([key, namesakes]) => ({
      label: `${crate.name} ${key}`,
      cost: sum(namesakes.map(({ cost }) => cost)),
      size: sum(namesakes.map(({ size }) => size)),
      real: sum(real.get(key)?.map((stat) => stat.total_estimate) ?? []),
    }));
}

export const genericCostCheck: Check = {
  name: 'generic_cost',
  against: "rustc's statistics of monomorphisation",
  needs: ['rustc'],
  async run(context) {
    const groups = new Map<string, Compared[]>();
    for (const crate of debianCrates()) groups.set(crate.name, await compare(crate, context));
    const all = [...groups.values()].flat();
    const results = [...groups.set(TOGETHER, all)].map(([name, compared]) => {
      const by = (column: 'cost' | 'size'): number =>
        spearman(
          compared.map((each) => each[column]),
          compared.map(({ real }) => real),
        );
      return { name, count: compared.length, cost: by('cost'), size: by('size') };
    });
    const [ours, theirs] = [ranks(all.map(({ cost }) => cost)), ranks(all.map(({ real }) => real))];
    const disagreements = all.flatMap(({ label, cost, size, real }, at): Disagreement[] => {
      const gap = ((ours[at] ?? 0) - (theirs[at] ?? 0)) / all.length;
      const example = `${label}: cost ${cost} of size ${size}, rustc ${real}`;
      return Math.abs(gap) > 1 / 3
        ? [{ kind: `ranked too ${gap > 0 ? 'high' : 'low'} by a third of the list`, example }]
        : [];
    });
    return {
      agreement: results.map(
        ({ name, count, cost, size }) =>
          `${name}: rank correlation ${cost.toFixed(2)} over ${count} functions; size alone ${size.toFixed(2)}`,
      ),
      disagreements,
      passed: results.every(({ name, cost, size }) => cost >= BAR && (name !== TOGETHER || cost > size)),
    };
  },
};
