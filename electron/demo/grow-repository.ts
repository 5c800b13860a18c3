import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { runGit } from '../git/run-git.ts';
import { type InventedCommit, type Project, inventHistory } from './invent-history.ts';

/** So many commits, spread evenly after `fromMs` and up to `toMs`. */
export interface Growth {
  commits: number;
  fromMs: number;
  toMs: number;
}

const BRANCH = 'refs/heads/main';
const IMPORT_BATCH_CHARS = 16 * 2 ** 20;

/** Makes the project's bare repository, whole or not at all. One that exists is left as it is. */
export async function ensureRepository(dir: string, project: Project, growth: Growth): Promise<void> {
  if (existsSync(dir)) return;
  await mkdir(dirname(dir), { recursive: true });
  const draft = await mkdtemp(`${dir}-draft-`);
  try {
    await runGit(draft, ['init', '--bare', '--template=', '--initial-branch=main']);
    await growRepository(draft, project, growth);
    await rename(draft, dir);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (!existsSync(dir)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Adds the project's next commits. The repository's length says which those are, so no other state is kept. */
export async function growRepository(
  dir: string,
  project: Project,
  { commits, fromMs, toMs }: Growth,
): Promise<void> {
  const made = Number(await runGit(dir, ['rev-list', '--count', '--ignore-missing', BRANCH, '--']));
  const history = inventHistory(project);
  for (let skipped = 0; skipped < made; skipped++) history.next();

  for (let added = 0; added < commits;) {
    let input = made + added > 0 ? `reset ${BRANCH}\nfrom ${BRANCH}^0\n` : '';
    while (added < commits && input.length < IMPORT_BATCH_CHARS) {
      added += 1;
      input += toImport(history.next().value, fromMs + ((toMs - fromMs) * added) / commits);
    }
    await runGit(dir, ['fast-import', '--quiet'], { input });
  }
}

function toImport({ subject, author, files }: InventedCommit, atMs: number): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const email = `${author.toLowerCase().replaceAll(' ', '-')}@example.org`;
  return [
    `commit ${BRANCH}\ncommitter ${author} <${email}> ${Math.floor(atMs / 1000)} +0000\n${data(subject)}`,
    ...Object.entries(files()).map(([path, text]) =>
      text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
    ),
  ].join('');
}
