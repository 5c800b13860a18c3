import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Language as Grammar, Parser, type Tree, type TreeCursor } from 'web-tree-sitter';
import { compileGrammar } from './compile-grammar.ts';
import { findErrors } from './find-errors.ts';
import { MAX_DEPTH, MAX_PARSER_STEPS, PastLimit, TOO_INTRICATE, tooDeep } from './limits.ts';
import { type Respelling, respellAlways, respellErrors } from './respell.ts';
import { NONE, type Node, type Span, SyntaxTree } from './syntax-tree.ts';

export interface Syntax {
  /** Types that are one token, whatever the grammar sees inside them. */
  atoms: readonly string[];
  /** A bracketed node that the grammar leaves as bare tokens, but whose inside may be code. */
  embedded?: {
    type: string;
    /** `certain` keeps the parse of the inside even if it has errors. The node's children are not there yet. */
    holdsCode(tree: SyntaxTree, node: Node, text: string): 'no' | 'maybe' | 'certain';
  };
}

/** It may throw `PastLimit`. */
export type Parse = (source: string) => SyntaxTree;

const STEPS_PER_REPORT = 100;
const STEPS_PER_CHARACTER = 10;
const MIN_STEPS = 100_000;
/** One step can read to the end of the file, as after each `/*` that is never closed, so reading is limited too. */
const CHUNK_CHARACTERS = 2048;
const READS_PER_CHUNK = 50;
const MIN_READS = 10_000;
const MAX_EMBEDDING = 4;
/** One error can hide the next. */
const MAX_RESPELLINGS = 4;

type Handling = 'branch' | 'token' | 'punctuation' | 'dropped';

const require = createRequire(import.meta.url);
let runtime: Promise<void> | undefined;

/** `name` is that of a tree-sitter grammar. */
export async function loadParser(
  name: string,
  syntax: Syntax,
  respellings: readonly Respelling[],
): Promise<Parse> {
  await (runtime ??= Parser.init({
    locateFile: () => require.resolve('web-tree-sitter/web-tree-sitter.wasm'),
  }));
  const grammar = Grammar.loadSync(
    compileGrammar(await readFile(require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`))),
  );
  const parser = new Parser().setLanguage(grammar);
  const kinds = Array.from({ length: grammar.nodeTypeCount }, (_, id) => kindOf(grammar, id, syntax));
  const error = { type: 'ERROR', handling: 'branch' } as const;
  const fields = grammar.fields.map((field) => field && intern(field));

  const commentTypes = grammar.types.filter((type) => type.endsWith('comment'));

  /** Of the file that is being parsed, with the code embedded in it. */
  let fileStepsLeft = 0;

  /** Null if the text takes far more work than its length warrants. */
  function parseWithinLimits(text: string): Tree | null {
    let stepsLeft = MIN_STEPS + text.length * STEPS_PER_CHARACTER;
    let readsLeft = MIN_READS + (text.length / CHUNK_CHARACTERS) * READS_PER_CHUNK;
    const parsed = parser.parse(
      (at) => (--readsLeft < 0 ? '' : text.slice(at, at + CHUNK_CHARACTERS)),
      null,
      {
        progressCallback() {
          stepsLeft -= STEPS_PER_REPORT;
          fileStepsLeft -= STEPS_PER_REPORT;
          return Math.min(stepsLeft, fileStepsLeft, readsLeft) < 0;
        },
      },
    );
    if (parsed && readsLeft >= 0) return parsed;
    parsed?.delete();
    parser.reset();
    if (fileStepsLeft < 0) throw new PastLimit(TOO_INTRICATE);
    return null;
  }

  /** The parse of the spelling that leaves the least in error. One parse is held at a time, to bound the memory. */
  function parseBestSpelling(source: string): { parsed: Tree; errors: Span[] } | null {
    let text = respellAlways(source, respellings);
    let best = { text, weight: Infinity };
    for (let round = 0; ; round++) {
      const stepsBefore = fileStepsLeft;
      const parsed = parseWithinLimits(text);
      if (!parsed) break;
      const errors = findErrors(parsed.rootNode);
      if (errors.length === 0) return { parsed, errors };
      const weight = errors.reduce((sum, { start, end }) => sum + 1 + end - start, 0);
      if (weight < best.weight) best = { text, weight };

      let next = text;
      if (round < MAX_RESPELLINGS && fileStepsLeft > 4 * (stepsBefore - fileStepsLeft)) {
        const comments = parsed.rootNode
          .descendantsOfType(commentTypes)
          .map(({ startIndex, endIndex }) => ({ start: startIndex, end: endIndex }));
        next = respellErrors(text, respellings, errors, comments);
      }
      if (next === text && text === best.text) return { parsed, errors };
      parsed.delete();
      if (next === text) break;
      text = next;
    }
    const parsed = best.weight === Infinity ? null : parseWithinLimits(best.text);
    return parsed && { parsed, errors: findErrors(parsed.rootNode) };
  }

  function copy(parsed: Tree, tree: SyntaxTree, root: Node, offset: number, embedding: number): void {
    const cursor = parsed.walk();
    try {
      let parent = root;
      let depth = 0;
      for (;;) {
        const { type, handling } = kinds[cursor.nodeTypeId] ?? error;
        if (handling !== 'dropped') {
          const field = handling === 'punctuation' ? null : (fields[cursor.currentFieldId] ?? null);
          const node = tree.open(type, field, parent);
          if (
            type === syntax.embedded?.type &&
            embedding < MAX_EMBEDDING &&
            embed(cursor, tree, node, offset, embedding)
          )
            tree.close(node);
          else if (handling === 'branch' && cursor.gotoFirstChild()) {
            if (++depth > MAX_DEPTH) throw new PastLimit(tooDeep());
            parent = node;
            continue;
          } else {
            const [start, end] = [cursor.startIndex, cursor.endIndex];
            // What the parser made up to recover from an error has no width.
            if (end > start && parent !== root) tree.addToken(node, offset + start, offset + end);
          }
        }
        while (!cursor.gotoNextSibling()) {
          if (!cursor.gotoParent()) return;
          depth -= 1;
          tree.close(parent);
          parent = tree.parent(parent);
        }
      }
    } finally {
      cursor.delete();
    }
  }

  function embed(
    cursor: TreeCursor,
    tree: SyntaxTree,
    node: Node,
    offset: number,
    embedding: number,
  ): boolean {
    const [start, end] = [offset + cursor.startIndex, offset + cursor.endIndex];
    const inside = tree.source.slice(start + 1, end - 1);
    const verdict = syntax.embedded?.holdsCode(tree, node, inside);
    const { parsed, errors = [] } = (verdict === 'no' ? null : parseBestSpelling(inside)) ?? {};
    try {
      if (!parsed || (verdict === 'maybe' && errors.length > 0)) return false;
      for (const error of errors)
        tree.errors.push({ start: start + 1 + error.start, end: start + 1 + error.end });
      tree.addToken(tree.open('"{"', null, node), start, start + 1);
      copy(parsed, tree, node, start + 1, embedding + 1);
      tree.addToken(tree.open('"}"', null, node), end - 1, end);
      return true;
    } finally {
      parsed?.delete();
    }
  }

  return (source) => {
    fileStepsLeft = MAX_PARSER_STEPS;
    const { parsed, errors = [] } = parseBestSpelling(source) ?? {};
    if (!parsed) throw new PastLimit(TOO_INTRICATE);
    try {
      const tree = new SyntaxTree(source);
      tree.errors = errors;
      copy(parsed, tree, NONE, 0, 0);
      tree.errors.sort((a, b) => a.start - b.start);
      return tree;
    } finally {
      parsed.delete();
    }
  };
}

function kindOf(grammar: Grammar, id: number, syntax: Syntax): { type: string; handling: Handling } {
  const name = grammar.nodeTypeForId(id) ?? '';
  if (/comment$|^line_continuation$|^\s*$/.test(name)) return { type: '', handling: 'dropped' };
  if (!grammar.nodeTypeIsNamed(id)) return { type: intern(`"${name}"`), handling: 'punctuation' };
  return { type: intern(name), handling: syntax.atoms.includes(name) ? 'token' : 'branch' };
}

/** A property key is the engine's one copy of that string, and compares with a literal by address. */
function intern(text: string): string {
  return Object.keys({ [text]: true })[0] ?? text;
}
