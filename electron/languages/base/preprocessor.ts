import type { SymbolFact } from '../../facts/source-facts.ts';
import type { Collector } from './collector.ts';
import { type Respelling, blankOut } from './respell.ts';
import type { Span } from './syntax-tree.ts';

const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|(?![^]))`;
const QUOTED = String.raw`"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]|\\.[\da-f]{0,8})'`;
/** C++'s raw strings, and C#'s raw and verbatim ones, may hold a line that looks like a directive. */
const RAW = String.raw`R"(?<fence>\w{0,16})\([^]*?(?:\)\k<fence>"|(?![^]))|(?<quotes>"{3,9})[^]*?(?:\k<quotes>|(?![^]))|@\$?"(?:[^"]+|"")*"?`;
const DIRECTIVE = String.raw`^[ \t]*#[ \t]*(?<directive>\w*)(?<rest>(?:[^\n\\/"]+|\\[^]|${COMMENT}|${QUOTED}|/)*)`;
const LEXEME = new RegExp(`${DIRECTIVE}|(?<comment>${COMMENT})|${RAW}|${QUOTED}|\\w+|\\S`, 'gm');
const BETWEEN = /^[;{}:,]$/;
const NEVER = /^\s*(0|false)\s*($|\/)/;
const CONDITION = /^[ \t]*#[ \t]*(if|elif)/gm;

/** The code that is kept before some place: how many brackets it leaves open, and its last lexeme. */
interface Kept {
  depth: number;
  last: string;
}

/** One arm of an `#if`, `#elif` and `#else`. */
interface Arm {
  start: number;
  before: Kept;
  isHidden: boolean;
  /** An earlier arm left brackets open or a statement unfinished, so that no other can follow it. */
  isSettled: boolean;
}

/**
 * Hides the preprocessor from the parser, since a directive may stand anywhere, and comments with it. All arms of an
 * `#if` are kept where they can follow each other, as whole statements can. Otherwise the first is.
 */
export const withoutDirectives: Respelling = { find: /[^]+/g, to: hideDirectives, always: true };

function hideDirectives(text: string): string {
  const hidden: Span[] = [];
  const arms: Arm[] = [];
  let kept: Kept = { depth: 0, last: ';' };

  /** Whether that settles the `#if`. */
  function endArm({ start, before, isHidden, isSettled }: Arm, end: number): boolean {
    if (!isHidden)
      return kept.depth !== before.depth || !BETWEEN.test(before.last) || !BETWEEN.test(kept.last);
    hidden.push({ start, end });
    kept = before;
    return isSettled;
  }

  for (const { 0: lexeme, index: start, groups = {} } of text.matchAll(LEXEME)) {
    const { directive, rest = '', comment } = groups;
    if (directive === undefined && comment === undefined) {
      kept.depth += lexeme === '{' || lexeme === '(' ? 1 : lexeme === '}' || lexeme === ')' ? -1 : 0;
      kept.last = lexeme;
      continue;
    }
    const end = start + lexeme.length;
    hidden.push({ start, end });
    if (directive === undefined || !/^(if|el|endif)/.test(directive)) continue;
    const ended = directive.startsWith('if') ? undefined : arms.pop();
    const isSettled = ended !== undefined && endArm(ended, start);
    if (directive !== 'endif')
      arms.push({ start: end, before: { ...kept }, isSettled, isHidden: isSettled || NEVER.test(rest) });
  }
  hidden.sort((a, b) => a.start - b.start || b.end - a.end);
  return blankOut(text, hidden);
}

/** Each `#if` and `#elif` in a function's body is a branch of it, and not of the function round it. */
export function countConditions(facts: Collector, symbol: SymbolFact, body: string): void {
  const count = body.match(CONDITION)?.length ?? 0;
  symbol.ccn += count;
  const parent = facts.symbols[symbol.parent ?? -1];
  if (parent) parent.ccn -= count;
}
