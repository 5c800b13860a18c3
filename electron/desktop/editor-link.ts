import { realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ConsoleError } from '../../shared/errors.ts';
import type { Editor, FileLine } from '../../shared/links.ts';

/** The file itself. A repository's symbolic link must not open something else of the operator's. */
async function findFile(checkout: string, path: string): Promise<string> {
  const file = join(checkout, path);
  const real = await realpath(file).catch(() => null);
  if (real === null || !(await stat(real)).isFile())
    throw new ConsoleError(
      'failed',
      `${checkout} has no file ${path}. Pull there, or choose another checkout.`,
    );
  const inside = relative(await realpath(checkout), real);
  if (inside.split(sep)[0] === '..' || isAbsolute(inside))
    throw new ConsoleError('refused', `${path} is a link that leads out of ${checkout}.`);
  return file;
}

export async function editorLink(
  editor: Editor,
  checkout: string,
  { path, line }: FileLine,
): Promise<string> {
  const file = await findFile(checkout, path);
  return editor === 'idea'
    ? `idea://open?file=${encodeURIComponent(file)}&line=${line}`
    : `${editor}://file${pathToFileURL(file).pathname}:${line}`;
}
