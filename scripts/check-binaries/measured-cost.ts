import { mkdtempSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readBinary } from '../../electron/binary/read-binary.ts';
import type { Outcome } from '../check-lenses/check.ts';
import { type Compared, buildTests, compareCost, correlate } from '../check-lenses/code/compare-cost.ts';
import { type Crate, debianCrates } from '../check-lenses/code/debian-crates.ts';
import { outputOf, rustToolchain } from './programs.ts';

/** Generic crates whose tests need no others. No rule of the lens was chosen with them in view: keep it so. */
const UNSEEN_CRATES = ['either', 'fallible-iterator', 'multimap', 'once_cell', 'typed-arena', 'vec_map'];

async function compareWithBytes(crate: Crate, programs: string[]): Promise<Compared[]> {
  const amounts = (await Promise.all(programs.map(readBinary)))
    .flatMap(({ symbols }) => symbols)
    .filter((symbol) => symbol.crate === crate.name)
    .map(({ generic, bytes }) => ({ name: generic, amount: bytes }));
  return compareCost(crate, amounts);
}

/** These checks measure, and have no bar. */
function outcomeOf(results: { line: string }[]): Outcome {
  return { agreement: results.map(({ line }) => line), disagreements: [], passed: true };
}

/** How well generic_cost ranks functions by their bytes in the crates' test programs. */
export async function checkCostInTests(optimisation: number, scratch: string): Promise<Outcome> {
  const groups = new Map<string, Compared[]>();
  for (const crate of debianCrates(UNSEEN_CRATES)) {
    const out = mkdtempSync(join(scratch, 'crate-'));
    buildTests(crate, out, `-Copt-level=${optimisation}`, '-Csymbol-mangling-version=v0');
    const programs = readdirSync(out).filter((name) => !name.includes('.'));
    groups.set(
      crate.name,
      await compareWithBytes(
        crate,
        programs.map((name) => join(out, name)),
      ),
    );
  }
  return outcomeOf(correlate(groups));
}

/** The same for a real release: the toolchain's cargo, and the commit of `repository` that it was built from. */
export async function checkCostInCargo(repository: string, scratch: string): Promise<Outcome> {
  const { cargo } = rustToolchain();
  const [, commit = ''] = /^commit-hash: (\w+)$/m.exec(outputOf(cargo, ['-vV'])) ?? [];
  const folder = mkdtempSync(join(scratch, 'cargo-'));
  outputOf('git', ['-C', repository, 'archive', '-o', join(folder, 'source.tar'), commit, 'src']);
  outputOf('tar', ['-xf', 'source.tar'], { cwd: folder });
  const compared = await compareWithBytes({ name: 'cargo', folder }, [cargo]);
  return outcomeOf(correlate(new Map([['cargo', compared]])).slice(0, 1));
}
