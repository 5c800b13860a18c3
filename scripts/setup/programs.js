import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const root = join(import.meta.dirname, '..', '..');
export const isRoot = process.getuid?.() === 0;

/** Set-up speaks on standard error only: standard output may be a verb's JSON. */
export function say(text) {
  console.error(`nornir-console: ${text}`);
}

/** @returns {never} */
export function fail(text) {
  say(text);
  process.exit(1);
}

export function hasProgram(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, file)));
}

export function addToPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** Runs a step of the set-up quietly. `output` is all that it printed. */
export function attempt(program, args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
    ...options,
  });
  return { ok: status === 0, stdout: stdout ?? '', output: error?.message ?? `${stdout}${stderr}` };
}

/** As `attempt`, but a failure shows the step's output and `advice`, and ends the set-up. */
export function demand(program, args, advice, options = {}) {
  const { ok, stdout, output } = attempt(program, args, options);
  if (ok) return stdout;
  console.error(output.trim());
  return fail(advice);
}

export function findConda() {
  return ['micromamba', 'mamba', 'conda'].find(hasProgram);
}

export function installFromConda(conda, prefix, spec, advice) {
  demand(conda, ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec], advice);
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a program in this process's stead. It gets our signals and, unless it succeeds, we end as it did. */
export async function run(program, args, options = {}) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  // On Windows the console signals the child itself, and `kill` would end it without warning.
  const forward = (signal) => process.platform === 'win32' || child.kill(signal);
  for (const name of SIGNALS) process.on(name, forward);
  child.on('error', (error) => fail(`Cannot run ${program}: ${error.message}`));
  const [status, signal] = await new Promise((resolve) => child.on('exit', (...ending) => resolve(ending)));
  for (const name of SIGNALS) process.off(name, forward);
  if (signal !== null) process.kill(process.pid, signal);
  if (status !== 0) process.exit(status ?? 1);
}
