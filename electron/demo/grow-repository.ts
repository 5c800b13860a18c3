import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { runGit } from '../git/run-git.ts';
import { type Hands, type InventedCommit, type Project, inventHistory } from './invent-history.ts';

/** So many commits, spread evenly after `fromMs` and up to `toMs`. */
export interface Growth {
  by: Hands;
  commits: number;
  fromMs: number;
  toMs: number;
}

const BRANCH = 'refs/heads/main';
const IMPORT_BATCH_CHARS = 16 * 2 ** 20;

/** Makes the project's bare repository, whole or not at all. One that exists is left as it is. */
export async function ensureRepository(dir: string, project: Project, ...growths: Growth[]): Promise<void> {
  if (existsSync(dir)) return;
  await mkdir(dirname(dir), { recursive: true });
  const draft = await mkdtemp(`${dir}-draft-`);
  try {
    await runGit(draft, ['init', '--bare', '--template=', '--initial-branch=main']);
    await growRepository(draft, project, ...growths);
    await rename(draft, dir);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (!existsSync(dir)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Adds the project's next commits. Those that it has say which these are, so no other state is kept. */
export async function growRepository(dir: string, project: Project, ...growths: Growth[]): Promise<void> {
  const listed = await runGit(dir, [
    'rev-list',
    '--reverse',
    '--format=%b',
    '--ignore-missing',
    BRANCH,
    '--',
  ]);
  const bodies = listed
    .toString()
    .split(/^commit \w+$/m)
    .slice(1);
  const history = inventHistory(project);
  for (const body of bodies) history[body.trim() === '' ? 'people' : 'agents'].next();

  const due = growths
    .flatMap(({ by, commits, fromMs, toMs }) =>
      Array.from({ length: commits }, (_, at) => ({
        by,
        atMs: fromMs + ((toMs - fromMs) * (at + 1)) / commits,
      })),
    )
    .sort((a, b) => a.atMs - b.atMs);
  const goOn = `reset ${BRANCH}\nfrom ${BRANCH}^0\n`;
  let input = bodies.length > 0 ? goOn : '';
  for (const next of due) {
    input += toImport(history[next.by].next().value, next.atMs);
    if (input.length < IMPORT_BATCH_CHARS && next !== due.at(-1)) continue;
    await runGit(dir, ['fast-import', '--quiet'], { input });
    input = goOn;
  }
}

function toImport({ subject, trailer, author, files }: InventedCommit, atMs: number): string {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const email = `${author.toLowerCase().replaceAll(' ', '-')}@example.org`;
  const message = trailer === undefined ? subject : `${subject}\n\n${trailer}\n`;
  return [
    `commit ${BRANCH}\ncommitter ${author} <${email}> ${Math.floor(atMs / 1000)} +0000\n${data(message)}`,
    ...Object.entries(files()).map(([path, text]) =>
      text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
    ),
  ].join('');
}
