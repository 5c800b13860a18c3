import type { Diff, FileDiff, Hunk } from '../../shared/contract/diff.ts';
import { decodePath, splitFields } from './fields.ts';
import { streamGit } from './run-git.ts';

export interface DiffLimits {
  files: number;
  linesPerFile: number;
  /** Of all the lines that are kept. */
  characters: number;
}

const MAX_LINE_BYTES = 2000;
const MAX_MESSAGE_BYTES = 20_000;
/** Git is ended once it has written this much, whether that was kept or not. */
const MAX_READ_BYTES = 32 * 2 ** 20;

/** Renames are found as read-log.ts finds them. */
const DIFF_TREE = ['diff-tree', '-r', '--root', '--no-commit-id', '-M', '-l1000', '--ignore-submodules=none'];
const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/s;
const LINE_FEED = 10;

/** A commit's first parent, and its message without the subject. `commit` is an id. */
export async function readCommitText(
  mirrorDir: string,
  commit: string,
): Promise<{ parent: string | null; body: string }> {
  let read = Buffer.alloc(0);
  for await (const chunk of streamGit(mirrorDir, ['log', '-1', '--format=%P%x00%b', commit, '--'])) {
    read = Buffer.concat([read, chunk]);
    if (read.length > MAX_MESSAGE_BYTES) break;
  }
  const [parents = '', body = ''] = read.toString('utf8', 0, MAX_MESSAGE_BYTES).split('\0');
  return {
    parent: /^\w+/.exec(parents)?.[0] ?? null,
    body: body.trimEnd() + (read.length > MAX_MESSAGE_BYTES ? '…' : ''),
  };
}

/** Up to one file more than `most`. Each is ":mode mode blob blob status", then one path, or two for a rename. */
async function listFiles(output: AsyncIterable<Buffer>, most: number): Promise<FileDiff[]> {
  const files: FileDiff[] = [];
  let entry: Buffer[] = [];
  for await (const fields of splitFields(output)) {
    for (const field of fields) {
      entry.push(field);
      const status = STATUSES[/ (\w)\d*$/.exec(String(entry[0]))?.[1] ?? ''] ?? 'modified';
      if (entry.length < (status === 'renamed' ? 3 : 2)) continue;
      const renamedFrom = status === 'renamed' ? decodePath(entry[1] as Buffer) : null;
      files.push({ path: decodePath(field), renamedFrom, status, binary: false, hunks: [], whole: false });
      entry = [];
      if (files.length > most) return files;
    }
  }
  return files;
}

/** The lines of git's output, each cut to a length, and then null if that was all of it. */
async function* linesOf(output: AsyncIterable<Buffer>): AsyncGenerator<(string | null)[]> {
  let begun: Buffer = Buffer.alloc(0);
  let bytes = 0;
  const continued = (part: Buffer): Buffer =>
    (begun.length === 0 ? part : Buffer.concat([begun, part])).subarray(0, MAX_LINE_BYTES + 1);
  for await (const chunk of output) {
    const lines: string[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) !== -1; start = end + 1) {
      const line = continued(chunk.subarray(start, end));
      lines.push(line.toString('utf8', 0, MAX_LINE_BYTES) + (line.length > MAX_LINE_BYTES ? '…' : ''));
      begun = Buffer.alloc(0);
    }
    begun = continued(chunk.subarray(start));
    yield lines;
    if ((bytes += chunk.length) > MAX_READ_BYTES) return;
  }
  yield [null];
}

/** The patches come in the order of `files`, which spares reading quoted paths. Content always has a sign in front. */
async function fillHunks(
  output: AsyncIterable<Buffer>,
  files: FileDiff[],
  limits: DiffLimits,
): Promise<void> {
  let [at, header, kept, characters] = [-1, '', 0, 0];
  let hunk: Hunk | undefined;
  for await (const lines of linesOf(output)) {
    for (const line of lines) {
      const file = files[at];
      if (line === null || line.startsWith('diff --git ')) {
        hunk = undefined;
        // A file that became a link, or the reverse, has two patches under the same header.
        if (line === header) continue;
        if (file) file.whole = kept <= limits.linesPerFile;
        [at, header, kept] = [at + 1, line ?? '', 0];
        if (at === files.length) return;
        continue;
      }
      if (file === undefined || kept > limits.linesPerFile) continue;
      const [, oldLine, newLine, heading = ''] = HUNK.exec(line) ?? [];
      if (oldLine !== undefined) {
        hunk = { oldLine: Number(oldLine), newLine: Number(newLine), heading, lines: [] };
      } else if (line.startsWith('Binary files ')) {
        file.binary = true;
      } else if (hunk && /^[-+ ]/.test(line) && ++kept <= limits.linesPerFile) {
        if ((characters += line.length) > limits.characters) return;
        if (hunk.lines.length === 0) file.hunks.push(hunk);
        hunk.lines.push(line.replace(/\r$/, ''));
      }
    }
  }
}

/** What changed from one commit, or from nothing, to another: in all files, or in `paths` only. */
export async function readDiff(
  mirrorDir: string,
  { base, head, paths = [] }: { base: string | null; head: string; paths?: string[] | undefined },
  limits: DiffLimits,
): Promise<Diff> {
  const range = [
    ...(base === null ? [] : [base]),
    head,
    '--',
    ...paths.map((path) => `:(top,literal)${path}`),
  ];
  const git = (...format: string[]): AsyncIterable<Buffer> =>
    streamGit(mirrorDir, [...DIFF_TREE, ...format, ...range]);
  const listed = await listFiles(git('--raw', '-z'), limits.files);
  const files = listed.slice(0, limits.files);
  await fillHunks(git('--patch'), files, limits);
  return { files, moreFiles: listed.length > files.length };
}
