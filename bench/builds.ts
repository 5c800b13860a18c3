import { statSync } from 'node:fs';
import { readBinary } from '../electron/binary/read-binary.ts';
import { binariesFile, openBinaries } from '../electron/builds/binaries-db.ts';
import { addBuild, readLayers, readTopStack } from '../electron/builds/build-rows.ts';
import { unpackFacts } from '../electron/builds/layers.ts';
import { packBuild } from '../electron/builds/pack-build.ts';
import { rustToolchain } from '../scripts/check-binaries/programs.ts';
import type { BinarySymbol } from '../shared/contract/binary-facts.ts';
import { formatSize } from '../shared/describe-size.ts';
import { plural } from '../shared/describe.ts';
import { seededRandom } from '../shared/seeded-random.ts';
import { type Figure, median, ratioFigure, showMs, timeMs } from './figures.ts';
import type { Stage } from './stage.ts';

const BUILDS = 100;
/** From each build to the next, these shares of the symbols get another size, and another name. */
const RESIZED = 0.02;
const RENAMED = 0.002;

/** Records 100 made-up successors of the Rust toolchain's cargo. */
export async function measureBuilds(stage: Stage): Promise<Figure[]> {
  const facts = await readBinary(rustToolchain().cargo);
  const { symbols } = facts;
  const below = seededRandom(1);
  const some = (share: number): BinarySymbol[] =>
    Array.from(
      { length: Math.ceil(share * symbols.length) },
      () => symbols[below(symbols.length)] as BinarySymbol,
    );
  const db = openBinaries(binariesFile(await stage.newFolder()));
  const [sizes, times]: [number[], number[]] = [[], []];
  let renames = 0;
  for (let at = 0; at < BUILDS; at++) {
    const where = { repo: 'bench', name: 'program', commit: String(at), ancestors: at, committedAtMs: at };
    const recording = { ...where, subject: `Change ${at}`, recordedAtMs: at, recordedBy: null };
    times.push(await timeMs(() => addBuild(db, recording, packBuild(facts, readTopStack(db, where)))));
    db.pragma('wal_checkpoint');
    sizes.push(statSync(db.name).size);
    for (const symbol of some(RESIZED)) {
      const growth = 1 + below(256);
      symbol.bytes += growth;
      symbol.ownBytes += growth;
    }
    for (const symbol of some(RENAMED)) symbol.name += `::<T${renames++}>`;
  }
  const readMs = await timeMs(() => unpackFacts(readLayers(db, BUILDS)));
  db.close();
  const timed = (measure: string, ms: number): Figure => ({
    measure,
    ours: showMs(ms),
    baseline: '',
    ratio: null,
    target: '',
    met: null,
  });
  const what = `${BUILDS} builds of ${formatSize(facts.fileBytes)} and ${plural(symbols.length, 'symbol')}, stored`;
  return [
    ratioFigure(what, sizes.at(-1) ?? NaN, ['one', sizes[0] ?? NaN], 5, formatSize),
    timed('storing one', median(times)),
    timed('reading the last back', readMs),
  ];
}
