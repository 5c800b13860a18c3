import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readBinaryBytes } from '../binary/read-binary.ts';
import { binariesFile, openBinaries } from '../builds/binaries-db.ts';
import { addBuild, readTopStack } from '../builds/build-rows.ts';
import type { LocatedCommit } from '../builds/locate-commit.ts';
import { packBuild } from '../builds/pack-build.ts';
import { runGit } from '../git/run-git.ts';
import { compileRust } from './compile-rust.ts';
import type { Project } from './invent-history.ts';

/** The past that a first run shows. */
const PAST_BUILDS = 30;

interface Member {
  dir: string;
  project: Project;
}

const nameOf = ({ name }: Project): string => `${name}.wasm`;

/** From the workspace file's folder. Only the Rust members are built. */
export function binariesOf(project: Project): string[] {
  return project.language === 'rust' ? [`builds/${nameOf(project)}`] : [];
}

/** The modules of the member's last commits, oldest first. Its history has no merges. */
async function buildLast(
  { dir, project }: Member,
  count: number,
): Promise<(LocatedCommit & { wasm: Buffer })[]> {
  const log = (await runGit(dir, ['log', '--reverse', '--format=%H%x00%ct%x00%s']))
    .toString()
    .trim()
    .split('\n');
  const commits = log
    .map((line, ancestors) => {
      const [commit = '', seconds, subject = ''] = line.split('\0');
      return { commit, ancestors, committedAtMs: Number(seconds) * 1000, subject };
    })
    .slice(-count);
  const sources = new Map(commits.map(({ commit }) => [commit, new Map<string, string>()]));
  const listing = await runGit(dir, [
    'grep',
    '-z',
    '--heading',
    '--break',
    '-e',
    '.',
    ...sources.keys(),
    '--',
    'src',
  ]);
  for (const file of listing.toString().split('\n\n')) {
    const [, commit = '', path = '', text = ''] = /^(\w+):([^\n\0]+)[\n\0](.*)$/s.exec(file) ?? [];
    sources.get(commit)?.set(path, text);
  }
  const requires = Object.keys(project.requires);
  return commits.map((each) => ({
    ...each,
    wasm: compileRust(project.name, requires, sources.get(each.commit) ?? new Map()),
  }));
}

/** Leaves the module of the member's head where its `binaries` looks, as a CI job would. */
export async function buildHead(folder: string, member: Member): Promise<void> {
  for (const path of binariesOf(member.project)) {
    const file = join(folder, path);
    const draft = `${file}.${process.pid}`;
    await mkdir(dirname(file), { recursive: true });
    for (const { wasm } of await buildLast(member, 1)) await writeFile(draft, wasm);
    await rename(draft, file);
  }
}

/** Records the builds of the last commits, unless the data folder has builds already. */
export async function recordPastBuilds(dataDir: string, members: Member[], nowMs: number): Promise<void> {
  const file = binariesFile(dataDir);
  if (existsSync(file)) return;
  const db = openBinaries(':memory:');
  for (const member of members.filter(({ project }) => binariesOf(project).length > 0)) {
    const binary = { repo: member.project.name, name: nameOf(member.project) };
    for (const { wasm, ...commit } of await buildLast(member, PAST_BUILDS)) {
      const packed = packBuild(readBinaryBytes(binary.name, wasm), readTopStack(db, binary));
      addBuild(db, { ...binary, ...commit, recordedAtMs: nowMs, recordedBy: 'the demo' }, packed);
    }
  }
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  await writeFile(draft, db.serialize());
  db.close();
  await rename(draft, file);
}
