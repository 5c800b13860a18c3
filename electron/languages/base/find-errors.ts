import type { Node as ParserNode } from 'web-tree-sitter';
import type { Span } from './syntax-tree.ts';

/** Where the parser passed over text or made some up, in order. */
export function findErrors(root: ParserNode): Span[] {
  const spans: Span[] = [];
  const waiting = root.hasError ? [root] : [];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const { children, startIndex: start, endIndex: end } = node;
    const faulty = children.filter((child) => child.hasError);
    if (node.isError) {
      // At the end of a file the parser wraps all that it holds, of which only the bare tokens are unplaced.
      const first = children.find((child) => child.childCount === 0 || child.hasError);
      spans.push({ start: node.parent ? start : (first?.startIndex ?? start), end });
    } else if (faulty.length === 0 || faulty.some((child) => child.isMissing && /^[)\]}]$/.test(child.type)))
      // Nothing tells where in the node its closing bracket belongs.
      spans.push({ start, end });
    else for (const child of faulty) waiting.push(child);
  }
  return spans.sort((a, b) => a.start - b.start);
}
