import type { Code } from '../../base/family.ts';
import { Component, QUOTED, endAt, matchFrom, rawText } from './component.ts';

const MARKUP = /<!--|\{|<(\/?)([a-z][^\s/>]*)/gi;
/** In a script's or a style's tag braces are plain text. */
const PLAIN_ATTRIBUTE = /\s*([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"?|'([^']*)'?|([^\s>]*)))?/y;
const IN_TAG = /[{>"']|\b(use|transition|in|out|animate|bind|class|style):([\w$.-]+)(=?)/g;
const IN_BRACES = new RegExp(String.raw`[{}]|\\.|${QUOTED}|/\*[^]*?(?:\*/|$)|(?<!\S)//.*`, 'g');

export function readSvelte(source: string): Code {
  const component = new Component(source);
  let isInHead = false;

  /** From after a `{`, to after its `}`. */
  function readBraces(start: number): number {
    let at = start;
    for (let depth = 1; depth > 0;) {
      const found = matchFrom(IN_BRACES, source, at);
      at = found ? found.index + found[0].length : source.length;
      depth += found?.[0] === '{' ? 1 : found?.[0] === '}' ? -1 : found ? 0 : -depth;
    }
    // Without the word that opens a block, as in `{#each` and `{@render`.
    const word = /^\s*[#:/@]\w*/.exec(source.slice(start, at))?.[0] ?? '';
    component.addExpression({ start: start + word.length, end: at });
    return at;
  }

  function readTag(start: number): number {
    let quote = '';
    for (let at = start, found; (found = matchFrom(IN_TAG, source, at));) {
      const [mark, directive, name = '', hasValue] = found;
      at = found.index + mark.length;
      if (mark === '{') at = readBraces(at);
      else if (quote) quote = mark === quote ? '' : quote;
      else if (mark === '>') return at;
      else if (directive === undefined) quote = mark;
      // `class:open` alone is short for `class:open={open}`.
      else if (!hasValue || !/^(bind|class|style)$/.test(directive)) component.addName(name, found.index);
    }
    return source.length;
  }

  function readBlock(tag: string, start: number): number {
    const attributes = new Map<string, string>();
    let at = start;
    for (let found; (found = matchFrom(PLAIN_ATTRIBUTE, source, at)); at = found.index + found[0].length)
      attributes.set(found[1] ?? '', found[2] ?? found[3] ?? found[4] ?? '');
    const end = Math.min(endAt(source, '>', at) + 1, source.length);
    const block = source[end - 2] === '/' ? { start: end, end } : rawText(source, tag, end);
    // A script in the head, or one with a `src`, is an element of the page.
    if (tag === 'script' && (isInHead || attributes.has('src'))) readTag(start);
    else if (tag === 'script') component.addScript(block, attributes);
    return block.end;
  }

  for (let at = 0, found; (found = matchFrom(MARKUP, source, at));) {
    const [mark, closes, tag] = found;
    at = found.index + mark.length;
    if (tag === 'svelte:head') isInHead = !closes;
    if (mark === '<!--') at = endAt(source, '-->', at);
    else if (tag === undefined) at = readBraces(at);
    else if (closes) continue;
    else if (tag === 'script' || tag === 'style') at = readBlock(tag, at);
    else if (tag === 'template' && /^\s+lang=/.test(source.slice(at, at + 20))) {
      const block = rawText(source, tag, at);
      component.addWords(block, (word, place) => component.addName(word, place));
      at = block.end;
    } else {
      if (/^[A-Z]|\./.test(tag)) component.addName(tag, found.index);
      at = readTag(at);
    }
  }
  return component.toCode();
}
