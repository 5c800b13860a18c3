import { DAY_MS } from '../../shared/time.ts';
import type { Commit, FileChange, RawTables } from '../facts/raw-tables.ts';

export interface Step {
  /** By path, the lines that it adds and deletes. A list of paths adds one line to each. */
  files: string[] | Record<string, [added: number, deleted: number]>;
  author?: string;
  /** By default each step is a day after the one before, from 2024-01-01. */
  date?: string;
  subject?: string;
}

/** The raw tables of a straight history in which every file reaches the head. */
export function historyOf(
  steps: Step[],
  skipped: string[] = [],
): Pick<RawTables, 'commits' | 'file_changes' | 'files'> {
  const commits = steps.map(({ author = 'maintainer', date, subject = 'Change' }, index): Commit => ({
    id: `c${index}`,
    authorName: author.replace(/@.*/, ''),
    authorEmail: author.includes('@') ? author : `${author}@example.org`,
    committedAtMs: date ? Date.parse(date) : Date.UTC(2024, 0, 1) + index * DAY_MS,
    subject,
    isMerge: false,
  }));
  const paths: string[] = [];
  const file_changes = steps.flatMap(({ files }, commit) =>
    (Array.isArray(files) ? files.map((path) => [path, [1, 0]] as const) : Object.entries(files)).map(
      ([path, [added, deleted]]): FileChange => {
        const status = paths.includes(path) ? 'modified' : 'added';
        if (status === 'added') paths.push(path);
        return {
          commit,
          file: paths.indexOf(path),
          path,
          pathThen: path,
          atHead: true,
          status,
          added,
          deleted,
        };
      },
    ),
  );
  const files = paths.toSorted().map((path) => ({
    path,
    blob: path,
    bytes: 1,
    lines: 1,
    language: null,
    skipped: skipped.includes(path) ? ('generated' as const) : null,
    problem: null,
  }));
  return { commits, file_changes, files };
}

export function times(count: number, step: Step): Step[] {
  return Array.from({ length: count }, () => step);
}
