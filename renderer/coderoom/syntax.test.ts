import { expect, test } from 'vitest';
import { lineSpans, parseSyntax, tokensOf } from './syntax.ts';

async function colour(path: string, text: string) {
  const tree = await parseSyntax(path, text, new AbortController().signal);
  return lineSpans(text).map((span) => tokensOf(text, tree, span));
}

test.each([
  ['a.rs', 'fn run() { go("<b>"); }', 'fn'],
  ['macro.rs', 'cfg_net! { fn run() { go("<b>"); } }', 'fn'],
  ['a.go', 'package a; func run() { f("<b>") }', 'func'],
  ['a.py', 'def run(): return "<b>"', 'def'],
  ['a.ts', 'function run(a: number) { return "<b>"; }', 'function'],
  ['A.java', 'class A { String a = "<b>"; }', 'class'],
  ['a.hpp', 'int run() { return go("<b>"); }', 'return'],
  ['A.vue', '<p>it\'s</p><script lang="ts">const a = "<b>";</script>', 'const'],
  ['a.tsx', 'const a = <p title={"<b>"} />;', 'const'],
])('%s: keywords and strings are told apart, and no character is lost', async (path, text, keyword) => {
  const [tokens] = await colour(path, text);
  expect(tokens).toContainEqual({ text: keyword, kind: 'keyword' });
  expect(tokens).toContainEqual({ text: '"<b>"', kind: 'string' });
  expect(tokens!.map((token) => token.text).join('')).toBe(text);
});

test('a comment over several lines colours each, with Windows line ends too', async () => {
  expect(await colour('a.ts', '/* one\r\n\r\ntwo */\r\n')).toEqual([
    [{ text: '/* one', kind: 'comment' }],
    [],
    [{ text: 'two */', kind: 'comment' }],
  ]);
});

test('a file without a grammar is plain text', async () => {
  expect(await colour('LICENSE', 'fn\nlast')).toEqual([
    [{ text: 'fn', kind: null }],
    [{ text: 'last', kind: null }],
  ]);
});

test('an aborted parse gives no tree', async () => {
  expect(await parseSyntax('a.rs', 'fn a() {}', AbortSignal.abort())).toBeNull();
});
