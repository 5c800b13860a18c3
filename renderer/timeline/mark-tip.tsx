import type { ReactNode } from 'react';
import { HOLD_LANES } from '../../shared/contract/past.ts';
import { plural } from '../../shared/describe.ts';
import { formatDuration } from '../../shared/time.ts';
import { formatTime, StateBadge } from '../ui/index.ts';
import { LANES, type Mark } from './marks.ts';

export function MarkTip({
  mark,
  bucketMs,
  nowMs,
}: {
  mark: Mark;
  bucketMs: number;
  nowMs: number;
}): ReactNode {
  const { one, many } = LANES[mark.lane];
  if ('bucket' in mark) {
    const { at, count, failed, busyMs } = mark.bucket;
    return (
      <>
        <div className="inline">
          <strong>{plural(count, one.toLowerCase(), many)}</strong>
          {failed > 0 && <StateBadge state="failed">{failed} failed</StateBadge>}
        </div>
        <span className="muted">
          In {formatDuration(bucketMs)} from {formatTime(at)}, busy for {formatDuration(busyMs)}
        </span>
        <span className="muted">Click to zoom in</span>
      </>
    );
  }
  const { jobId, label, status, startedAt, endedAt, reason } = mark.span;
  const lengthMs = (endedAt === null ? nowMs : Date.parse(endedAt)) - Date.parse(startedAt);
  return (
    <>
      <div className="inline">
        <strong className="spacer">
          {one} {jobId !== null && `#${jobId}`}
        </strong>
        {(endedAt === null || !HOLD_LANES.includes(mark.lane)) && <StateBadge state={status} />}
      </div>
      {label !== '' && <span className="truncate">{label}</span>}
      <span className="muted">
        {formatTime(startedAt)}, for {formatDuration(lengthMs)}
      </span>
      {reason !== null && <p>{reason}</p>}
    </>
  );
}
