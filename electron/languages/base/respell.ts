import type { Span } from './syntax-tree.ts';

/**
 * Valid code that a grammar lacks, and code of the same length that it has. Only the parser sees the second: names,
 * tokens and lines come from the file as it is. It must keep every name of a function and every branch.
 */
export interface Respelling {
  /** Global, and bounded in how far it looks. */
  find: RegExp;
  /** Padded with blanks. */
  to: string | ((found: string) => string);
  /** It harms no valid code, and so is applied before the first parse. The others wait for an error on their line. */
  always?: true;
}

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

/** Makes a plain name of a word that the grammar reserves. */
export const asName = (word: string): string => `_${word.slice(1)}`;

/** The source of a pattern for a pair of brackets, with strings and up to four more such pairs inside. */
export function bracketed(open: string, close: string): string {
  const pair = (inner: string): string =>
    `\\${open}(?:[^\\${open}\\${close}"]|"[^"\\n]{0,200}"${inner}){0,1000}\\${close}`;
  return [1, 2, 3, 4].reduce((inner) => pair(`|${inner}`), pair(''));
}

export function respellAlways(text: string, respellings: readonly Respelling[]): string {
  return respellings
    .filter(({ always }) => always)
    .reduce((now, { find, to }) => now.replace(find, (found) => spell(found, to)), text);
}

/** Respells what shares a line with an error, or stands on the line before or after. No pattern sees a comment. */
export function respellErrors(
  text: string,
  respellings: readonly Respelling[],
  errors: readonly Span[],
  comments: readonly Span[],
): string {
  const isNear = new Uint8Array(text.length + 1);
  let reached = 0;
  for (const { start, end } of errors) {
    if (end < reached) continue;
    const from = start < reached ? reached : text.lastIndexOf('\n', text.lastIndexOf('\n', start) - 1) + 1;
    const lineEnd = text.indexOf('\n', end);
    reached = (lineEnd >= 0 && text.indexOf('\n', lineEnd + 1) + 1) || text.length + 1;
    isNear.fill(1, from, reached);
  }
  const code = blankOut(text, comments);
  const edits = [];
  for (const { find, to, always } of respellings)
    for (const { 0: found, index: start } of always ? [] : code.matchAll(find))
      if (isNear.subarray(start, start + found.length).includes(1))
        edits.push({ start, text: spell(found, to) });
  return overwrite(
    text,
    edits.sort((a, b) => a.start - b.start),
  );
}

/** The spans are in order, and one may lie inside the one before. */
export function blankOut(text: string, spans: readonly Span[]): string {
  let written = '';
  for (const { start, end } of spans)
    if (start >= written.length) written += text.slice(written.length, start) + blank(text.slice(start, end));
  return written + text.slice(written.length);
}

function spell(found: string, to: Respelling['to']): string {
  const spelt = typeof to === 'string' ? to : to(found);
  return spelt + blank(found.slice(spelt.length));
}

/** Of edits that overlap, the first holds. */
function overwrite(text: string, edits: readonly { start: number; text: string }[]): string {
  let written = '';
  for (const edit of edits)
    if (edit.start >= written.length) written += text.slice(written.length, edit.start) + edit.text;
  return written + text.slice(written.length);
}
