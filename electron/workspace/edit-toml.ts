import { type AST, parseTOML } from 'toml-eslint-parser';
import { editArray } from './edit-toml-array.ts';
import { formatKey } from './workspace-schema.ts';

// Edits of TOML text that touch nothing else: comments, order, spacing and line ends stay as they were written.

export type TomlValue = string | string[];
type Path = readonly string[];

/** A table's header or a key with its value, and the whole key that it stands for. */
interface Entry {
  node: AST.TOMLTable | AST.TOMLKeyValue;
  path: Path;
}

function formatValue(value: TomlValue): string {
  return Array.isArray(value) ? `[${value.map(formatValue).join(', ')}]` : JSON.stringify(value);
}

function entriesOf(text: string): Entry[] {
  const under = (outer: Path, nodes: Entry['node'][]): Entry[] =>
    nodes.flatMap((node) => {
      const path = [
        ...outer,
        ...node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value)),
      ];
      const table = node.type === 'TOMLTable' ? node : node.value;
      return [{ node, path }, ...('body' in table ? under(path, table.body) : [])];
    });
  return under([], parseTOML(text.replace(/^\uFEFF/, ' '), { tomlVersion: '1.1' }).body[0].body);
}

const startsWith = (path: Path, prefix: Path): boolean => prefix.every((part, at) => path[at] === part);
const find = (text: string, path: Path): Entry | undefined =>
  entriesOf(text).find((entry) => entry.path.length === path.length && startsWith(entry.path, path));

const splice = (text: string, [start, end]: readonly [number, number], insert: string): string =>
  text.slice(0, start) + insert + text.slice(end);

const newlineOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const lineStart = (text: string, at: number): number =>
  at - (/[ \t]*$/.exec(text.slice(0, at))?.[0].length ?? 0);
const lineEnd = (text: string, at: number): number => at + text.slice(at).search(/\r?\n|$/);

function insertLines(text: string, after: number, lines: string[]): string {
  const at = lineEnd(text, after);
  return splice(text, [at, at], ['', ...lines].join(newlineOf(text)));
}

/** Adds a table after the last one of its kind, or at the end. */
export function addTable(text: string, path: Path, values: Record<string, TomlValue>): string {
  const pairs = Object.entries(values).map(([key, value]) => `${key} = ${formatValue(value)}`);
  const outer = find(text, path.slice(0, -1))?.node;
  if (outer?.type === 'TOMLKeyValue' && outer.value.type === 'TOMLInlineTable') {
    const last = outer.value.body.at(-1);
    const at = last?.range[1] ?? outer.value.range[0] + 1;
    return splice(
      text,
      [at, at],
      `${last ? ',' : ''} ${formatKey(path.slice(-1))} = { ${pairs.join(', ')} }`,
    );
  }
  const last = entriesOf(text).findLast(
    (entry) => entry.node.type === 'TOMLTable' && entry.path[0] === path[0],
  );
  // Comments that follow a table without a gap are its own, often a key that is switched off.
  const end = last && lineEnd(text, last.node.range[1]);
  const after =
    end === undefined
      ? text.trimEnd().length
      : end + (/^(\r?\n[ \t]*#.*)+(?=\r?\n\s*?\n|\s*$)/.exec(text.slice(end))?.[0].length ?? 0);
  return insertLines(text, after, ['', `[${formatKey(path)}]`, ...pairs]);
}

/** Sets a key of a table that has at least one. */
export function setValue(text: string, path: Path, value: TomlValue): string {
  const existing = find(text, path)?.node;
  if (existing?.type === 'TOMLKeyValue') {
    const old = existing.value;
    const isArray = old.type === 'TOMLArray' && Array.isArray(value);
    return splice(text, old.range, isArray ? editArray(text, old, value) : formatValue(value));
  }

  const sibling = entriesOf(text).findLast(
    (entry) =>
      entry.node.type === 'TOMLKeyValue' &&
      entry.path.length === path.length &&
      startsWith(entry.path, path.slice(0, -1)),
  )?.node;
  if (!sibling) throw new Error(`${formatKey(path.slice(0, -1))} has no keys`);
  const [start, end] = sibling.range;
  const pair = `${formatKey(path.slice(-sibling.key.keys.length))} = ${formatValue(value)}`;
  if (sibling.parent.type === 'TOMLInlineTable') return splice(text, [end, end], `, ${pair}`);
  return insertLines(text, end, [text.slice(lineStart(text, start), start) + pair]);
}

/** Removes a key and none of its comments. So an array that holds some is only emptied. */
export function unsetValue(text: string, path: Path): string {
  const node = find(text, path)?.node;
  if (node?.type !== 'TOMLKeyValue') return removeKey(text, path);
  const emptied = node.value.type === 'TOMLArray' ? editArray(text, node.value, []) : '';
  if (emptied.includes('#')) return splice(text, node.value.range, emptied);
  const [start, end] = node.range;
  const space = /^[ \t]*(?=#)/.exec(text.slice(end))?.[0];
  if (space === undefined || node.parent.type === 'TOMLInlineTable') return removeKey(text, path);
  return splice(text, [start, end + space.length], '');
}

/** Removes a key or a table, with all under it. */
export function removeKey(text: string, path: Path): string {
  const node = entriesOf(text).find((entry) => startsWith(entry.path, path))?.node;
  if (!node) return text;
  let [start, end] = node.range;
  if (node.parent.type === 'TOMLInlineTable') {
    const commaAfter = /^\s*,[ \t]*/.exec(text.slice(end));
    if (commaAfter) end += commaAfter[0].length;
    else start -= /,?[ \t]*$/.exec(text.slice(0, start))?.[0].length ?? 0;
  } else {
    start = lineStart(text, start);
    end += /^.*(\r?\n)?/.exec(text.slice(end))?.[0].length ?? 0;
    const gap = /\n(\r?\n)$/.exec(text.slice(0, start))?.[1];
    if (gap && /^(\r?\n|$)/.test(text.slice(end))) start -= gap.length;
  }
  return removeKey(splice(text, [start, end], ''), path);
}

/** Renames the last part of `path`, wherever it is written. */
export function renameKey(text: string, path: Path, name: string): string {
  return entriesOf(text).reduceRight((edited, entry) => {
    const { keys } = entry.node.key;
    const key = startsWith(entry.path, path)
      ? keys[path.length - 1 - (entry.path.length - keys.length)]
      : undefined;
    return key ? splice(edited, key.range, formatKey([name])) : edited;
  }, text);
}
