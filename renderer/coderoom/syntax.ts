import { type Parser, type Tree, parseMixed } from '@lezer/common';
import { highlightTree, tagHighlighter, tags } from '@lezer/highlight';

const script = (dialect: string) => async (): Promise<Parser> =>
  (await import('@lezer/javascript')).parser.configure({ dialect });

/** The braces of a macro call such as `cfg_net! { ... }` often hold whole functions, so they are read as Rust too. */
async function rust(): Promise<Parser> {
  const { parser } = await import('@lezer/rust');
  const wrap = parseMixed(({ name, node, from, to }) =>
    name === 'BracedTokens' && node.parent?.name === 'MacroInvocation' && to - from > 2
      ? { parser, overlay: [{ from: from + 1, to: to - 1 }] }
      : null,
  );
  return parser.configure({ wrap });
}

const SCRIPT_OR_MARKUP = /(<script\b(?:"[^"]*"|'[^']*'|[^>"']){0,2000}>)([^]*?)(?=<\/script>|$)|[^][^<]*/g;

/** Of a Vue or Svelte component only the scripts are coloured. */
function withoutMarkup(text: string): string {
  return text.replace(SCRIPT_OR_MARKUP, (whole, _, code: string | undefined) =>
    (code ?? '').padStart(whole.length),
  );
}

// Each grammar loads when the first file of its kind opens.
const GRAMMARS: [RegExp, () => Promise<Parser>][] = [
  [/\.rs$/, rust],
  [/\.go$/, async () => (await import('@lezer/go')).parser],
  [/\.py[iw]?$/, async () => (await import('@lezer/python')).parser],
  // Lezer has no grammar of C#, and Java's finds its strings, comments and most of its keywords.
  [/\.(java|cs)$/, async () => (await import('@lezer/java')).parser],
  [/\.([ch](pp|xx|\+\+)?|cc|hh|[it]pp|inl|cppm|ixx)$/, async () => (await import('@lezer/cpp')).parser],
  [/\.([cm]?ts|vue|svelte)$/, script('ts')],
  [/\.tsx$/, script('ts jsx')],
  [/\.([cm]?js|jsx)$/, script('jsx')],
  [/\.json$/, async () => (await import('@lezer/json')).parser],
  [/\.ya?ml$/, async () => (await import('@lezer/yaml')).parser],
  [/\.md$/, async () => (await import('@lezer/markdown')).parser],
];

const SLICE_MS = 8;

/** Parses in short slices, so that a large file never holds up a key press. Null without a grammar, or if aborted. */
export async function parseSyntax(path: string, text: string, signal: AbortSignal): Promise<Tree | null> {
  const load = GRAMMARS.find(([pattern]) => pattern.test(path))?.[1];
  if (load === undefined) return null;
  const parse = (await load()).startParse(/\.(vue|svelte)$/.test(path) ? withoutMarkup(text) : text);
  while (!signal.aborted) {
    for (const until = performance.now() + SLICE_MS; performance.now() < until;) {
      const tree = parse.advance();
      if (tree !== null) return tree;
    }
    await new Promise((resolve) => setTimeout(resolve));
  }
  return null;
}

const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.heading], class: 'keyword' },
  { tag: [tags.string, tags.character, tags.regexp, tags.monospace], class: 'string' },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.escape, tags.url], class: 'constant' },
  { tag: [tags.comment, tags.meta, tags.processingInstruction], class: 'comment' },
  { tag: [tags.typeName, tags.className, tags.namespace], class: 'type' },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.definition(tags.variableName)),
      tags.function(tags.propertyName),
      tags.macroName,
    ],
    class: 'function',
  },
]);

export interface Token {
  text: string;
  /** Null for plain text. */
  kind: string | null;
}

/** Where a line lies in the text, without its line break. */
export interface LineSpan {
  from: number;
  to: number;
}

/** Only a line feed ends a line, as for git and the extractors, so the lenses' line numbers hold. */
export function lineSpans(text: string): LineSpan[] {
  const spans: LineSpan[] = [];
  for (let from = 0; from < text.length;) {
    const feed = text.indexOf('\n', from);
    const end = feed === -1 ? text.length : feed;
    spans.push({ from, to: end > from && text[end - 1] === '\r' ? end - 1 : end });
    from = end + 1;
  }
  return spans;
}

/** One line's tokens, which joined give the line. Only lines in view are asked for. */
export function tokensOf(text: string, tree: Tree | null, { from, to }: LineSpan): Token[] {
  const tokens: Token[] = [];
  let done = from;
  const take = (until: number, kind: string | null): void => {
    const end = Math.min(until, to);
    if (end > done) tokens.push({ text: text.slice(done, end), kind });
    done = Math.max(done, end);
  };
  if (tree !== null) {
    const onStyled = (start: number, end: number, classes: string): void => {
      take(start, null);
      take(end, classes.slice(classes.lastIndexOf(' ') + 1));
    };
    highlightTree(tree, highlighter, onStyled, from, to);
  }
  take(to, null);
  return tokens;
}
