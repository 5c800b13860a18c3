import { statSync } from 'node:fs';

function identityOf(file: string): string | null {
  const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
  return stats === undefined ? null : `${stats.dev}:${stats.ino}`;
}

/**
 * Notes which file is at this path, and returns the test of whether it has been deleted or replaced since. A process
 * that has a deleted file open goes on reading and writing it, and gets no error.
 */
export function pinFile(file: string): () => boolean {
  const pinned = identityOf(file);
  return () => {
    try {
      return identityOf(file) !== pinned;
    } catch (error) {
      // Any other error, such as of a disk, does not show that it is gone.
      return (error as NodeJS.ErrnoException).code === 'ENOTDIR';
    }
  };
}
