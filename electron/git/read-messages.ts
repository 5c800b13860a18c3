import { splitFields } from './fields.ts';
import { streamGit } from './run-git.ts';

const MAX_COMMITS = 1000;
/** Trailers are at the end. */
const TAIL_BYTES = 32_000;

/** The commits that `head` has and `base` lacks, oldest first, each with the end of its message. Of very many, the latest. */
export async function readMessages(
  gitDir: string,
  base: string | null,
  head: string,
): Promise<{ id: string; message: string }[]> {
  if (base === head) return [];
  const range = base === null ? [head] : [head, `^${base}`];
  const args = ['log', '-z', '--format=%H %B', '--topo-order', `--max-count=${MAX_COMMITS}`, ...range, '--'];
  const commits: { id: string; message: string }[] = [];
  for await (const fields of splitFields(streamGit(gitDir, args))) {
    for (const field of fields) {
      const space = field.indexOf(' ');
      const message = field.toString('utf8', Math.max(space + 1, field.length - TAIL_BYTES));
      commits.unshift({ id: field.toString('latin1', 0, space), message });
    }
  }
  return commits;
}
