import type { SkipReason } from '../facts/raw-tables.ts';
import type { Linguist } from '../git/read-attributes.ts';
import type { TreeEntry } from '../git/read-tree.ts';

export const MAX_FILE_BYTES = 2 * 2 ** 20;
// As far as git itself looks for a NUL.
const BINARY_PROBE_BYTES = 8000;
const HEADER_BYTES = 2000;
const MINIFIED_MEAN_LINE_BYTES = 250;
const MINIFIED_LEAST_BYTES = 1000;

const VENDORED_PATH =
  /(^|\/)(node_modules|bower_components|_?vendor(ed)?|(third|3rd)[-_]?party|site-packages|\.?venv|Godeps|\.yarn)\//i;
const GENERATED_PATH = new RegExp(
  [
    /(^|\/)(dist|__generated__|__pycache__)\//,
    /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go(\.work)?\.sum)$/,
    /(\.lock|\.pb(\.gw)?\.go|_pb2(_grpc)?\.pyi?|\.generated\.\w+|\.(css|[cm]?js)\.map)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const MINIFIED_PATH = /[.-]min\.([cm]?js|css)$/;
const MINIFIABLE_PATH = /\.([cm]?js|css)$/;

// Only the comments that open a file count: a generator's own code holds these words too.
const OPENING_COMMENTS = /^(?:\s+|(?:\/\/|#).*|\/\*[^]*?(?:\*\/|$)|<!--[^]*?(?:-->|$)|"""[^]*?(?:"""|$))*/;
const GENERATED_MARK =
  /@generated\b|\bgenerated\b[^]{0,200}\bdo not (edit|modify)\b|\bdo not (edit|modify)\b[^]{0,200}\b(auto)?generated\b|^\W*(this (file|code) (is|was|has been) )?(auto-?|automatically )generated\b/im;

/** What can be told without reading the file. An attribute set to false overrules every guess of its kind. */
export function skipByEntry(entry: TreeEntry, isExcluded: boolean, linguist: Linguist): SkipReason | null {
  if (entry.kind !== 'file') return entry.kind;
  if (isExcluded) return 'excluded';
  if (linguist.vendored) return 'vendored';
  if (linguist.generated) return 'generated';
  return skipByPath(entry.path, linguist) ?? ((entry.bytes ?? 0) > MAX_FILE_BYTES ? 'oversized' : null);
}

/** The guesses that need only a path, so they serve for a file that is long gone too. */
export function skipByPath(path: string, linguist: Linguist = {}): SkipReason | null {
  if (linguist.vendored !== false && VENDORED_PATH.test(path)) return 'vendored';
  if (linguist.generated === false) return null;
  if (MINIFIED_PATH.test(path)) return 'minified';
  return GENERATED_PATH.test(path) ? 'generated' : null;
}

export function inspectContent(
  path: string,
  content: Buffer,
  linguist: Linguist,
): { lines: number | null; skipped: SkipReason | null } {
  if (content.subarray(0, BINARY_PROBE_BYTES).includes(0)) return { lines: null, skipped: 'binary' };
  const lines = countLines(content);
  if (linguist.generated === false) return { lines, skipped: null };
  // In Markdown "#" opens a heading, which is prose.
  const isProse = path.endsWith('.md') && content[0] === '#'.charCodeAt(0);
  const header = OPENING_COMMENTS.exec(content.toString('utf8', 0, HEADER_BYTES))?.[0] ?? '';
  if (!isProse && GENERATED_MARK.test(header)) return { lines, skipped: 'generated' };
  const isDense = content.length > Math.max(lines * MINIFIED_MEAN_LINE_BYTES, MINIFIED_LEAST_BYTES);
  return { lines, skipped: isDense && MINIFIABLE_PATH.test(path) ? 'minified' : null };
}

function countLines(content: Buffer): number {
  let lines = 0;
  for (let start = 0; start < content.length; lines++)
    start = content.indexOf(10, start) + 1 || content.length;
  return lines;
}
