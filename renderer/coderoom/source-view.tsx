import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowRight } from 'lucide-react';
import { type CSSProperties, type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { SourceFunction } from '../../shared/contract/coderoom.ts';
import { Badge } from '../ui/index.ts';
import { CodeLine, useSyntax } from './code-line.tsx';
import type { LineNote } from './describe-findings.ts';
import styles from './source-view.module.css';
import { type LineSpan, lineSpans } from './syntax.ts';

const LINE_HEIGHT = 20;
const PADDING = 8;
const LINES_ABOVE = 4;

interface SourceViewProps {
  path: string;
  text: string;
  line: number | undefined;
  /** The function round `line`. */
  current: SourceFunction | undefined;
  notes: Map<number, LineNote[]>;
  onPickLine(line: number): void;
}

function Note({ note: { text, tone, onPick } }: { note: LineNote }): ReactNode {
  if (onPick === undefined)
    return (
      <span className={styles.note}>
        <Badge tone={tone}>{text}</Badge>
      </span>
    );
  return (
    <button type="button" className={styles.note} onClick={(event) => (event.stopPropagation(), onPick())}>
      <Badge tone={tone} icon={ArrowRight}>
        {text}
      </Badge>
    </button>
  );
}

export function SourceView({ path, text, line, current, notes, onPickLine }: SourceViewProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const spans = useMemo(() => lineSpans(text), [text]);
  const tree = useSyntax(path, text);
  const virtualizer = useVirtualizer({
    count: spans.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    paddingStart: PADDING,
    paddingEnd: 24,
    overscan: 20,
  });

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
              <CodeLine text={text} tree={tree} span={spans[index] as LineSpan} />
              {notes.get(number)?.map((note) => (
                <Note key={note.text} note={note} />
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
