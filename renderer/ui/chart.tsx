import { plot, type PlotOptions } from '@observablehq/plot';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import styles from './chart.module.css';
import { useSize, type Size } from './use-size.ts';

export const CHART_COLORS = [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `var(--chart-${n})`);
export const HEAT_COLORS = [1, 2, 3, 4, 5].map((n) => `var(--heat-${n})`);

interface ChartProps<Datum> {
  /** Says in words what the picture shows. */
  label: string;
  /** It is drawn again whenever this function changes, so wrap it in useCallback. */
  options(size: Size): PlotOptions;
  /** Without it, the chart takes the height that is left in a flex column. */
  height?: number;
  /** A click on the datum that a `tip` or a pointer mark points at. */
  onPick?(datum: Datum): void;
}

/** An Observable Plot at its container's size. */
export function Chart<Datum>({ label, options, height, onPick }: ChartProps<Datum>): ReactNode {
  const [measure, size] = useSize();
  const holder = useRef<HTMLDivElement>(null);
  const pick = useEffectEvent((datum: Datum) => onPick?.(datum));

  useEffect(() => {
    if (size.width === 0 || size.height === 0) return;
    const figure = plot({ ...size, ...options(size) });
    // The content security policy forbids Plot's style element; chart.module.css stands in for it.
    figure.querySelectorAll('style').forEach((style) => style.remove());
    figure.addEventListener('click', () => figure.value && pick(figure.value as Datum));
    holder.current?.append(figure);
    return () => figure.remove();
  }, [options, size]);

  return (
    <div
      ref={measure}
      className={styles.chart}
      style={height === undefined ? undefined : { flex: 'none', height }}
      role="img"
      aria-label={label}
    >
      <div ref={holder} aria-hidden />
    </div>
  );
}

export function Legend({ items }: { items: { label: string; color: string }[] }): ReactNode {
  return (
    <ul className={styles.legend}>
      {items.map(({ label, color }) => (
        <li key={label}>
          <span style={{ background: color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
