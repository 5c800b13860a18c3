import { GitError, runGit, streamGit } from './run-git.ts';

/** One blob, whole: check its size in `files` first. */
export function readBlob(mirrorDir: string, blob: string): Promise<Buffer> {
  return runGit(mirrorDir, ['cat-file', 'blob', '--end-of-options', blob]);
}

/** The content of each item's blob, in order, from one git that runs only a little ahead of the reader. */
export async function* readBlobs<Item extends { blob: string }>(
  mirrorDir: string,
  items: readonly Item[],
): AsyncGenerator<[Item, Buffer]> {
  if (items.length === 0) return;
  const input = items.map(({ blob }) => `${blob}\n`).join('');
  const chunks = streamGit(mirrorDir, ['cat-file', '--batch', '--buffer'], { input });
  let unread: Buffer = Buffer.alloc(0);

  async function readUpTo(length: number): Promise<void> {
    const parts = [unread];
    for (let total = unread.length; total < length;) {
      const chunk = await chunks.next();
      if (chunk.done) throw new GitError('git cat-file ended before its last blob');
      parts.push(chunk.value);
      total += chunk.value.length;
    }
    if (parts.length > 1) unread = Buffer.concat(parts);
  }

  try {
    // "id blob size LF content LF", or "id missing LF".
    for (const item of items) {
      while (!unread.includes('\n')) await readUpTo(unread.length + 1);
      const start = unread.indexOf('\n') + 1;
      const [, type, size] = unread.toString('latin1', 0, start - 1).split(' ');
      if (type !== 'blob') throw new GitError(`missing blob ${item.blob}`);
      const end = start + Number(size);
      await readUpTo(end + 1);
      yield [item, unread.subarray(start, end)];
      unread = unread.subarray(end + 1);
    }
    await chunks.next();
  } finally {
    await chunks.return(undefined);
  }
}
