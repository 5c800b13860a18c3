import type { ReactNode } from 'react';
import type { Threshold } from '../../shared/contract/lenses.ts';
import styles from './lenses.module.css';
import { formatNumber } from './wording.ts';

export function gradeOf(figure: number, threshold: Threshold | undefined): 'warn' | 'bad' | undefined {
  if (threshold === undefined || !(figure >= threshold.from)) return undefined;
  return figure >= (threshold.severeFrom ?? Infinity) ? 'bad' : 'warn';
}

interface GradedProps {
  figure: number | boolean;
  threshold: Threshold | undefined;
  children: ReactNode;
}

/** A value that asks for attention stands on a tint, and a severe one in a frame too. */
export function Marked(props: {
  tone: 'warn' | 'bad';
  title?: string | undefined;
  children: ReactNode;
}): ReactNode {
  return (
    <mark className={styles.graded} data-tone={props.tone} title={props.title}>
      {props.children}
    </mark>
  );
}

/** Marks a figure if it is past its threshold. */
export function Graded({ figure, threshold, children }: GradedProps): ReactNode {
  const tone = gradeOf(Number(figure), threshold);
  if (tone === undefined) return children;
  const passed = formatNumber((tone === 'bad' ? threshold?.severeFrom : threshold?.from) ?? 0);
  return (
    <Marked tone={tone} title={figure === true ? undefined : `${passed} or more`}>
      {children}
    </Marked>
  );
}
