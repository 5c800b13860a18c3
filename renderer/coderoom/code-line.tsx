import type { Tree } from '@lezer/common';
import { type ReactNode, memo, useEffect, useState } from 'react';
import { formatCount } from '../../shared/describe.ts';
import styles from './source-view.module.css';
import { type LineSpan, parseSyntax, tokensOf } from './syntax.ts';

const MAX_LINE_LENGTH = 4000;

/** Null until the parse is done, so text is drawn at once and takes its colours later. */
export function useSyntax(path: string, text: string): Tree | null {
  const [parsed, setParsed] = useState<{ text: string; tree: Tree }>();
  useEffect(() => {
    const abort = new AbortController();
    void parseSyntax(path, text, abort.signal).then((done) => done && setParsed({ text, tree: done }));
    return () => abort.abort();
  }, [path, text]);
  return parsed?.text === text ? parsed.tree : null;
}

interface CodeLineProps {
  text: string;
  tree: Tree | null;
  span: LineSpan;
}

export const CodeLine = memo(function CodeLine({ text, tree, span }: CodeLineProps): ReactNode {
  const to = Math.min(span.to, span.from + MAX_LINE_LENGTH);
  return (
    <code className={styles.code}>
      {tokensOf(text, tree, { ...span, to }).map((token, index) =>
        token.kind === null ? (
          token.text
        ) : (
          <span key={index} data-token={token.kind}>
            {token.text}
          </span>
        ),
      )}
      {to < span.to && <span data-token="comment"> … {formatCount(span.to - to)} more characters</span>}
    </code>
  );
});
