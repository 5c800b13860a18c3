import { formatCount } from './describe.ts';

const UNITS = ['kB', 'MB', 'GB'];

/** To three figures: "812 B", "41.9 MB". */
export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(UNITS.length, Math.floor(Math.log10(rounded) / 3));
  return `${(rounded / 1000 ** power).toPrecision(3)} ${UNITS[power - 1]}`;
}

/** With its sign: "+1.20 kB", "−3". */
export function signed(delta: number, format: (size: number) => string = formatCount): string {
  return `${delta > 0 ? '+' : delta < 0 ? '−' : '±'}${format(Math.abs(delta))}`;
}

/** "+1.20 kB (+2.9%)". */
export function describeGrowth(before: number, after: number): string {
  const share = (size: number): string => `${((100 * size) / before).toFixed(1)}%`;
  const delta = after - before;
  return signed(delta, formatSize) + (delta === 0 || before === 0 ? '' : ` (${signed(delta, share)})`);
}
