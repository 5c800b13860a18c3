import { PassThrough } from 'node:stream';
import { GitError, runGit, streamGit } from './run-git.ts';

/** One blob, whole: check its size in `files` first. */
export function readBlob(mirrorDir: string, blob: string): Promise<Buffer> {
  return runGit(mirrorDir, ['cat-file', 'blob', '--end-of-options', blob]);
}

export interface GitObject {
  bytes: number;
  /** Null if it is larger than was asked for. */
  content: Buffer | null;
}

/** Reads a mirror's objects through one git, which starts when first needed. One `read` runs at a time. */
export class ObjectReader implements AsyncDisposable {
  readonly #mirrorDir: string;
  #git: { input: PassThrough; output: AsyncGenerator<Buffer> } | null = null;
  #unread: Buffer = Buffer.alloc(0);

  constructor(mirrorDir: string) {
    this.#mirrorDir = mirrorDir;
  }

  /** Each named object, in order. Git runs only a little ahead of the reader. */
  async *read(type: 'blob' | 'tree', names: readonly string[], maxBytes: number): AsyncGenerator<GitObject> {
    if (names.length === 0) return;
    if (this.#git === null) {
      const input = new PassThrough();
      this.#git = { input, output: streamGit(this.#mirrorDir, ['cat-file', '--batch'], { input }) };
    }
    this.#git.input.write(names.map((name) => `${name}\n`).join(''));
    let left = names.length;
    try {
      for (const name of names) {
        const object = await this.#next(type, name, maxBytes);
        left -= 1;
        yield object;
      }
    } finally {
      // The answers that nobody read would be taken for those of the next question.
      if (left > 0) await this[Symbol.asyncDispose]();
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const git = this.#git;
    [this.#git, this.#unread] = [null, Buffer.alloc(0)];
    await git?.output.return(undefined);
  }

  /** An answer is "id type size LF content LF", or "name missing LF". */
  async #next(wanted: string, name: string, maxBytes: number): Promise<GitObject> {
    while (!this.#unread.includes('\n')) await this.#readUpTo(this.#unread.length + 1);
    const start = this.#unread.indexOf('\n') + 1;
    const [, type, size] = this.#unread.toString('latin1', 0, start - 1).split(' ');
    if (type !== wanted) throw new GitError(`missing ${wanted} ${name}`);
    const bytes = Number(size);
    let end = start + bytes;
    while (bytes > maxBytes && this.#unread.length <= end) {
      end -= this.#unread.length;
      this.#unread = Buffer.alloc(0);
      await this.#readUpTo(1);
    }
    await this.#readUpTo(end + 1);
    const content = bytes > maxBytes ? null : this.#unread.subarray(start, end);
    this.#unread = this.#unread.subarray(end + 1);
    return { bytes, content };
  }

  async #readUpTo(length: number): Promise<void> {
    const parts = [this.#unread];
    for (let total = this.#unread.length; total < length;) {
      const chunk = await this.#git?.output.next();
      if (chunk === undefined || chunk.done) throw new GitError('git cat-file ended before its last object');
      parts.push(chunk.value);
      total += chunk.value.length;
    }
    if (parts.length > 1) this.#unread = Buffer.concat(parts);
  }
}
