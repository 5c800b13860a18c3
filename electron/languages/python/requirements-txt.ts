import { posix } from 'node:path';
import { type Entry, type Format, passOver } from '../base/manifest-format.ts';
import { type Written, fromPep508 } from './pep508.ts';

const FOR_DEVELOPMENT =
  /(^|[-_./])(dev|develop|development|local|tests?|testing|ci|lint|linting|docs?|typing|mypy|tox|build|release|bench\w*)[-_.]/i;
const INCLUDE = /^(?:-r|--requirement[ =])\s*(\S+)/;
const OPTION = /^-(?!e|-editable)/;

/** With the comments that follow it, where pip-compile says who asked for it. */
type Line = Written & { notes: string };

/** pip joins a line that ends in a backslash with the next, and then drops comments. */
function parseLines(text: string): Line[] {
  const lines: Line[] = [];
  let continues = false;
  text.split(/\r\n?|\n/).forEach((source, index) => {
    const start = source.search(/(?<!\S)#/);
    const code = start < 0 ? source : source.slice(0, start);
    if (!continues && code.trim() !== '') lines.push({ text: '', line: index + 1, notes: '' });
    continues = code.endsWith('\\');
    const last = lines.at(-1);
    if (!last) return;
    last.text += continues ? code.slice(0, -1) : code;
    if (start > 0) last.notes += `${source.slice(start + 1).trim()}\n`;
  });
  return lines.map((line) => ({ ...line, text: line.text.trim() }));
}

/** Only other packages asked for it: neither an input file, as `-r FILE`, nor the project, as `NAME (FILE)`. */
function isIndirect({ notes }: Line): boolean {
  return /^via\b/.test(notes) && !/(^|\s)-r |\(/.test(notes);
}

export const requirementsTxt: Format = {
  ecosystem: 'python',
  fileName:
    /\/([\w.-]+[-_.])?requirements([-_.][\w.-]+)?\.(txt|in)$|\/requirements\/([^/]+\/)?[^/]+\.(txt|in)$/,
  parse: parseLines,
  read(document, path, neighbours, report) {
    const lines = document as Line[];
    const name = posix.basename(path);
    if (/^(readme|licen[sc]e|constraints)\b/i.test(name)) return [];
    // What was compiled from an input file beside it is a lock file.
    if (path.endsWith('.txt') && neighbours.pathsIn(posix.dirname(path)).includes(path.replace(/txt$/, 'in')))
      return [];

    const scope = FOR_DEVELOPMENT.test(name) ? 'dev' : /(^|\/)extras\//.test(path) ? 'optional' : 'runtime';
    const unread = lines.flatMap(({ text, line }): Entry[] => {
      const written = INCLUDE.exec(text)?.[1];
      const included = written && posix.join(path, '..', written);
      if (!included || neighbours.pathsIn(posix.dirname(included)).includes(included)) return [];
      return [{ role: 'requires', name: '', scope, line, ...passOver('in an unread file') }];
    });
    const { direct = [], indirect = [] } = Object.groupBy(
      lines
        .filter(({ text }) => text !== '' && !OPTION.test(text))
        .map((line) => ({ ...line, text: line.text.replace(/\s--[a-z].*/s, '') })),
      (line) => (isIndirect(line) ? 'indirect' : 'direct'),
    );
    return [...fromPep508(direct, scope, report), ...fromPep508(indirect, 'indirect', report), ...unread];
  },
};
