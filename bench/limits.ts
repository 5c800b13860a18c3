import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Files, type TestRepository, createRepository } from '../electron/git/repository.fixture.ts';
import { MAX_FILE_BYTES } from '../electron/republish/skip-rules.ts';
import { attachTo, openSocket } from '../electron/transport/link.ts';
import { readStoredFiles } from '../electron/warehouse/stored-files.ts';
import { openWarehouseForReading } from '../electron/warehouse/warehouse.ts';
import { MINUTE_MS } from '../shared/time.ts';
import { type Figure, showMb, showMs } from './figures.ts';
import { residentBytes } from './processes.ts';
import { type Folders, type Verb, startVerb } from './programs.ts';
import type { Stage } from './stage.ts';

const CAP_BYTES = 1e9;
const CAP_MS = MINUTE_MS;
const MIB = 2 ** 20;
const HEADER = '[workspace]\nname = "limits"\n';

type Ended = Awaited<Verb['ended']>;

/** Sets its input up, and gives the function that tries it and tells what the program said. */
type Trial = (folders: Folders) => () => Promise<Ended & { said: string }>;

/** The verb is killed when it passes a cap. Its peak memory counts its gits too. */
function capped(folders: Folders, verb: string): Verb {
  const started = startVerb(folders, verb);
  const endMs = performance.now() + CAP_MS;
  let peakBytes = 0;
  const watch = setInterval(() => {
    peakBytes = Math.max(peakBytes, residentBytes(started.child.pid ?? 0));
    if (peakBytes > CAP_BYTES || performance.now() > endMs) started.child.kill('SIGKILL');
  }, 100);
  const ended = started.ended.finally(() => clearInterval(watch));
  return {
    ...started,
    ended: ended.then((result) => ({ ...result, peakBytes: Math.max(peakBytes, result.peakBytes || 0) })),
  };
}

function workspaceFile(text: () => string): Trial {
  return (folders) => {
    writeFileSync(folders.workspaceFile, text());
    return () => capped(folders, 'sync').ended.then((ended) => ({ ...ended, said: ended.stderr }));
  };
}

/** A sync of one member, which `grow` has added to. It also tells why files were not read. */
function member(grow: (repository: TestRepository) => unknown): Trial {
  return (folders) => {
    const repository = createRepository(join(folders.dataDir, '../member'));
    repository.commit('Begin', { 'lib.rs': 'pub fn answer() -> u32 { 42 }\n' });
    grow(repository);
    writeFileSync(folders.workspaceFile, `${HEADER}[repos.member]\ngit = "${repository.url}"\n`);
    return async () => {
      const ended = await capped(folders, 'sync').ended;
      const warehouse = openWarehouseForReading(folders.dataDir);
      const reasons = readStoredFiles(warehouse, 'member').flatMap(
        (file) => file.skipped ?? file.problem ?? [],
      );
      warehouse.close();
      return {
        ...ended,
        said: `${ended.stdout}\nNot read: ${[...new Set(reasons)].join(', ') || 'nothing'}.`,
      };
    };
  };
}

const withFiles = (files: () => Files): Trial => member((repository) => repository.commit('Grow', files()));

const longMessage: Trial = (folders) => {
  writeFileSync(folders.workspaceFile, HEADER);
  return async () => {
    const server = capped(folders, 'serve');
    let socket = null;
    while (socket === null && (server.child.exitCode ?? server.child.signalCode) === null)
      socket = await sleep(20).then(() => openSocket(folders.dataDir));
    socket?.on('error', () => undefined).write('x'.repeat(100 * MIB));
    await new Promise((resolve) => socket?.resume().on('close', resolve) ?? resolve(null));
    // It must still serve the next client.
    await (await attachTo(folders.dataDir, 'nothing'))?.close();
    server.child.kill();
    return server.ended.then((ended) => ({ ...ended, said: ended.stderr }));
  };
};

/** As many repeats as a file that is still read has room for. */
function filled(before: string, open: string, middle: string, close: string, after: string): string {
  const times = Math.floor((MAX_FILE_BYTES - 100) / (open.length + close.length));
  return before + open.repeat(times) + middle + close.repeat(times) + after;
}

const ALL_CURRENT = (notRead: string): RegExp => new RegExp(`13 of 13[^]*Not read: ${notRead}`);
const members = (count: number): string =>
  HEADER + Array.from({ length: count }, (_, n) => `[repos.m${n}]\npath = "m${n}"\n`).join('');

const TRIALS: [input: string, trial: Trial, status: number, said: RegExp][] = [
  ['an ordinary member', member(() => undefined), 0, ALL_CURRENT('nothing')],
  ['1,001 members', workspaceFile(() => members(1001)), 2, /at most 1,?000 members/],
  ['a workspace file of 200 MiB', workspaceFile(() => HEADER + '#'.repeat(200 * MIB)), 2, /1 MiB/],
  [
    'a workspace file nested 400,000 deep',
    workspaceFile(() => `a = ${'['.repeat(4e5)}${']'.repeat(4e5)}`),
    2,
    /nest/,
  ],
  [
    'a source file of 200 MiB',
    withFiles(() => ({ 'large.rs': 'fn a() {}\n'.repeat(20 * MIB) })),
    0,
    ALL_CURRENT('oversized'),
  ],
  [
    'Rust nested a million deep',
    withFiles(() => ({ 'deep.rs': filled('fn a() {', '(', '1', ')', '}') })),
    0,
    ALL_CURRENT('not parsed'),
  ],
  [
    'TSX nested 100,000 deep',
    withFiles(() => ({ 'deep.tsx': `x = ${'<A>\n'.repeat(1e5)}${'</A>'.repeat(1e5)}` })),
    0,
    ALL_CURRENT('not parsed: nested'),
  ],
  [
    '2 MiB of Python that is quadratic to read',
    withFiles(() => ({ 'sums.py': `x = ${'_a + '.repeat(9000)}1\n`.repeat(45) })),
    0,
    ALL_CURRENT('not parsed: too intricate'),
  ],
  [
    'a package.json nested a million deep',
    withFiles(() => ({ 'package.json': filled('{"a":', '[', '', ']', '}') })),
    0,
    ALL_CURRENT(''),
  ],
  [
    'a Cargo.toml nested a million deep',
    withFiles(() => ({ 'Cargo.toml': filled('a = ', '[', '', ']', '') })),
    0,
    ALL_CURRENT('.*nest'),
  ],
  [
    'a file 1,500 folders deep',
    withFiles(() => ({ [`${'d/'.repeat(1500)}deep.py`]: 'def a(): pass\n' })),
    0,
    ALL_CURRENT('nothing'),
  ],
  [
    'a commit subject of 100 MiB',
    member((repository) => repository.commit('x'.repeat(100 * MIB))),
    0,
    ALL_CURRENT('nothing'),
  ],
  [
    '100,000 files in one commit',
    member((repository) => repository.commitManyFiles(5)),
    0,
    ALL_CURRENT('nothing'),
  ],
  [
    'a billion files in one commit',
    member((repository) => repository.commitManyFiles(9)),
    1,
    /more than 500,000 files/,
  ],
  ['a message of 100 MiB on the control socket', longMessage, 0, /1,048,576 characters at most/],
];

/** The real program on inputs far past each limit, under a cap on memory and time. It needs Linux. */
export async function measureLimits(stage: Stage): Promise<Figure[]> {
  const figures: Figure[] = [];
  let ordinaryMs: number | undefined;
  for (const [measure, trial, status, said] of TRIALS) {
    const folder = await stage.newFolder();
    const attempt = trial({
      workspaceFile: join(folder, 'nornir-workspace.toml'),
      dataDir: join(folder, 'data'),
    });
    const startedAt = performance.now();
    const ended = await attempt();
    const ms = performance.now() - startedAt;
    const met = ended.status === status && said.test(ended.said) && ended.peakBytes <= CAP_BYTES;
    if (!met) console.error(`${measure}: status ${ended.status}\n${ended.said}\n${ended.stderr}`);
    figures.push({
      measure,
      ours: `${showMs(ms)}, ${showMb(ended.peakBytes)}`,
      baseline: 'the ordinary member',
      ratio: ms / (ordinaryMs ??= ms),
      target: `exit ${status}, under the caps`,
      met,
    });
  }
  return figures;
}
