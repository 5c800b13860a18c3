import type { FileChange } from '../facts/raw-tables.ts';
import { decodePath, splitFields } from './fields.ts';
import { type Credit, readCredits } from './read-trailers.ts';
import { streamGit } from './run-git.ts';

/** Line counts are null for a binary file. */
export type LoggedChange = [
  status: FileChange['status'],
  path: string,
  added: number | null,
  deleted: number | null,
  renamedFrom?: string,
];

/** What a commit says of itself: no later commit changes any of it. */
export interface LoggedCommit {
  id: string;
  parents: string[];
  name: string;
  email: string;
  committedAtMs: number;
  subject: string;
  credits: Credit[];
  changes: LoggedChange[];
}

const HEADER = ['%H', '%P', '%an', '%ae', '%ct', '%s', '%b'];
const DIFF = ['--raw', '--numstat', '--root', '-M', '-l1000', '--ignore-submodules=none'];
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const SUBJECT_LIMIT_BYTES = 1000;
const LATEST_MS = Date.UTC(9999, 11, 1);

/** The commits that `head` reaches and `known` does not, in batches. It may give known ones too, never fewer. */
export async function* readLog(
  mirrorDir: string,
  head: string,
  known: string | null,
): AsyncGenerator<LoggedCommit[]> {
  const range = known === null ? [head] : [head, '--ignore-missing', `^${known}`];
  const args = ['log', '-z', `--format=${HEADER.join('%x00')}`, ...DIFF, ...range, '--'];
  const commits: LoggedCommit[] = [];
  const parser = parseLog(commits);
  parser.next();
  for await (const fields of splitFields(streamGit(mirrorDir, args))) {
    for (const field of fields) parser.next(field);
    // The last commit may have more changes to come.
    yield commits.splice(0, commits.length - 1);
  }
  yield commits;
}

/** Takes one field at a time. Text that people wrote is found by its place alone, so it can look like anything. */
function* parseLog(commits: LoggedCommit[]): Generator<void, never, Buffer> {
  let field = (yield).toString();
  for (;;) {
    const changes: LoggedChange[] = [];
    commits.push({
      id: field,
      parents: (yield).toString().match(/\w+/g) ?? [],
      name: (yield).toString(),
      email: (yield).toString(),
      committedAtMs: Math.min(Math.max(Number((yield).toString()) * 1000 || 0, 0), LATEST_MS),
      subject: (yield).toString('utf8', 0, SUBJECT_LIMIT_BYTES),
      credits: readCredits(yield),
      changes,
    });

    // ":mode mode blob blob status", then one path, or two for a rename.
    for (field = (yield).toString().trimStart(); field.startsWith(':'); field = (yield).toString()) {
      const status = STATUSES[field.charAt(field.lastIndexOf(' ') + 1)] ?? 'modified';
      const path = decodePath(yield);
      changes.push(status === 'renamed' ? [status, decodePath(yield), 0, 0, path] : [status, path, 0, 0]);
    }
    // "added TAB deleted TAB path" for the same files in the same order; a rename's two paths follow it.
    for (const change of changes) {
      const [added, deleted] = field.split('\t', 2);
      change[2] = added === '-' ? null : Number(added);
      change[3] = deleted === '-' ? null : Number(deleted);
      if (change[0] === 'renamed') {
        yield;
        yield;
      }
      field = (yield).toString();
    }
  }
}
