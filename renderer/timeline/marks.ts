import type { Bucket, Lane, Span, Timeline } from '../../shared/contract/history.ts';

export const ROW_HEIGHT = 22;
const BAR_HEIGHT = 14;
const LEAST_WIDTH = 2;
const REACH_PX = 6;

export const ROWS = ['Fetch', 'Republish', 'Feeds', 'Lenses', 'Repopulate', 'Held'];
export const LANES: Record<Lane, { row: number; one: string; many: string; color: string }> = {
  workspace_fetch: { row: 0, one: 'Fetch', many: 'fetches', color: 'var(--chart-7)' },
  workspace_republish: { row: 1, one: 'Republish', many: 'republishes', color: 'var(--chart-5)' },
  feed: { row: 2, one: 'Feed', many: 'feeds', color: 'var(--chart-3)' },
  lens: { row: 3, one: 'Lens', many: 'lenses', color: 'var(--chart-1)' },
  repopulate: { row: 4, one: 'Repopulate', many: 'Repopulates', color: 'var(--chart-6)' },
  yielding: { row: 5, one: 'Yielding to a republish', many: 'yields', color: 'var(--chart-other)' },
  exclusive: { row: 5, one: 'Exclusive gate', many: 'exclusive gates', color: 'var(--chart-2)' },
  paused: { row: 5, one: 'Paused', many: 'pauses', color: 'var(--chart-8)' },
};

/** A span or a bucket, in pixels. */
export type Mark = {
  lane: Lane;
  x: number;
  width: number;
  height: number;
  color: string;
  failed: boolean;
} & ({ span: Span } | { bucket: Bucket });

interface Frame {
  fromMs: number;
  toMs: number;
  nowMs: number;
  width: number;
}

export function layOutMarks({ lanes, bucketMs }: Timeline, { fromMs, toMs, nowMs, width }: Frame): Mark[] {
  const xOf = (atMs: number): number => ((atMs - fromMs) / (toMs - fromMs)) * width;
  const place = (startMs: number, endMs: number, gap: number): { x: number; width: number }[] => {
    if (endMs < fromMs || startMs > toMs) return [];
    const x = Math.min(Math.max(0, xOf(startMs)), width - LEAST_WIDTH);
    return [{ x, width: Math.max(LEAST_WIDTH, Math.min(width, xOf(endMs)) - x - gap) }];
  };
  return lanes.flatMap(({ lane, spans, buckets }): Mark[] => {
    const { color } = LANES[lane];
    const most = Math.max(...buckets.map((bucket) => bucket.count));
    const bars = buckets.flatMap((bucket) => {
      const look = { height: 3 + ((BAR_HEIGHT - 3) * bucket.count) / most, color, failed: bucket.failed > 0 };
      return place(Date.parse(bucket.at), Date.parse(bucket.at) + bucketMs, 1).map((at) => ({
        lane,
        bucket,
        ...look,
        ...at,
      }));
    });
    const strips = spans.flatMap((span) => {
      const failed = span.status === 'failed' || span.status === 'stopped';
      const idle = span.status === 'skipped' || span.status === 'cancelled';
      const look = {
        height: idle ? BAR_HEIGHT / 2 : BAR_HEIGHT,
        color: failed ? 'var(--bad)' : color,
        failed,
      };
      const endMs = span.endedAt === null ? nowMs : Date.parse(span.endedAt);
      return place(Date.parse(span.startedAt), endMs, 0).map((at) => ({ lane, span, ...look, ...at }));
    });
    return [...bars, ...strips];
  });
}

export function topOf(mark: Mark): number {
  return LANES[mark.lane].row * ROW_HEIGHT + ROW_HEIGHT - 3 - mark.height;
}

/** Thousands of marks become one path a colour. A failure also gets a pennant, drawn last. */
export function pathsOf(marks: Mark[]): { color: string; path: string }[] {
  const bars = [...Map.groupBy(marks, (mark) => mark.color)].map(([color, ofColor]) => ({
    color,
    path: ofColor.map((m) => `M${m.x} ${topOf(m)}h${m.width}v${m.height}h${-m.width}z`).join(''),
  }));
  const pennants = marks
    .filter((mark) => mark.failed)
    .map((m) => `M${m.x + m.width / 2 - 3.5} ${LANES[m.lane].row * ROW_HEIGHT + 1}h7l-3.5 5z`);
  return [...bars, { color: 'var(--bad)', path: pennants.join('') }];
}

/** The mark that a pointer means: the nearest in its row, a failure before its neighbours. */
export function markAt(marks: Mark[], x: number, y: number): Mark | undefined {
  const distance = (mark: Mark): number => Math.max(0, mark.x - x, x - mark.x - mark.width);
  const rank = (mark: Mark): number => distance(mark) - (mark.failed && 'span' in mark ? REACH_PX / 2 : 0);
  return marks
    .filter((mark) => LANES[mark.lane].row === Math.floor(y / ROW_HEIGHT) && distance(mark) <= REACH_PX)
    .sort((a, b) => rank(a) - rank(b) || a.width - b.width)[0];
}
