import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Language as Grammar, Parser, type Tree, type TreeCursor } from 'web-tree-sitter';
import type { Language } from '../../warehouse/raw-tables.ts';
import { NONE, type Node, SyntaxTree } from './syntax-tree.ts';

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

/** Null when the file is given up. */
export type Parse = (source: string) => SyntaxTree | null;

/** The parser reports every 100 steps, so this allows 10 steps a character. */
const REPORTS_PER_CHARACTER = 0.1;
const MIN_REPORTS = 1000;
/** One step can read to the end of the file, as after each `/*` that is never closed, so reading is limited too. */
const CHUNK_CHARACTERS = 2048;
const READS_PER_CHUNK = 50;
const MIN_READS = 10_000;
const MAX_EMBEDDING = 4;

type Handling = 'branch' | 'token' | 'punctuation' | 'dropped';

const require = createRequire(import.meta.url);
let runtime: Promise<void> | undefined;

export async function loadParser(language: Language, syntax: Syntax): Promise<Parse> {
  await (runtime ??= Parser.init({
    locateFile: () => require.resolve('web-tree-sitter/web-tree-sitter.wasm'),
  }));
  const grammar = await Grammar.load(
    await readFile(require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`)),
  );
  const parser = new Parser().setLanguage(grammar);
  const kinds = Array.from({ length: grammar.nodeTypeCount }, (_, id) => kindOf(grammar, id, syntax));
  const error = { type: 'ERROR', handling: 'branch' } as const;
  const fields = grammar.fields.map((field) => field && intern(field));

  /** The limits are on work and not on time, so that a file gives the same facts on every machine. */
  function parseWithinLimits(text: string): Tree | null {
    let reportsLeft = MIN_REPORTS + text.length * REPORTS_PER_CHARACTER;
    let readsLeft = MIN_READS + (text.length / CHUNK_CHARACTERS) * READS_PER_CHUNK;
    const parsed = parser.parse(
      (at) => (--readsLeft < 0 ? '' : text.slice(at, at + CHUNK_CHARACTERS)),
      null,
      {
        progressCallback: () => --reportsLeft < 0 || readsLeft < 0,
      },
    );
    if (parsed && readsLeft >= 0) return parsed;
    parsed?.delete();
    parser.reset();
    return null;
  }

  function copy(parsed: Tree, tree: SyntaxTree, root: Node, offset: number, depth: number): void {
    const cursor = parsed.walk();
    try {
      let parent = root;
      for (;;) {
        const { type, handling } = kinds[cursor.nodeTypeId] ?? error;
        if (handling !== 'dropped') {
          const field = handling === 'punctuation' ? null : (fields[cursor.currentFieldId] ?? null);
          const node = tree.open(type, field, parent);
          if (
            type === syntax.embedded?.type &&
            depth < MAX_EMBEDDING &&
            embed(cursor, tree, node, offset, depth)
          )
            tree.close(node);
          else if (handling === 'branch' && cursor.gotoFirstChild()) {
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
          tree.close(parent);
          parent = tree.parent(parent);
        }
      }
    } finally {
      cursor.delete();
    }
  }

  function embed(cursor: TreeCursor, tree: SyntaxTree, node: Node, offset: number, depth: number): boolean {
    const [start, end] = [offset + cursor.startIndex, offset + cursor.endIndex];
    const inside = tree.source.slice(start + 1, end - 1);
    const verdict = syntax.embedded?.holdsCode(tree, node, inside);
    const parsed = verdict === 'no' ? null : parseWithinLimits(inside);
    try {
      if (!parsed || (verdict === 'maybe' && parsed.rootNode.hasError)) return false;
      tree.addToken(tree.open('"{"', null, node), start, start + 1);
      copy(parsed, tree, node, start + 1, depth + 1);
      tree.addToken(tree.open('"}"', null, node), end - 1, end);
      return true;
    } finally {
      parsed?.delete();
    }
  }

  return (source) => {
    const parsed = parseWithinLimits(source);
    if (!parsed) return null;
    try {
      const tree = new SyntaxTree(source);
      tree.hasErrors = parsed.rootNode.hasError;
      copy(parsed, tree, NONE, 0, 0);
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
