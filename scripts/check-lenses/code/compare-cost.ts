import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldAlone } from '../../../electron/folding/fold-alone.ts';
import { tablesOf } from '../../../electron/languages/source.fixture.ts';
import { genericCost } from '../../../electron/lenses/generic-cost.ts';
import { readSources } from '../sources.ts';
import { type Crate, editionOf, rustc } from './debian-crates.ts';

export const TOGETHER = 'together';
const FEWEST = 5;

/** Builds into `out` the crate's unit tests, and each file in tests/ that builds without other crates. */
export function buildTests(crate: Crate, out: string, ...flags: string[]): void {
  const run = (...args: string[]): boolean =>
    rustc(crate.folder, editionOf(crate), '--out-dir', out, ...args).ok;
  const library = ['src/lib.rs', '--crate-name', crate.name];
  if (!run(...library, '--crate-type', 'rlib')) throw new Error(`rustc cannot build ${crate.folder}.`);
  run(...library, '--test', ...flags);
  const tests = join(crate.folder, 'tests');
  for (const file of existsSync(tests) ? readdirSync(tests).filter((each) => each.endsWith('.rs')) : [])
    run(
      `tests/${file}`,
      '--crate-name',
      `test_${file.slice(0, -3)}`,
      '-L',
      out,
      '--extern',
      crate.name,
      '--test',
      ...flags,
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
export function ranks(values: readonly number[]): number[] {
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

export interface Compared {
  label: string;
  cost: number;
  size: number;
  real: number;
}

/** The lens's row beside the real amount, for each of the crate's own generic functions that has both. */
export async function compareCost(
  crate: Crate,
  amounts: { name: string; amount: number }[],
): Promise<Compared[]> {
  const real = Map.groupBy(amounts, ({ name }) => keyOf(name, crate.name));
  const folders = ['src', 'tests'].filter((folder) => existsSync(join(crate.folder, folder)));
  const { rows } = foldAlone(genericCost, await tablesOf(readSources(crate.folder, folders)));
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
      real: sum(real.get(key)?.map(({ amount }) => amount) ?? []),
    }));
}

/** For each crate and for all together, how well the cost, and size alone, rank the functions. */
export function correlate(
  groups: ReadonlyMap<string, Compared[]>,
): { name: string; cost: number; size: number; line: string }[] {
  return [...new Map(groups).set(TOGETHER, [...groups.values()].flat())].map(([name, compared]) => {
    const real = compared.map((each) => each.real);
    const by = (column: 'cost' | 'size'): number =>
      spearman(
        compared.map((each) => each[column]),
        real,
      );
    const [cost, size] = [by('cost'), by('size')];
    const line = `${name}: rank correlation ${cost.toFixed(2)} over ${compared.length} functions; size alone ${size.toFixed(2)}`;
    return {
      name,
      cost,
      size,
      line: compared.length < FEWEST ? `${name}: only ${compared.length} to rank` : line,
    };
  });
}
