import type { Tree } from '@lezer/common';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type CSSProperties, type ReactNode, memo, useEffect, useMemo, useRef, useState } from 'react';
import type { SourceFunction } from '../../shared/contract/coderoom.ts';
import { formatCount } from '../../shared/describe.ts';
import { Badge } from '../ui/index.ts';
import type { LineNote } from './describe-findings.ts';
import styles from './source-view.module.css';
import { type LineSpan, lineSpans, parseSyntax, tokensOf } from './syntax.ts';

const LINE_HEIGHT = 20;
const PADDING = 8;
const LINES_ABOVE = 4;
const MAX_LINE_LENGTH = 4000;

interface SourceViewProps {
  path: string;
  text: string;
  line: number | undefined;
  /** The function round `line`. */
  current: SourceFunction | undefined;
  notes: Map<number, LineNote[]>;
  onPickLine(line: number): void;
}

const Code = memo(function Code({
  text,
  tree,
  span,
}: {
  text: string;
  tree: Tree | null;
  span: LineSpan;
}): ReactNode {
  const to = Math.min(span.to, span.from + MAX_LINE_LENGTH);
  return (
    <code>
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

/** The text is drawn at once, and takes its colours when the parse is done. */
export function SourceView({ path, text, line, current, notes, onPickLine }: SourceViewProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const spans = useMemo(() => lineSpans(text), [text]);
  const [parsed, setParsed] = useState<{ text: string; tree: Tree }>();
  const tree = parsed?.text === text ? parsed.tree : null;
  const virtualizer = useVirtualizer({
    count: spans.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    paddingStart: PADDING,
    paddingEnd: 24,
    overscan: 20,
  });

  useEffect(() => {
    const abort = new AbortController();
    void parseSyntax(path, text, abort.signal).then((done) => done && setParsed({ text, tree: done }));
    return () => abort.abort();
  }, [path, text]);

  useEffect(() => {
    const element = scroller.current;
    if (element === null || line === undefined) return;
    const below = (line - 1) * LINE_HEIGHT - element.scrollTop;
    // A line that is in view, as one just clicked is, stays where it is.
    if (below < -LINE_HEIGHT || below > element.clientHeight - 2 * LINE_HEIGHT)
      element.scrollTop = PADDING + (line - 1 - LINES_ABOVE) * LINE_HEIGHT;
  }, [line]);

  // The link or row that led here is gone, and took the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) scroller.current?.focus();
  }, []);

  const style = {
    height: virtualizer.getTotalSize(),
    '--digits': Math.max(3, String(spans.length).length),
  } as CSSProperties;
  const inView = virtualizer.getVirtualItems();
  return (
    <div ref={scroller} className={styles.source} role="region" aria-label={`Source of ${path}`} tabIndex={0}>
      <div className={styles.lines} style={{ ...style, paddingTop: inView[0]?.start }}>
        {inView.map(({ index }) => {
          const number = index + 1;
          return (
            <div
              key={number}
              className={styles.line}
              style={{ height: LINE_HEIGHT }}
              aria-current={number === line ? 'location' : undefined}
              data-in-function={(current && number >= current.line && number <= current.endLine) || undefined}
              onClick={() => getSelection()?.isCollapsed && onPickLine(number)}
            >
              <span className={styles.number}>{number}</span>
              <Code text={text} tree={tree} span={spans[index] as LineSpan} />
              {notes.get(number)?.map((note) => (
                <span key={note.text} className={styles.note}>
                  <Badge tone={note.tone}>{note.text}</Badge>
                </span>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
