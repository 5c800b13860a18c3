import { writeFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stringify } from 'smol-toml';
import type { Language } from '../electron/facts/raw-tables.ts';
import { runGit } from '../electron/git/run-git.ts';
import { languageOf } from '../electron/languages/languages.ts';
import { FOLDS } from '../electron/lenses/folds.ts';
import { readWorkspaceFile } from '../electron/workspace/workspace-file.ts';
import { run } from './programs.ts';

export interface StagedMember {
  name: string;
  dir: string;
  url: string;
  sources: { path: string; blob: string; bytes: number; language: Language }[];
  /** Commits a change to one source file. */
  push(): Promise<void>;
}

/** Copies of a workspace's members, which the benchmark may push to. */
export interface Stage {
  workspaceFile: string;
  /** The one with the most source first. */
  members: StagedMember[];
  newFolder(): Promise<string>;
}

const FUNCTIONS: Record<Language, (name: string) => string> = {
  rust: (name) => `fn ${name}() {}`,
  python: (name) => `def ${name}(): pass`,
  go: (name) => `func ${name}() {}`,
  typescript: (name) => `function ${name}() {}`,
  tsx: (name) => `function ${name}() {}`,
  javascript: (name) => `function ${name}() {}`,
};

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
  writeFileSync(workspaceFile, stringify({ workspace: { name: 'bench' }, repos }));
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
  // Larger than three in four of the member's files.
  const file = sources.toSorted((a, b) => a.bytes - b.bytes)[Math.floor(sources.length * 0.75)];
  if (file === undefined) throw new Error(`${name} has no source file to push to.`);
  const [original, branch] = [
    await git('cat-file', 'blob', file.blob),
    (await git('symbolic-ref', 'HEAD')).trim(),
  ];
  let pushes = 0;
  return {
    name,
    dir,
    url: pathToFileURL(dir).href,
    sources,
    async push() {
      const text = `${original}\n${FUNCTIONS[file.language](`pushed_${++pushes}`)}\n`;
      const input =
        `commit ${branch}\ncommitter Benchmark <benchmark@example.org> ${Math.floor(Date.now() / 1000)} +0000\n` +
        `data 5\nPush\nfrom ${branch}^0\nM 100644 inline ${JSON.stringify(file.path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
      await runGit(dir, ['fast-import', '--quiet'], { input });
    },
  };
}
