import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { followLedger } from '../electron/cli/progress.ts';
import { type Program, startProgram } from '../electron/engine/program.fixture.ts';
import { attachTo } from '../electron/transport/link.ts';
import type { Connection } from '../shared/contract.ts';
import type { Ledger } from '../shared/contract/ledger.ts';
import { isHealthy } from '../shared/describe.ts';

const CLI = join(import.meta.dirname, '../out/main/cli.js');
export const COMMAND = join(import.meta.dirname, '../scripts/nornir-console.js');
// Loaded before the program, to say at its exit how much memory it held at most.
export const REPORT_PEAK = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

/** With these certificates every Node starts by reading them, which would skew a ratio. */
const TIMED_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export interface Folders {
  workspaceFile: string;
  dataDir: string;
}

/** Runs a program for its time or its effect, and throws unless it ends with an `accepted` status. */
export async function run(
  program: string,
  args: string[],
  { cwd = '.', accepted = [0] } = {},
): Promise<void> {
  // Its output goes nowhere, since reading it would slow a baseline.
  const child = spawn(program, args, { cwd, env: TIMED_ENV, stdio: ['ignore', 'ignore', 'pipe'] });
  const [said] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (!accepted.includes(child.exitCode ?? -1)) throw new Error(`${program} ${args.join(' ')}: ${said}`);
}

export interface Cost {
  ms: number;
  /** Known only of a Node that loaded `REPORT_PEAK`. */
  peakBytes: number;
}

export function costOf(
  [program, ...args]: readonly [string, ...string[]],
  { cwd = '.', env = {}, accepted = [0] } = {},
): Cost {
  const startedAt = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...TIMED_ENV, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (!accepted.includes(status ?? -1)) throw new Error(`${program} ${args.join(' ')}: ${stderr}`);
  return { ms: performance.now() - startedAt, peakBytes: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) * 1024 };
}

export interface Verb extends Program {
  ended: Promise<Awaited<Program['ended']> & { peakBytes: number }>;
}

/** Starts the built command line. */
export function startVerb({ workspaceFile, dataDir }: Folders, ...command: string[]): Verb {
  const where = ['--workspace', workspaceFile, '--data', dataDir];
  const started = startProgram([process.execPath, '--import', REPORT_PEAK, CLI, ...command, ...where]);
  const ended = started.ended.then((result) => ({
    ...result,
    peakBytes: Number(/^peak (\d+)$/m.exec(result.stderr)?.[1]) * 1024,
  }));
  return { ...started, ended };
}

/** Gives what it printed, and throws unless it succeeds. */
export async function runVerb(folders: Folders, ...command: string[]): Promise<string> {
  const { stdout, stderr, status } = await startVerb(folders, ...command).ended;
  if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  return stdout;
}

/** Runs `sync`, which must end with all current. */
export async function sync(folders: Folders): Promise<{ ms: number; peakBytes: number }> {
  const startedAt = performance.now();
  const { stdout, stderr, status, peakBytes } = await startVerb(folders, 'sync', '--json').ended;
  if (status !== 0 || !isHealthy(JSON.parse(stdout) as Ledger))
    throw new Error(`sync did not reach 13 of 13:\n${stderr}`);
  return { ms: performance.now() - startedAt, peakBytes };
}

export interface Served extends AsyncDisposable, Verb {
  request: Connection['request'];
  /** Resolves with the first ledger, as a window sees it, for which `holds` is true. */
  until(holds: (ledger: Ledger) => boolean): Promise<void>;
}

/** Whether the ledger shows the member all current, at one of these heads. */
export function isCurrentAt({ members, cells }: Ledger, repo: string, heads: readonly string[]): boolean {
  const head = members.find(({ name }) => name === repo)?.publishedHead ?? '';
  return heads.includes(head) && cells.every((cell) => cell.repo !== repo || cell.state === 'current');
}

/** A `serve` process that is synced and has filled in its changes, with a connection to it. */
export async function serve(folders: Folders): Promise<Served> {
  const server = startVerb(folders, 'serve');
  let link = null;
  while (link === null) {
    if (server.child.exitCode !== null) throw new Error((await server.ended).stderr);
    link = await sleep(50).then(() => attachTo(folders.dataDir, 'events'));
  }
  const { connection } = link;
  await connection.request('chain.sync', {});
  await connection.request('changes.workOut', {});
  let latest: Ledger;
  const waiting = new Map<(ledger: Ledger) => boolean, () => void>();
  const review = (): void => {
    for (const [holds, resolve] of waiting) if (holds(latest) && waiting.delete(holds)) resolve();
  };
  await followLedger(connection, (ledger) => {
    latest = ledger;
    review();
  });
  return {
    ...server,
    request: connection.request,
    until: (holds) => new Promise((resolve) => (waiting.set(holds, resolve), review())),
    async [Symbol.asyncDispose]() {
      connection.close();
      server.child.kill();
      await server.ended;
    },
  };
}
