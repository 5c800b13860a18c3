import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ConsoleError, messageOf } from '../../shared/errors.ts';

function causeOf(error: unknown, folder: string): string {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOSPC':
    case 'EDQUOT':
      return 'the disk is full. Free some space, or choose another disk';
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return `you may not write to ${folder}. Choose another folder`;
    case 'ENOENT':
    case 'ENOTDIR':
      return `there is no folder ${folder}`;
    case 'EISDIR':
      return 'a folder has that name';
    default:
      return messageOf(error);
  }
}

/** Writes all of `content` or, with an error that names the cause, leaves `file` as it was. */
export async function saveFile(file: string, content: string): Promise<void> {
  try {
    await writeFileAtomic(file, content);
  } catch (error) {
    throw new ConsoleError('failed', `Cannot save ${file}: ${causeOf(error, dirname(file))}.`, {
      cause: error,
    });
  }
}
