import type { FileChange } from '../facts/raw-tables.ts';
import type { LoggedChange } from '../git/read-log.ts';
import type { StoredCommit } from './stored-history.ts';

type Identity = Pick<FileChange, 'file' | 'path' | 'atHead'>;

/** A stretch of a file's life under one path. */
interface Stay {
  path: string;
  /** The stays that it continues: the one it was renamed from, or those that a merge brought together. */
  continues: Stay[];
  identity?: Identity;
}

/** From `commit` on, a path holds this stay, or nothing since its file was renamed away. */
interface Move {
  commit: number;
  stay: Stay | null;
}

/**
 * Gives every change its file's identity and today's path. What a path means to a commit is decided by that commit's
 * own ancestors, so a rename on one branch does not confuse an edit on another. As with `git log --follow`, a path
 * that is deleted and added again continues its history. A path that was renamed away starts a new one.
 */
export function followFiles(
  commits: readonly Pick<StoredCommit, 'parents' | 'changes'>[],
  headPaths: Iterable<string>,
): FileChange[] {
  const { reaches, reachesAllBefore } = ancestryOf(
    commits.map(({ parents }) => JSON.parse(parents) as number[]),
  );
  const moves = new Map<string, Move[]>();
  const stays: Stay[] = [];

  function record(path: string, move: Move): void {
    const ofPath = moves.get(path);
    if (ofPath) ofPath.push(move);
    else moves.set(path, [move]);
  }

  function begin(path: string, commit: number, continues: Stay[]): Stay {
    const stay = { path, continues };
    stays.push(stay);
    record(path, { commit, stay });
    return stay;
  }

  function stayAt(path: string, commit: number): Stay {
    const ofPath = moves.get(path) ?? [];
    const last = ofPath.at(-1);
    if (
      last?.stay &&
      (ofPath.length === 1 || reachesAllBefore(last.commit)) &&
      reaches(commit, last.commit)
    ) {
      return last.stay;
    }
    const latest: number[] = [];
    const seen: Stay[] = [];
    for (let at = ofPath.length - 1; at >= 0; at--) {
      const move = ofPath[at] as Move;
      if (!reaches(commit, move.commit) || latest.some((later) => reaches(later, move.commit))) continue;
      latest.push(move.commit);
      if (move.stay) seen.push(move.stay);
      if (reachesAllBefore(move.commit)) break;
    }
    return (seen.length === 1 && seen[0]) || begin(path, commit, seen);
  }

  const rows: FileChange[] = [];
  const stayOfRow: Stay[] = [];
  commits.forEach(({ changes }, commit) => {
    for (const [status, path, added, deleted, from] of JSON.parse(changes) as LoggedChange[]) {
      rows.push({ commit, file: -1, path, pathThen: path, atHead: false, status, added, deleted });
      stayOfRow.push(from === undefined ? stayAt(path, commit) : begin(path, commit, [stayAt(from, commit)]));
      if (from !== undefined) record(from, { commit, stay: null });
    }
  });

  // Each file at the head claims its own stay before any claims a past, which two of them may share.
  const atHead = [...headPaths].sort().map((path) => stayAt(path, commits.length - 1));
  for (const stay of atHead) stay.identity = { file: -1, path: stay.path, atHead: true };
  const newestFirst = stays.toReversed();
  for (const stay of newestFirst) if (stay.identity) handDown(stay);
  for (const stay of newestFirst) {
    stay.identity ??= { file: -1, path: stay.path, atHead: false };
    handDown(stay);
  }

  let files = 0;
  rows.forEach((row, at) => {
    const identity = stayOfRow[at]?.identity as Identity;
    if (identity.file === -1) identity.file = files++;
    row.file = identity.file;
    row.path = identity.path;
    row.atHead = identity.atHead;
  });
  return rows;
}

function handDown({ continues, identity }: Stay): void {
  for (const earlier of continues) earlier.identity ??= identity;
}

interface Ancestry {
  /** Whether `target` is `commit` or one of its ancestors. */
  reaches(commit: number, target: number): boolean;
  reachesAllBefore(commit: number): boolean;
}

function ancestryOf(parents: readonly number[][]): Ancestry {
  // A commit reaches all from its floor up to itself, and all up to its base: where its branch left the main line.
  // On the main line the floor is 0. Only a question about what lies between the two needs a search.
  const floors = new Int32Array(parents.length);
  const bases = new Int32Array(parents.length);
  parents.forEach((ofCommit, commit) => {
    let [floor, base] = [commit, -1];
    for (const parent of ofCommit.length > 1 ? ofCommit.toSorted((a, b) => b - a) : ofCommit) {
      if (parent >= floor - 1) floor = Math.min(floor, floors[parent] as number);
      base = Math.max(base, bases[parent] as number);
    }
    floors[commit] = base >= floor - 1 ? 0 : floor;
    bases[commit] = floors[commit] === 0 ? commit : base;
  });
  const surelyReaches = (commit: number, target: number): boolean =>
    target <= (bases[commit] as number) || (target <= commit && target >= (floors[commit] as number));

  return {
    reachesAllBefore: (commit) => floors[commit] === 0,
    reaches(commit, target) {
      if (surelyReaches(commit, target)) return true;
      const visited = new Set([commit]);
      for (const next of visited) {
        if (surelyReaches(next, target)) return true;
        for (const parent of parents[next] ?? []) if (parent >= target) visited.add(parent);
      }
      return false;
    },
  };
}
