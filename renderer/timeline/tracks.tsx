import { useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';
import type { Timeline } from '../../shared/contract/past.ts';
import { navigate, usePlace } from '../store/index.ts';
import { useSize } from '../ui/index.ts';
import { MarkTip } from './mark-tip.tsx';
import { layOutMarks, markAt, pathsOf, ROWS, type Mark } from './marks.ts';
import { pan, rangeOf, ticksOf, zoom, type TimeView } from './time-view.ts';
import styles from './timeline.module.css';

const TICK_GAP_PX = 90;
const DRAG_PX = 4;

interface TracksProps {
  timeline: Timeline | undefined;
  view: TimeView;
  nowMs: number;
  onView(change: (view: TimeView) => TimeView): void;
}

/** The drawing. Drag or the arrow keys pan; the wheel, + and - zoom; a click opens a job or a bucket. */
export function Tracks({ timeline, view, nowMs, onView }: TracksProps): ReactNode {
  const [measure, { width, height }] = useSize();
  const [pointer, setPointer] = useState<{ x: number; y: number } | null>(null);
  const drag = useRef<{ x: number; moved: boolean }>(null);
  const { id } = usePlace();
  const { fromMs, toMs } = rangeOf(view, nowMs);
  const rowHeight = height / ROWS.length;
  const marks = timeline && width > 0 ? layOutMarks(timeline, { fromMs, toMs, nowMs, width, rowHeight }) : [];
  const pointed = pointer && markAt(marks, pointer, rowHeight);
  const selected = marks.find((mark) => 'span' in mark && mark.span.jobId === id);

  function follow(event: MouseEvent): void {
    const at = pointOf(event);
    const held = drag.current;
    if (held === null || (!held.moved && Math.abs(at.x - held.x) < DRAG_PX)) return setPointer(at);
    drag.current = { x: at.x, moved: true };
    setPointer(null);
    onView((old) => pan(old, (held.x - at.x) / width, nowMs));
  }

  function release(event: MouseEvent): void {
    const mark = drag.current?.moved === false ? markAt(marks, pointOf(event), rowHeight) : undefined;
    drag.current = null;
    if (mark === undefined) return;
    if ('bucket' in mark) onView((old) => zoom(old, 1 / 12, (mark.x + mark.width / 2) / width, nowMs));
    else if (mark.span.jobId !== null) navigate({ pane: 'jera', id: mark.span.jobId });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const change = KEYS[event.key];
    if (change === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    onView((old) => change(old, nowMs));
  }

  return (
    <div
      ref={measure}
      className={styles.tracks}
      role="application"
      aria-label="Jobs and holds over time. Left and right arrows pan, plus and minus zoom, End goes to now."
      tabIndex={0}
      data-points={pointed ? '' : undefined}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        drag.current = { x: pointOf(event).x, moved: false };
      }}
      onPointerMove={follow}
      onPointerUp={release}
      onPointerCancel={() => (drag.current = null)}
      onPointerLeave={() => setPointer(null)}
      onWheel={(event) => {
        const { deltaX, deltaY } = event;
        const anchor = pointOf(event).x / width;
        if (Math.abs(deltaX) > Math.abs(deltaY)) onView((old) => pan(old, deltaX / width, nowMs));
        else onView((old) => zoom(old, 2 ** (deltaY / 240), anchor, nowMs));
      }}
    >
      <svg aria-hidden>
        {ROWS.map((name, row) => (
          <rect
            key={name}
            className={styles.track}
            y={row * rowHeight + 1}
            width={width}
            height={Math.max(0, rowHeight - 3)}
            rx={3}
          />
        ))}
        {ticksOf(fromMs, toMs, width / TICK_GAP_PX).map(({ atMs, label }) => {
          const x = Math.round(((atMs - fromMs) / view.lengthMs) * width) + 0.5;
          return (
            <g key={atMs}>
              <line x1={x} x2={x} y1={2} y2={height + 3} />
              {x < width - 20 && (
                <text x={x} y={height + 15}>
                  {label}
                </text>
              )}
            </g>
          );
        })}
        {pathsOf(marks).map(({ color, path }, index) => (
          <path key={index} d={path} fill={color} />
        ))}
        {selected && <Outline mark={selected} />}
        {pointed && <Outline mark={pointed} />}
      </svg>
      {marks
        .filter((mark) => mark.width > 56 && mark.height > 22)
        .map(
          (mark, index) =>
            'span' in mark &&
            mark.span.label !== '' && (
              <span
                key={index}
                className={styles.name}
                style={{ left: mark.x + 3, top: mark.foot - 21, maxWidth: mark.width - 6 }}
              >
                {mark.span.label}
              </span>
            ),
        )}
      {timeline && width > 0 && marks.length === 0 && (
        <p className={styles.nothing}>Nothing ran in this stretch of time</p>
      )}
      {timeline && pointed && (
        <div
          role="tooltip"
          className={`tooltip ${styles.tip}`}
          style={{
            ...(pointer.y < height / 2
              ? { top: pointed.foot + 8 }
              : { bottom: height - pointed.foot + pointed.height + 8 }),
            ...(pointer.x < width / 2 ? { left: pointer.x } : { right: width - pointer.x }),
          }}
        >
          <MarkTip mark={pointed} bucketMs={timeline.bucketMs} nowMs={nowMs} />
        </div>
      )}
    </div>
  );
}

/** While the view follows the present, zooming keeps to it. */
export function zoomStep(factor: number): (view: TimeView, nowMs: number) => TimeView {
  return (view, nowMs) => zoom(view, factor, view.endMs === null ? 1 : 0.5, nowMs);
}

const KEYS: Record<string, (view: TimeView, nowMs: number) => TimeView> = {
  ArrowLeft: (view, nowMs) => pan(view, -0.2, nowMs),
  ArrowRight: (view, nowMs) => pan(view, 0.2, nowMs),
  '+': zoomStep(0.5),
  '=': zoomStep(0.5),
  '-': zoomStep(2),
  End: (view) => ({ ...view, endMs: null }),
};

function pointOf({ clientX, clientY, currentTarget }: MouseEvent): { x: number; y: number } {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

function Outline({ mark }: { mark: Mark }): ReactNode {
  return (
    <rect
      className={styles.outline}
      x={mark.x - 1}
      y={mark.foot - mark.height - 1}
      width={mark.width + 2}
      height={mark.height + 2}
      rx={1}
    />
  );
}
