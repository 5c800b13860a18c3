// Times what a git hook runs beside a bare Node start, in turn, on Linux. After `npm run build`:
//   node scripts/time-start.ts [ROUNDS] [NODE]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readOccupant } from '../electron/control/occupant.ts';
import { createRepository, temporaryFolder } from '../electron/git/repository.fixture.ts';

const TICK_MS = 10;
/** Lets the engine finish the fetch, so that it is not counted against the next command. */
const REST_MS = 100;

const [rounds = '60', node = process.execPath] = process.argv.slice(2);
const command = join(import.meta.dirname, 'nornir-console.js');
// With it every Node starts by reading certificates, which would flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;
const cwd = temporaryFolder();
createRepository(join(cwd, 'app')).commit('Start', { 'a.py': 'def a(): pass\n' });
writeFileSync(join(cwd, 'nornir-workspace.toml'), '[workspace]\nname = "w"\n[repos.app]\npath = "app"\n');

/** Of the children that have ended: see proc(5). */
function childrenCpuMs(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /s, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) * TICK_MS;
}

const runs = Object.entries({
  'node -e 0': ['-e', '0'],
  '--version': [command, '--version'],
  'fetch --no-wait': [command, 'fetch', '--no-wait', '--quiet', '--data', 'data', 'app'],
}).map(([name, args]) => ({ name, args, wallsMs: [] as number[], cpuMs: 0 }));

const engine = spawn(process.execPath, [command, 'serve', '--data', 'data'], { cwd, stdio: 'ignore' });
try {
  while (engine.exitCode === null && !readOccupant(join(cwd, 'data'))?.socket) await sleep(REST_MS);
  execFileSync(process.execPath, [command, 'sync', '--data', 'data'], { cwd, stdio: 'ignore' });
  for (let round = 0; round < Number(rounds); round++) {
    for (const run of runs) {
      await sleep(REST_MS);
      const [cpuBeforeMs, startMs] = [childrenCpuMs(), performance.now()];
      execFileSync(node, run.args, { cwd });
      run.wallsMs.push(performance.now() - startMs);
      run.cpuMs += (childrenCpuMs() - cpuBeforeMs) / Number(rounds);
    }
  }
} finally {
  if (engine.kill()) await once(engine, 'exit');
}

const median = (values: number[] = []): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const beside = (ms: number, bareMs = NaN): string => `${ms.toFixed(0)} ms (${(ms / bareMs).toFixed(2)}x)`;
for (const { name, wallsMs, cpuMs } of runs) {
  const wall = beside(median(wallsMs), median(runs[0]?.wallsMs));
  console.log(`${name.padEnd(16)} median ${wall}, mean CPU ${beside(cpuMs, runs[0]?.cpuMs)}`);
}
