import type { Code } from '../../base/family.ts';
import { PastLimit } from '../../base/limits.ts';
import type { Span } from '../../base/syntax-tree.ts';
import { RESERVED } from '../respellings.ts';

const NAME = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const NAMES = new RegExp(NAME, 'gu');
export const QUOTED = String.raw`'(?:[^'\\\n]|\\.){0,5000}'|"(?:[^"\\\n]|\\.){0,5000}"`;
/** An import; what names nothing (a string, a comment, an object's key, a cast); or a name with its members. */
const IN_EXPRESSION = new RegExp(
  [
    String.raw`(?<load>\bimport\((?:${QUOTED})\))`,
    String.raw`(?<!\x60[^\n]{0,200})(?:${QUOTED})|/\*[^]*?(?:\*/|$)|(?<=[{,]\s{0,200})${NAME}\s?:|\bas ${NAME}`,
    String.raw`(?<dot>(?<!\.)\.)?(?<path>${NAME}(?:\??\.${NAME}){0,20})`,
  ].join('|'),
  'gu',
);
const KEYWORD = new RegExp(
  `^(${RESERVED}|abstract|async|await|debugger|declare|enum|interface|let|module|namespace|super|type|using|yield)$`,
);
const GRAMMARS = new Map([
  ...['ts', 'typescript'].map((lang) => [lang, 'typescript'] as const),
  ['tsx', 'tsx'],
  ...['', 'js', 'jsx', 'javascript', 'module', 'babel'].map((lang) => [lang, 'javascript'] as const),
]);

/** Gathers a component's scripts and what its template names, and makes one module of them with the same lines. */
export class Component {
  readonly source: string;
  private readonly scripts: Span[] = [];
  private readonly grammars = new Set<string>();
  /** `root` is the name that a script must have for `code` to mean anything. */
  private readonly uses: { at: number; code: string; root?: string }[] = [];

  constructor(source: string) {
    this.source = source;
  }

  addScript(span: Span, attributes: ReadonlyMap<string, string>): void {
    const type = attributes.get('type')?.replace(/^(text|application)\//, '') ?? '';
    // Data, such as `application/ld+json`.
    if (!GRAMMARS.has(type)) return;
    const grammar = GRAMMARS.get(attributes.get('lang') ?? type);
    if (grammar === undefined) throw new PastLimit('its script is neither JavaScript nor TypeScript');
    this.grammars.add(grammar);
    this.scripts.push(span);
    const file = attributes.get('src');
    if (file) this.uses.push({ at: span.start, code: `import ${JSON.stringify(file)}` });
  }

  /** A tag, a directive or an action, which may be written with dashes. */
  addName(written: string, at: number): void {
    const camel = written.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    const [path] = new RegExp(`^${NAME}(\\.${NAME})*`, 'u').exec(camel) ?? [];
    if (path) this.addPath(path, at);
  }

  addExpression({ start, end }: Span): void {
    for (const { groups, index } of this.source.slice(start, end).matchAll(IN_EXPRESSION)) {
      const at = start + index;
      if (groups?.load) this.uses.push({ at, code: groups.load });
      else if (groups?.dot) this.uses.push({ at, code: `[].${groups.path}` });
      else if (groups?.path) this.addPath(groups.path, at);
    }
  }

  /** For a template in a language that is not read, where any word may be a name or a tag. */
  addWords({ start, end }: Span, add: (word: string, at: number) => void): void {
    for (const { 0: word, index } of this.source.slice(start, end).matchAll(/[\p{ID_Continue}$-]+/gu))
      add(word, start + index);
  }

  toCode(): Code {
    const { source } = this;
    const scripts = this.scripts.map(({ start, end }) => ({ at: start, code: source.slice(start, end) }));
    const known = new Set(scripts.flatMap(({ code }) => code.match(NAMES) ?? []));
    // The template of a component that is a class names its methods.
    const isClass = scripts.some(({ code }) => /\bexport default class\b/.test(code));
    const uses = this.uses
      .filter(({ root }) => root === undefined || known.has(root))
      .map(({ at, code, root }) => ({ at, code: isClass && root ? `;${code};this.${code};` : `;${code};` }));

    const scriptLines = new Set<number>();
    const isScript = new Set(scripts);
    let [text, read, line] = ['', 0, 1];
    for (const piece of [...uses, ...scripts].sort((a, b) => a.at - b.at)) {
      const breaks = source.slice(read, piece.at).replace(/[^\n]+/g, '');
      text += breaks + piece.code;
      line += breaks.length;
      read = piece.at;
      if (!isScript.has(piece)) continue;
      read += piece.code.length;
      for (const [at, each] of piece.code.split('\n').entries()) {
        if (at > 0) line++;
        if (each.trim() !== '') scriptLines.add(line);
      }
    }
    return {
      grammar: ['tsx', 'typescript'].find((each) => this.grammars.has(each)) ?? 'javascript',
      // A component is a module even if it imports nothing.
      text: `${text}\n;export {};`,
      ownLines: scriptLines,
    };
  }

  private addPath(path: string, at: number): void {
    const [root = ''] = path.split(/[?.]/);
    if (!KEYWORD.test(root)) this.uses.push({ at, code: path, root });
    // Svelte's `$count` is the value of the store `count`.
    if (/^\$[a-z_]/i.test(root)) this.addPath(root.slice(1), at);
  }
}

/** The text of a `<script>` or another element that holds no markup, from the end of its opening tag. */
export function rawText(source: string, tag: string, start: number): Span {
  return { start, end: endAt(source, `</${tag}`, start) };
}

/** Where `mark` stands next, or the end of the source. */
export function endAt(source: string, mark: string, from: number): number {
  const at = source.indexOf(mark, from);
  return at < 0 ? source.length : at;
}

/** A global or sticky pattern's match from `at`. */
export function matchFrom(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}
