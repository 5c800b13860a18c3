import { lineColumnOf } from '../../shared/lens-columns.ts';
import { splitPathAndLine } from '../../shared/path-and-line.ts';
import { type Fold, memberColumnsOf } from '../facts/define-fold.ts';
import type { Database } from '../sqlite/database.ts';
import { tableOf } from '../warehouse/derived-tables.ts';
import {
  type Condition,
  type SqlColumn,
  contains,
  joinConditions,
  ofMembers,
  requireColumn,
  sqlColumnsOf,
} from './lenses-selection.ts';
import { type Comparison, parseFilter } from './parse-filter.ts';

const NO_ROW: Condition = { sql: 'FALSE', params: [] };
const anyOf = (conditions: Condition[]): Condition => joinConditions([NO_ROW, ...conditions], 'OR');

const DATE = /^\d{4}(-[\d-]*)?$/;
const NUMBER = /^#?-?\d[\d,]*(\.\d*)?$/;
const TRUTHS = new Map([
  ['yes', 1],
  ['true', 1],
  ['no', 0],
  ['false', 0],
]);
const HOLDS_PEOPLE = /author/;

function someItem(list: string, { sql, params }: Condition): Condition {
  return { sql: `EXISTS (SELECT 1 FROM json_each(${list}) WHERE ${sql})`, params };
}

function holdsWord({ type, sql }: SqlColumn, word: string): Condition[] {
  switch (type) {
    case 'text':
    case 'path':
      return [contains(sql, word)];
    case 'commit':
      // A short word such as "add" lies inside many ids by chance, so only an id's start counts.
      return /^[0-9a-f]{4,}$/i.test(word) ? [{ sql: `${sql} LIKE ?`, params: [`${word}%`] }] : [];
    case 'time':
      return DATE.test(word) ? [{ sql: `${sql} LIKE ?`, params: [`${word}%`] }] : [];
    case 'list':
      // The JSON text rules most rows out quickly; the items then rule out a match in its punctuation.
      return [
        joinConditions(
          [contains(sql, JSON.stringify(word).slice(1, -1)), someItem(sql, contains('value', word))],
          'AND',
        ),
      ];
    default:
      return [];
  }
}

/** Whether the value, or an item of a list, is all of `text`, in any case. */
function isText({ type, sql }: SqlColumn, text: string): Condition {
  const is = (value: string): Condition =>
    joinConditions([{ sql: `length(${value}) = length(?)`, params: [text] }, contains(value, text)], 'AND');
  return type === 'list' ? someItem(sql, is('value')) : is(sql);
}

/** The rows that start at `file:line`, or else those that span it. A lens without lines gives the file's rows. */
function isAtLine(fold: Fold, column: SqlColumn, file: string, line: number): Condition {
  const columns = sqlColumnsOf(fold);
  const inFile = contains(`repo || '/' || ${column.sql} || char(1)`, `${file}\u0001`);
  const lineColumn = lineColumnOf(columns, column.name);
  if (lineColumn === undefined) return inFile;
  const first = requireColumn(fold, lineColumn).sql;
  const starts = { sql: `${first} = ?`, params: [line] };
  const spans = {
    sql: `? BETWEEN ${first} AND ${first} + lines - 1 AND NOT EXISTS (
            SELECT 1 FROM ${tableOf(fold)} AS other
            WHERE other.repo = "${fold.name}".repo AND other.${column.sql} = "${fold.name}".${column.sql} AND other.${first} = ?)`,
    params: [line, line],
  };
  const hasSpans = columns.some(({ name }) => name === 'lines');
  return joinConditions([inFile, anyOf(hasSpans ? [starts, spans] : [starts])], 'AND');
}

/** A word may stand in any searched column, and may be typed as the window shows it. */
function matchesWord(fold: Fold, searched: SqlColumn[], word: string): Condition {
  const paths = searched.filter(({ type }) => type === 'path');
  const spot = splitPathAndLine(word);
  // "flask/" alone would be the start of every path of the member flask.
  const mayNameMember = /.\/./.test(word);
  return anyOf([
    ...searched.flatMap((column) => holdsWord(column, word)),
    ...(spot === undefined ? [] : paths.map((column) => isAtLine(fold, column, spot.path, spot.line))),
    ...(mayNameMember && searched.some(({ name }) => name === 'repo')
      ? paths.map(({ sql }) => contains(`repo || '/' || ${sql}`, word))
      : []),
    ...(/^#\d+$/.test(word) && 'group' in fold.columns
      ? [{ sql: '"group" = ?', params: [Number(word.slice(1))] }]
      : []),
  ]);
}

/** A condition or, if the value does not suit the column, what would. */
function compare(column: SqlColumn, { operator, value }: Comparison): Condition | string {
  const { type, sql } = column;
  const sign = operator === ':' ? '=' : operator === '!=' ? 'IS NOT' : operator;
  const orders = operator.startsWith('<') || operator.startsWith('>');
  const number = NUMBER.test(value) ? Number(value.replace(/[#,]/g, '')) : undefined;
  const withValue = (left: string, right: string | number | undefined): Condition | undefined =>
    right === undefined ? undefined : { sql: `${left} ${sign} ?`, params: [right] };

  if (type === 'integer' || type === 'real' || type === 'line') return withValue(sql, number) ?? 'a number';
  if (type === 'boolean') return withValue(sql, TRUTHS.get(value.toLowerCase())) ?? 'yes or no';
  if (type === 'time' || type === 'commit') {
    // As far as it is typed: `>2024` is from 2025 on.
    const start = type === 'commit' || DATE.test(value) ? value.toLowerCase() : undefined;
    return withValue(`substr(${sql}, 1, ${value.length})`, start) ?? 'a date, such as 2025-03-14 or 2025-03';
  }
  if (orders && type === 'list') return withValue(`json_array_length(${sql})`, number) ?? 'a number of items';
  if (orders) return { sql: `${sql} COLLATE NOCASE ${sign} ?`, params: [value] };
  if (operator === ':') return anyOf(holdsWord(column, value));
  const same = isText(column, value);
  return operator === '=' ? same : { ...same, sql: `${same.sql} IS NOT TRUE` };
}

/** By its name or its heading: "Member" is `repo`, and "Committed" is `committed_at`. */
function findColumn(fold: Fold, typed: string): string | undefined {
  const wanted = typed.toLowerCase();
  const names = sqlColumnsOf(fold).map(({ name }) => name);
  return [wanted, `${wanted}_at`, wanted === 'member' ? 'repo' : ''].find((name) => names.includes(name));
}

/** Words that together are an author's name mean that person, and not whatever else holds each of them. */
function findPerson(
  db: Database,
  fold: Fold,
  members: string[],
  searched: SqlColumn[],
  words: string[],
): Condition | undefined {
  const name = words.join(' ');
  const people = searched.filter((column) => HOLDS_PEOPLE.test(column.name) && /text|list/.test(column.type));
  // One word such as "root" or "test" may be somebody's name by chance.
  if (!name.includes(' ') || people.length === 0) return undefined;
  const isTheirs = anyOf(people.map((column) => isText(column, name)));
  const { sql, params } = joinConditions([ofMembers('repo', members), isTheirs], 'AND');
  return db.prepare(`SELECT 1 FROM "${fold.name}" WHERE ${sql}`).get(params) ? isTheirs : undefined;
}

export interface FilterConditions {
  conditions: Condition[];
  /** Of a term that looks like a comparison, but was searched for as text. */
  remark: string | undefined;
}

/** What the text of a filter asks of a row. docs/console.md has its syntax. */
export function readFilter(
  db: Database,
  fold: Fold,
  { members, namesMember }: { members: string[]; namesMember: boolean },
  text: string,
): FilterConditions {
  const { words, comparisons } = parseFilter(text, (name) => findColumn(fold, name));
  // What is the same in every row would let every row through.
  const unsearched = [...memberColumnsOf(fold), ...(namesMember ? ['repo'] : [])];
  const searched = sqlColumnsOf(fold).filter(({ name }) => !unsearched.includes(name));
  const person = findPerson(db, fold, members, searched, words);
  const conditions = person ? [person] : words.map((word) => matchesWord(fold, searched, word));

  const stranger = words.map((word) => /^([a-z_]\w*)[<>!=]=?\d/i.exec(word)?.[1]).find(Boolean);
  const names = sqlColumnsOf(fold).map(({ name }) => name);
  let remark = stranger && `${fold.name} has no column "${stranger}". It has: ${names.join(', ')}.`;
  for (const comparison of comparisons.filter(({ value }) => value !== '')) {
    const condition = compare(requireColumn(fold, comparison.column), comparison);
    if (typeof condition === 'string') remark = `Compare ${comparison.column} with ${condition}.`;
    conditions.push(typeof condition === 'string' ? matchesWord(fold, searched, comparison.text) : condition);
  }
  return { conditions, remark };
}
