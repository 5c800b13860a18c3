import type { Code } from '../../base/family.ts';
import type { Span } from '../../base/syntax-tree.ts';
import { Component, endAt, matchFrom, rawText } from './component.ts';

const MARKUP = /<!--|\{\{|<(\/?)([a-z][^\s/>]*)/gi;
const ATTRIBUTE = /[\s/]*([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"?|'([^']*)'?|([^\s>]*)))?/dy;
const DIRECTIVE = /^(?:v-([\w-]+):?|([:.])|[@#])(?:\[([^\]]*)\]|([\w-]*))/;
const STYLE_BINDING = /v-bind\(\s*['"]?([^'"\n;]*)/dg;

export function readVue(source: string): Code {
  const component = new Component(source);
  /** How many `<template>` elements are open. */
  let depth = 0;

  /** Vue looks for `<my-list>` under `myList` and `MyList`. */
  function addTag(tag: string, at: number): void {
    if (/[A-Z.-]/.test(tag)) component.addName(tag, at);
    component.addName(tag.charAt(0).toUpperCase() + tag.slice(1), at);
  }

  function addAttribute(name: string, at: number, value: Span | undefined): void {
    const [isDirective, directive, bind, computed, argument] = DIRECTIVE.exec(name) ?? [];
    if (value && (isDirective || name === 'ref')) component.addExpression(value);
    if (directive) component.addName(`v-${directive}`, at);
    if (computed) component.addExpression({ start: at + name.indexOf('['), end: at + name.indexOf(']') });
    // `:title` alone is short for `:title="title"`.
    else if (!value && argument && (bind || directive === 'bind')) component.addName(argument, at);
  }

  function readTag(tag: string, start: number): number {
    const attributes = new Map<string, string>();
    let at = start;
    for (let found; (found = matchFrom(ATTRIBUTE, source, at)); at = found.index + found[0].length) {
      const [, name = ''] = found;
      const [from, to] = found.indices?.slice(2).find(Boolean) ?? [];
      const value = from === undefined || to === undefined ? undefined : { start: from, end: to };
      attributes.set(name, value ? source.slice(from, to) : '');
      if (depth > 0) addAttribute(name, found.indices?.[1]?.[0] ?? at, value);
    }
    if (depth > 0) addTag(tag, start);
    const end = Math.min(endAt(source, '>', at) + 1, source.length);
    const isEmpty = source[end - 2] === '/';
    if (tag === 'template' && (depth > 0 || (attributes.get('lang') ?? 'html') === 'html')) {
      if (!isEmpty) depth++;
      return end;
    }
    if (depth > 0) return end;

    const block = isEmpty ? { start: end, end } : rawText(source, tag, end);
    if (tag === 'script') component.addScript(block, attributes);
    else if (tag === 'template')
      component.addWords(block, (word, place) => {
        component.addName(word, place);
        addTag(word, place);
      });
    else if (tag === 'style')
      for (const { indices } of source.slice(block.start, block.end).matchAll(STYLE_BINDING)) {
        const [from = 0, to = 0] = indices?.[1] ?? [];
        component.addExpression({ start: block.start + from, end: block.start + to });
      }
    return block.end;
  }

  for (let at = 0, found; (found = matchFrom(MARKUP, source, at));) {
    const [mark, closes, tag] = found;
    at = found.index + mark.length;
    if (mark === '<!--') at = endAt(source, '-->', at);
    else if (tag === undefined) {
      if (depth === 0) continue;
      const start = at;
      at = endAt(source, '}}', at);
      component.addExpression({ start, end: at });
    } else if (!closes) at = readTag(tag, at);
    else if (tag === 'template' && depth > 0) depth--;
  }
  return component.toCode();
}
