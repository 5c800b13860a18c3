import type { Bucket, Lane, Span, Timeline } from '../../shared/contract/past.ts';

const PENNANT_PX = 10;
const FOOT_PX = 5;
const LEAST_WIDTH = 2;
const REACH_PX = 6;
const MOST_LEVELS = 6;

export const ROWS = ['Fetch', 'Republish', 'Feeds', 'Lenses', 'Repopulate', 'Yields', 'Holds'];
export const LANES: Record<Lane, { row: number; one: string; many: string; color: string }> = {
  workspace_fetch: { row: 0, one: 'Fetch', many: 'fetches', color: 'var(--chart-7)' },
  workspace_republish: { row: 1, one: 'Republish', many: 'republishes', color: 'var(--chart-5)' },
  feed: { row: 2, one: 'Feed', many: 'feeds', color: 'var(--chart-3)' },
  lens: { row: 3, one: 'Lens', many: 'lenses', color: 'var(--chart-1)' },
  repopulate: { row: 4, one: 'Repopulate', many: 'Repopulates', color: 'var(--chart-6)' },
  yielding: { row: 5, one: 'Yielding to a republish', many: 'yields', color: 'var(--chart-other)' },
  exclusive: { row: 6, one: 'Exclusive gate', many: 'exclusive gates', color: 'var(--chart-2)' },
  paused: { row: 6, one: 'Paused', many: 'pauses', color: 'var(--chart-2)' },
};

interface Shape {
  lane: Lane;
  x: number;
  width: number;
  /** Where it stands, and how far it rises from there. */
  foot: number;
  height: number;
  color: string;
  failed: boolean;
}
/** A span or a bucket, in pixels. */
export type Mark = Shape & ({ span: Span } | { bucket: Bucket });

interface Frame {
  fromMs: number;
  toMs: number;
  nowMs: number;
  width: number;
  rowHeight: number;
}

export function layOutMarks({ lanes, bucketMs }: Timeline, frame: Frame): Mark[] {
  const { fromMs, toMs, nowMs, width, rowHeight } = frame;
  const xOf = (atMs: number): number => ((atMs - fromMs) / (toMs - fromMs)) * width;
  const place = (startMs: number, endMs: number, gap: number): { x: number; width: number }[] => {
    if (endMs < fromMs || startMs > toMs) return [];
    const x = Math.min(Math.max(0, xOf(startMs)), width - LEAST_WIDTH);
    return [{ x, width: Math.max(LEAST_WIDTH, Math.min(width, xOf(endMs)) - x - gap) }];
  };
  const tallest = rowHeight - FOOT_PX - PENNANT_PX;
  return lanes.flatMap(({ lane, spans, buckets }): Mark[] => {
    const { color, row } = LANES[lane];
    const foot = (row + 1) * rowHeight - FOOT_PX;
    const most = Math.max(...buckets.map((bucket) => bucket.count));
    const bars = buckets.flatMap((bucket) => {
      const look = {
        foot,
        height: Math.max(3, (tallest * bucket.count) / most),
        color,
        failed: bucket.failed > 0,
      };
      const startMs = Date.parse(bucket.at);
      return place(startMs, startMs + bucketMs, 1).map((at) => ({ lane, bucket, ...look, ...at }));
    });
    const levels = stack(spans);
    const levelHeight = tallest / (Math.max(...levels) + 1);
    const strips = spans.flatMap((span, index) => {
      const failed = span.status === 'failed' || span.status === 'stopped';
      const idle = span.status === 'skipped' || span.status === 'cancelled';
      const look = {
        foot: foot - (levels[index] ?? 0) * levelHeight,
        height: idle ? levelHeight / 3 : levelHeight - 1,
        color: failed ? 'var(--bad)' : color,
        failed,
      };
      const endMs = span.endedAt === null ? nowMs : Date.parse(span.endedAt);
      return place(Date.parse(span.startedAt), endMs, 0.5).map((at) => ({ lane, span, ...look, ...at }));
    });
    return [...bars, ...strips];
  });
}

/** Fetches and republishes run side by side. Each span, in order of start, gets the lowest level that is free. */
function stack(spans: Span[]): number[] {
  const freeFromMs = Array<number>(MOST_LEVELS).fill(0);
  return spans.map(({ startedAt, endedAt }) => {
    const free = freeFromMs.findIndex((atMs) => atMs <= Date.parse(startedAt));
    const level = free >= 0 ? free : freeFromMs.indexOf(Math.min(...freeFromMs));
    freeFromMs[level] = endedAt === null ? Infinity : Date.parse(endedAt);
    return level;
  });
}

/** Thousands of marks become one path a colour. A failure also gets a pennant, drawn last. */
export function pathsOf(marks: Mark[]): { color: string; path: string }[] {
  const bars = [...Map.groupBy(marks, (mark) => mark.color)].map(([color, ofColor]) => ({
    color,
    path: ofColor.map((m) => `M${m.x} ${m.foot}v${-m.height}h${m.width}v${m.height}z`).join(''),
  }));
  const pennants = marks
    .filter((mark) => mark.failed)
    .map((m) => `M${m.x + m.width / 2} ${m.foot - m.height - 1}l-4 -6h8z`);
  return [...bars, { color: 'var(--bad)', path: pennants.join('') }];
}

/** The mark that a pointer means: the nearest in its row, a failure before its neighbours. */
export function markAt(
  marks: Mark[],
  { x, y }: { x: number; y: number },
  rowHeight: number,
): Mark | undefined {
  const aside = (mark: Mark): number => Math.max(0, mark.x - x, x - mark.x - mark.width);
  const above = (mark: Mark): number => Math.max(0, y - mark.foot, mark.foot - mark.height - y);
  const rank = (mark: Mark): number =>
    aside(mark) + above(mark) / 4 - (mark.failed && 'span' in mark ? REACH_PX / 4 : 0);
  return marks
    .filter((mark) => LANES[mark.lane].row === Math.floor(y / rowHeight) && aside(mark) <= REACH_PX)
    .sort((a, b) => rank(a) - rank(b) || a.width - b.width)[0];
}
