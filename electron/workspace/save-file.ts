import { randomUUID } from 'node:crypto';
import { access, chmod, constants, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ConsoleError, messageOf } from '../../shared/errors.ts';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it is larger than a file may be here',
  EACCES: 'you may not write there',
  EPERM: 'you may not write there',
  EROFS: 'the disk is read-only',
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  EISDIR: 'it is a folder',
};

/** Writes the whole file or nothing: an existing one is replaced only once its successor is on the disk. */
export async function saveFile(path: string, content: string): Promise<void> {
  const existing = await stat(path).catch(() => null);
  try {
    if (existing === null) await replace(path, content, null);
    else if (existing.isFile()) await replace(await realpath(path), content, existing.mode);
    // A pipe or a device is written to, never replaced.
    else await writeFile(path, content);
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    const kept = existing?.isFile() ? ' The file that was there is unchanged.' : '';
    throw new ConsoleError('failed', `Could not write ${path}: ${cause}.${kept}`, { cause: error });
  }
}

// Not write-file-atomic: it takes the short write of a disk that fills up for a whole one.
async function replace(path: string, content: string, mode: number | null): Promise<void> {
  if (mode !== null) await access(path, constants.W_OK);
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, content, { flag: 'wx', flush: true, mode: mode ?? 0o666 });
    if (mode !== null) await chmod(draft, mode);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
