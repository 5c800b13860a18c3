import { posix } from 'node:path';
import type { ColumnType, Range } from '../../shared/contract/lenses.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { type Fold, columnsOf } from '../facts/define-fold.ts';
import { FOLDS, findFold } from '../lenses/folds.ts';

/** A condition in SQL. Whatever a user gave is in `params`, never in `sql`. */
export interface Condition {
  sql: string;
  params: (string | number)[];
}

export function joinConditions(conditions: readonly Condition[], operator: 'AND' | 'OR'): Condition {
  return {
    sql: `(${conditions.map(({ sql }) => sql).join(` ${operator} `)})`,
    params: conditions.flatMap(({ params }) => params),
  };
}

export function wordsOf(text: string): string[] {
  return [...new Set(text.split(/[\s\p{Cc}]+/u))].filter((word) => word !== '');
}

/** Whether `expression` holds `word`, in any case. No character of the word is a wildcard. */
export function contains(expression: string, word: string): Condition {
  if (/^\p{ASCII}*$/u.test(word)) {
    return { sql: `${expression} LIKE ? ESCAPE '\\'`, params: [`%${word.replace(/[\\%_]/g, '\\$&')}%`] };
  }
  // LIKE folds the case of ASCII only, so other words take the slower GLOB with both cases of each letter.
  const pattern = word.replace(/[\p{L}*?[]/gu, (letter) => {
    const cases = [letter, letter.toLowerCase(), letter.toUpperCase()].filter((c) => [...c].length === 1);
    return `[${cases.join('')}]`;
  });
  const holdsNonAscii = `octet_length(${expression}) > length(${expression})`;
  return { sql: `(${holdsNonAscii} AND ${expression} GLOB ?)`, params: [`*${pattern}*`] };
}

export function requireFold(name: string): Fold {
  const fold = findFold(name);
  if (fold !== undefined) return fold;
  const names = FOLDS.map((known) => known.name).join(', ');
  throw new ConsoleError('usage', `There is no lens or feed "${name}". There are: ${names}.`);
}

export function ofMembers(column: string, members: readonly string[]): Condition {
  return { sql: `${column} IN (SELECT value FROM json_each(?))`, params: [JSON.stringify(members)] };
}

export interface SqlColumn {
  name: string;
  type: ColumnType;
  sql: string;
}

export function sqlColumnsOf(fold: Fold): SqlColumn[] {
  const columns = [{ name: 'repo', type: 'text' as const }, ...columnsOf(fold)];
  return columns.map((column) => ({ ...column, sql: `"${column.name}"` }));
}

/** The only way for a column's name to get from a request into SQL. */
export function requireColumn(fold: Fold, name: string): SqlColumn {
  const columns = sqlColumnsOf(fold);
  const column = columns.find((known) => known.name === name);
  if (column !== undefined) return column;
  const names = columns.map((known) => known.name).join(', ');
  throw new ConsoleError('usage', `${fold.name} has no column "${name}". It has: ${names}.`);
}

/** Whether a row names this file, or one under this folder, in a path column or in its list `paths`. */
export function namesPath(fold: Fold, given: string): Condition {
  const path = posix.normalize(given).replace(/\/$/, '');
  if (given.startsWith('/') || /^\.\.(\/|$)/.test(path))
    throw new ConsoleError(
      'usage',
      `Write the path from the member's root, such as src/net, not "${given}".`,
    );
  const isThere = (sql: string): string => `instr('/' || ${sql} || '/', ?) = 1`;
  const tests = sqlColumnsOf(fold).flatMap(({ name, type, sql }) => {
    if (type === 'path') return isThere(sql);
    const isPaths = type === 'list' && name === 'paths';
    return isPaths ? `EXISTS (SELECT 1 FROM json_each(${sql}) WHERE ${isThere('value')})` : [];
  });
  if (tests.length === 0)
    throw new ConsoleError(
      'usage',
      `The rows of ${fold.name} name no file, so no path can choose among them.`,
    );
  const start = path === '.' ? '/' : `/${path}/`;
  return joinConditions(
    tests.map((sql) => ({ sql, params: [start] })),
    'OR',
  );
}

/** Trimming every character but the slash from the end leaves the folder. */
export function folderOf(path: string): string {
  return `rtrim(${path}, replace(${path}, '/', ''))`;
}

export function isInRange(fold: Fold, { column, bucket, from, to }: Range): Condition {
  const { sql } = requireColumn(fold, column);
  return { sql: `${bucket === 'folder' ? folderOf(sql) : sql} BETWEEN ? AND ?`, params: [from, to] };
}
