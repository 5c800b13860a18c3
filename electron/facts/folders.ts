import { posix } from 'node:path';

/** The folders that hold `path`, nearest first, down to `.`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let dir = posix.dirname(path), below = path; dir !== below; below = dir, dir = posix.dirname(dir))
    folders.push(dir);
  return folders;
}
