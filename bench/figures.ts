import { formatDuration } from '../shared/time.ts';

const MEMORY_TARGET_BYTES = 600e6;

/** One line of the benchmark's table. */
export interface Figure {
  measure: string;
  ours: string;
  baseline: string;
  ratio: number | null;
  target: string;
  met: boolean | null;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

export async function timeMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export async function repeat<T>(times: number, work: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < times) results.push(await work());
  return results;
}

export function showMs(ms: number): string {
  if (ms >= 60_000) return formatDuration(ms);
  return ms >= 1000 ? `${(ms / 1000).toPrecision(3)} s` : `${Number(ms.toPrecision(3))} ms`;
}

export function showMb(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;
}

/** Our figure as a ratio to a baseline of the same run. */
export function ratioFigure(
  measure: string,
  ours: number,
  [name, baseline]: [string, number],
  atMost: number,
  show = showMs,
): Figure {
  const ratio = ours / baseline;
  return {
    measure,
    ours: show(ours),
    baseline: `${name}: ${show(baseline)}`,
    ratio,
    target: `at most ${atMost}x`,
    met: ratio <= atMost,
  };
}

export function limitFigure(measure: string, ours: string, target: string, met: boolean): Figure {
  return { measure, ours, baseline: '', ratio: null, target, met };
}

export function memoryFigure(measure: string, bytes: number): Figure {
  return limitFigure(
    measure,
    showMb(bytes),
    `under ${showMb(MEMORY_TARGET_BYTES)}`,
    bytes < MEMORY_TARGET_BYTES,
  );
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
