import { writeFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stringify } from 'smol-toml';
import type { Language } from '../electron/facts/raw-tables.ts';
import { isProductCode } from '../electron/feeds/product-code.ts';
import { runGit } from '../electron/git/run-git.ts';
import { languageOf } from '../electron/languages/languages.ts';
import { FOLDS } from '../electron/lenses/folds.ts';
import { readWorkspaceFile } from '../electron/workspace/workspace-file.ts';
import { EDITS, type Edit, editsOf } from './edits.ts';
import { run } from './programs.ts';

export interface StagedMember {
  name: string;
  dir: string;
  url: string;
  sources: { path: string; blob: string; bytes: number; language: Language }[];
  /** Commits a change to one file, by default of each kind in turn. Gives the commit's id. */
  push(edit?: Edit): Promise<string>;
}

/** Copies of a workspace's members, which the benchmark may push to. */
export interface Stage {
  workspaceFile: string;
  /** The one with the most source first. */
  members: StagedMember[];
  newFolder(): Promise<string>;
}

export function requireMembers({ members }: Stage, names: readonly (string | undefined)[]): StagedMember[] {
  return names.map((wanted) => {
    const member = members.find(({ name }) => name === wanted);
    if (member === undefined) throw new Error(`The workspace has no member ${wanted}.`);
    return member;
  });
}

/** The pushes to a member go round this many of its files. */
const FILES_PUSHED = 7;

export async function stageWorkspace(file: string, scratch: string): Promise<Stage> {
  const folder = await mkdtemp(join(scratch, 'stage-'));
  const members: StagedMember[] = [];
  for (const { name, path, git, branch } of readWorkspaceFile(file, FOLDS).members) {
    const dir = join(folder, `${name}.git`);
    const choice = branch === null ? [] : ['--branch', branch];
    await run('git', [
      'clone',
      '--quiet',
      '--bare',
      '--single-branch',
      '--no-tags',
      ...choice,
      '--',
      path ?? git ?? '',
      dir,
    ]);
    members.push(await stageMember(name, dir));
  }
  const workspaceFile = join(folder, 'nornir-workspace.toml');
  const repos = Object.fromEntries(members.map(({ name, url }) => [name, { git: url }]));
  // The engine is told of each push, as by a git hook. A poll would add its cost to whichever push it fell on.
  writeFileSync(workspaceFile, stringify({ workspace: { name: 'bench' }, console: { poll: '1d' }, repos }));
  const sizeOf = ({ sources }: StagedMember): number => sources.reduce((sum, { bytes }) => sum + bytes, 0);
  return {
    workspaceFile,
    members: members.sort((a, b) => sizeOf(b) - sizeOf(a)),
    newFolder: () => mkdtemp(join(folder, 'run-')),
  };
}

async function stageMember(name: string, dir: string): Promise<StagedMember> {
  const git = async (...args: string[]): Promise<string> => (await runGit(dir, args)).toString();
  const sources = (await git('ls-tree', '-r', '-l', '-z', 'HEAD')).split('\0').flatMap((entry) => {
    const [, blob = '', bytes, path = ''] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/.exec(entry) ?? [];
    const language = languageOf(path);
    return language === null ? [] : { path, blob, bytes: Number(bytes), language };
  });
  // Evenly from the larger half of the product code.
  const product = sources
    .filter(({ path }) => isProductCode(path, undefined))
    .sort((a, b) => a.bytes - b.bytes);
  const files: { path: string; edited: (edit: Edit, name: string) => string }[] = [];
  for (let place = 0; place < FILES_PUSHED; place++) {
    const file = product[Math.floor(product.length * (0.5 + (0.5 * (place + 0.5)) / FILES_PUSHED))];
    const edited = file && (await editsOf(file.language, await git('cat-file', 'blob', file.blob)));
    if (edited) files.push({ path: file.path, edited });
  }
  if (files.length === 0) throw new Error(`${name} has no source file to push to.`);
  const readme = await git('cat-file', 'blob', 'HEAD:README.md').catch(() => '');
  const branch = (await git('symbolic-ref', 'HEAD')).trim();
  let pushes = 0;
  return {
    name,
    dir,
    url: pathToFileURL(dir).href,
    sources,
    async push(edit = EDITS[pushes % EDITS.length] as Edit) {
      const file = files[pushes % files.length] as (typeof files)[number];
      const word = `pushed_${++pushes}`;
      const [path, text] =
        edit === 'changes the README'
          ? ['README.md', `${readme}\n${word}\n`]
          : [file.path, file.edited(edit, word)];
      const input =
        `commit ${branch}\nmark :1\ncommitter Benchmark <benchmark@example.org> ${Math.floor(Date.now() / 1000)} +0000\n` +
        `data 5\nPush\nfrom ${branch}^0\nM 100644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(text)}\n${text}\nget-mark :1\n`;
      return (await runGit(dir, ['fast-import', '--quiet'], { input })).toString().trim();
    },
  };
}
