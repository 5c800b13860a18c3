import type { Import, Lines } from '../../facts/source-facts.ts';
import type { Collector } from './collector.ts';
import type { Span, SyntaxTree } from './syntax-tree.ts';

const WORD = /(#?)([\p{ID_Start}_$][\p{ID_Continue}$]*)/gu;
/** A line that starts so belongs to the one above it, although it is no deeper. */
const CONTINUES = /^([{)\]}>]|where\b)/;
const LOADS: readonly Import['kind'][] = ['static', 'deferred'];

/** A line on which a token starts. */
interface CodeLine {
  start: number;
  indent: number;
  continues: boolean;
}

/** The parts of a file that its syntax errors make doubtful. */
export class UnreadRegions {
  readonly lines: Lines[];
  private readonly texts: string[];
  /** For each line, how many of those up to it are unread. */
  private readonly upTo: Uint32Array;
  /** The lines of each list of imports that reaches into a region. */
  private readonly brokenImports = new Set<number>();

  constructor(tree: SyntaxTree, lineAt: (offset: number) => number) {
    const regions = tree.errors.length === 0 ? [] : regionsOf(tree);
    this.texts = regions.map(({ start, end }) => tree.source.slice(start, end).trimEnd());
    this.lines = regions.map(({ start }, at) => ({
      line: lineAt(start),
      endLine: lineAt(start + (this.texts[at]?.length ?? 0)),
    }));
    const upTo = new Uint32Array(regions.length === 0 ? 0 : lineAt(tree.source.length) + 1);
    for (const { line, endLine } of this.lines) upTo.fill(1, line, endLine + 1);
    upTo.forEach((count, line) => (upTo[line] = count + (upTo[line - 1] ?? 0)));
    this.upTo = upTo;
  }

  touches(line: number, endLine = line): boolean {
    return this.upTo.length > 0 && this.upTo[endLine] !== this.upTo[line - 1];
  }

  /** An import is listed at its first line, but an error on a later one garbles it too. */
  noteImports(line: number, endLine: number): void {
    if (this.touches(line, endLine))
      for (let each = line; each <= endLine; each++) this.brokenImports.add(each);
  }

  /**
   * Every word here may name a function, a function may have lost the word that exports it, and an import may have lost
   * its `type` or its condition.
   */
  doubt(facts: Collector): void {
    if (this.lines.length === 0) return;
    const innermost = new Int32Array(this.upTo.length).fill(-1);
    facts.symbols.forEach((symbol, index) => {
      if (!this.touches(symbol.line, symbol.endLine)) return;
      if (symbol.exposure === 'private') symbol.exposure = 'unknown';
      innermost.fill(index, symbol.line, symbol.endLine + 1);
    });
    for (const [at, region] of this.lines.entries())
      for (const [below, text] of (this.texts[at] ?? '').split('\n').entries()) {
        const line = region.line + below;
        const names = [...text.matchAll(WORD)].flatMap(([whole, , word = '']) => [whole, word]);
        for (const name of new Set(names))
          facts.referAt({ from: innermost[line] ?? -1, name, line, via: 'text' });
      }

    // The other kinds make no cycle, and other imports are resolved through them.
    const certain = facts.imports.filter(
      ({ line, kind }) => !LOADS.includes(kind) || !(this.touches(line) || this.brokenImports.has(line)),
    );
    facts.imports.length = 0;
    for (const each of certain) facts.imports.push(each);
  }
}

/**
 * The lines of each error, and the block that they head: a broken first line of a class misplaces all its methods.
 * Blocks are told by indentation, since the tree cannot be trusted here.
 */
function regionsOf(tree: SyntaxTree): Span[] {
  const { source } = tree;
  const lines = codeLinesOf(tree);
  const startOf = (at: number): number => lines[at]?.start ?? source.length;
  const indentOf = (at: number): number => lines[at]?.indent ?? 0;
  const regions: { first: number; last: number }[] = [];
  let at = 0;
  for (const { start, end } of tree.errors) {
    while (at + 1 < lines.length && startOf(at + 1) <= start) at++;
    const before = regions.at(-1);
    if (before && end < startOf(before.last + 1) && at < before.last) continue;
    let [first, last, indent] = [at, at, indentOf(at)];
    while (last + 1 < lines.length && startOf(last + 1) < end) indent = Math.min(indent, indentOf(++last));
    // It may be the attribute or the modifier of what stands on the next line.
    if (last + 1 < lines.length && !/[;}]\s*$|\n\s*\n/.test(source.slice(end - 1, startOf(last + 1)))) last++;

    const isInside = (line: number): boolean =>
      indentOf(line) > indent || (indentOf(line) === indent && lines[line]?.continues === true);
    const floor = before?.last ?? 0;
    while (first > floor && isInside(first)) first--;
    while (last + 1 < lines.length && isInside(last + 1)) last++;
    if (before && first <= before.last) before.last = Math.max(before.last, last);
    else regions.push({ first, last });
  }
  return regions.map(({ first, last }) => ({
    start: lines.length === 0 ? 0 : startOf(first),
    end: startOf(last + 1),
  }));
}

function codeLinesOf(tree: SyntaxTree): CodeLine[] {
  const { source } = tree;
  const lines: CodeLine[] = [];
  let lineEnd = -1;
  for (const token of tree.tokens) {
    const at = tree.start(token);
    if (at <= lineEnd) continue;
    const start = source.lastIndexOf('\n', at - 1) + 1;
    const indent = source.slice(start, at + 1).search(/\S|$/);
    lines.push({ start, indent, continues: CONTINUES.test(source.slice(at, at + 6)) });
    lineEnd = source.indexOf('\n', at);
    if (lineEnd < 0) break;
  }
  return lines;
}
