import type { ReactNode } from 'react';
import { distinctKeys, type Size } from '../../ui/index.ts';
import { formatNumber } from '../wording.ts';
import styles from './pictures.module.css';

export interface Bar {
  /** What it stands for, among the picture's bars. */
  id: string;
  label: ReactNode;
  value: number;
  tip: string;
  color?: string;
  onPick(): void;
}

const ROW_HEIGHT = 22;

interface BarsProps {
  bars: Bar[];
  size: Size;
  columnWidth?: number;
  /** In pixels. The default has room for a path. */
  labelWidth?: number;
}

/** As many of `bars` as fit, on one scale, down one column and then the next. */
export function Bars({ bars, size, columnWidth = 460, labelWidth = 340 }: BarsProps): ReactNode {
  const rows = Math.max(1, Math.floor(size.height / ROW_HEIGHT));
  const columns = Math.max(1, Math.min(Math.floor(size.width / columnWidth), Math.ceil(bars.length / rows)));
  const shown = bars.slice(0, rows * columns);
  const most = Math.max(1, ...shown.map(({ value }) => value));
  const used = Math.ceil(shown.length / columns);
  const gridTemplate = `repeat(${used}, ${Math.min(1.5 * ROW_HEIGHT, size.height / used)}px) / repeat(${columns}, minmax(0, 1fr))`;
  const gridTemplateColumns = `min(52%, ${labelWidth}px) minmax(0, 1fr) auto`;
  const keyOf = distinctKeys();
  return (
    <div className={styles.bars} style={{ gridTemplate }}>
      {shown.map(({ id, label, value, tip, color, onPick }) => (
        <button
          key={keyOf(id)}
          type="button"
          tabIndex={-1}
          style={{ gridTemplateColumns }}
          data-tip={tip}
          onClick={onPick}
        >
          <span className={styles.barLabel}>{label}</span>
          <span className={styles.track}>
            {value > 0 && <span style={{ width: `${(100 * value) / most}%`, background: color }} />}
          </span>
          <span className={styles.barValue} style={{ width: `${formatNumber(most).length}ch` }}>
            {formatNumber(value)}
          </span>
        </button>
      ))}
    </div>
  );
}
