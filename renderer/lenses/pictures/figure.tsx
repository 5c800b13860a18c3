import { type MouseEvent, type ReactNode, useState } from 'react';
import type { Loaded } from '../../store/index.ts';
import { Await, Legend, type Size, useSize } from '../../ui/index.ts';
import styles from './pictures.module.css';

interface FigureProps<T> {
  caption: string;
  legend?: { label: string; color: string }[];
  on: Loaded<T>;
  children(data: T, size: Size): ReactNode;
}

/** A captioned picture. A mark with `data-tip` gets a tooltip, whose first line is its heading. */
export function Figure<T>({ caption, legend, on, children }: FigureProps<T>): ReactNode {
  const [measure, size] = useSize();
  return (
    <figure className={styles.figure}>
      <figcaption>
        <span className="truncate spacer" title={caption}>
          {caption}
        </span>
        {legend && <Legend items={legend} />}
      </figcaption>
      <div ref={measure} className={styles.canvas}>
        <Tips>{size.width > 0 && <Await on={on}>{(data) => children(data, size)}</Await>}</Tips>
      </div>
    </figure>
  );
}

/** Its state is its own, so that a moving pointer does not draw the marks again. */
function Tips({ children }: { children: ReactNode }): ReactNode {
  const [tip, setTip] = useState<{ lines: string[]; x: number; y: number }>();

  function follow({ target, clientX: x, clientY: y }: MouseEvent): void {
    const text = (target as Element).closest('[data-tip]')?.getAttribute('data-tip');
    setTip(text ? { lines: text.split('\n'), x, y } : undefined);
  }

  const hide = (): void => setTip(undefined);
  return (
    <div className={styles.marks} onMouseMove={follow} onMouseLeave={hide} onClick={hide}>
      {children}
      {tip && (
        <div
          role="tooltip"
          className={`tooltip ${styles.tip}`}
          style={{
            top: tip.y + 14,
            ...(tip.x > innerWidth - 360 ? { right: innerWidth - tip.x } : { left: tip.x + 12 }),
          }}
        >
          {tip.lines.map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </div>
      )}
    </div>
  );
}
