import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { FUZZED, damager, tryCase } from '../electron/binary/fuzz.fixture.ts';
import { durationMs, wholeNumber } from '../electron/cli/arguments.ts';
import { formatCount } from '../shared/describe.ts';
import { MINUTE_MS } from '../shared/time.ts';

/** A case is a few kilobytes, and takes under a millisecond. */
const MAX_CASE_CPU_MS = 2000;

const command = new Command('fuzz')
  .description('Feeds a reader of binaries damaged files, and exits 1 at the first that it mishandles.')
  .addArgument(new Argument('<reader>').choices(Object.keys(FUZZED)))
  .option('--for <time>', 'how long', durationMs, 10 * MINUTE_MS)
  .option('--seed <n>', 'of the first case', wholeNumber, 1)
  .parse();
const [reader = ''] = command.args;
const options = command.opts<{ for: number; seed: number }>();

const folder = mkdtempSync(join(tmpdir(), 'nornir-fuzz-'));
const damaged = damager(FUZZED[reader]?.(folder) ?? []);
rmSync(folder, { recursive: true });

const cpuMs = ({ user, system } = process.cpuUsage()): number => (user + system) / 1000;
const counts = { read: 0, refused: 0 };
let slowestMs = 0;
for (let { seed } = options, endsAt = Date.now() + options.for; Date.now() < endsAt; seed++) {
  const before = cpuMs();
  try {
    counts[tryCase(damaged(seed))] += 1;
  } catch (error) {
    throw new Error(`${reader} fails with --seed ${seed}.`, { cause: error });
  }
  slowestMs = Math.max(slowestMs, cpuMs() - before);
  if (slowestMs > MAX_CASE_CPU_MS) throw new Error(`${reader} takes ${slowestMs} ms with --seed ${seed}.`);
}
console.log(
  `${reader}: ${formatCount(counts.read + counts.refused)} cases (${formatCount(counts.refused)} refused)`,
  `in ${(cpuMs() / 1000).toFixed(0)} s of CPU. The slowest took ${slowestMs.toFixed(0)} ms,`,
  `and the process ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB.`,
);
