import { DAY_MS } from '../../shared/time.ts';
import type { History } from '../facts/history.ts';
import type { RawTables } from '../facts/raw-tables.ts';
import { followHistory } from '../folding/follow-history.ts';
import { readHistory } from '../folding/read-history.ts';
import { openDatabase } from '../sqlite/database.ts';
import type { Publication } from '../warehouse/publication.ts';
import { readStoredFiles } from '../warehouse/stored-files.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';

export interface Step {
  /** By path, the lines that it adds and deletes. A list of paths adds one line to each. */
  files: string[] | Record<string, [added: number, deleted: number]>;
  author?: string;
  /** By default each step is a day after the one before, from 2024-01-01. */
  date?: string;
  subject?: string;
}

/** A straight history in which every file reaches the head, in a real warehouse. `unrevised` files are in no commit. */
export function historyOf(
  steps: Step[],
  skipped: string[] = [],
  unrevised: string[] = [],
): { files: RawTables['files']; history: History } {
  const db = openDatabase(':memory:', WAREHOUSE_MIGRATIONS);
  const addFile = db.prepare(
    `INSERT OR IGNORE INTO files (repo, path, blob, lines, skipped) VALUES ('app', ?, '', 1, ?)`,
  );
  const add = (path: string) => addFile.run(path, skipped.includes(path) ? 'generated' : null).changes > 0;
  const addCommit = db.prepare(`INSERT INTO commits VALUES ('app', ?, ?, ?, '', ?, ?, ?, '', 0)`);
  const addChanges = db.prepare(`INSERT INTO file_changes VALUES ('app', ?, ?)`);
  unrevised.forEach(add);
  steps.forEach(({ files, author = 'maintainer', date, subject = 'Change' }, ord) => {
    const contact = `${author.replace(/@.*/, '')} <${author.includes('@') ? author : `${author}@example.org`}>`;
    const atMs = date ? Date.parse(date) : Date.UTC(2024, 0, 1) + ord * DAY_MS;
    addCommit.run(ord, `c${ord}`, ord === 0 ? '[]' : `[${ord - 1}]`, contact, atMs, subject);
    const lines = Array.isArray(files) ? files.map((path) => [path, [1, 0]] as const) : Object.entries(files);
    addChanges.run(
      ord,
      JSON.stringify(lines.map(([path, counts]) => [add(path) ? 'added' : 'modified', path, ...counts])),
    );
  });
  const connections = { raw: db, derived: db };
  followHistory(connections, { repo: 'app', sequence: 1, rewrittenAt: 1 } as Publication, 0);
  return { files: readStoredFiles(db, 'app'), history: readHistory(connections, 'app') };
}

export function times(count: number, step: Step): Step[] {
  return Array.from({ length: count }, () => step);
}
