import { useLedger } from '../store/index.ts';

/** Changes when a republish moves the raw tables of the member, or of any member. A fold does not change it. */
export function useRawVersion(repo?: string): string {
  return useLedger(({ members, cells }) =>
    [
      ...members.map((member) => (repo === undefined || member.name === repo ? member.publishedHead : '')),
      // A change of settings moves the tables under the same head, and the feeds' generations with them.
      ...cells.flatMap((cell) =>
        cell.kind === 'feed' && (repo === undefined || cell.repo === repo) ? cell.generation : [],
      ),
    ].join(),
  );
}
