import { ZoomIn, ZoomOut } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { DAY_MS, formatDuration, HOUR_MS, MINUTE_MS, toIso } from '../../shared/time.ts';
import { engineNow, request, useLedger, useLoad, useNow } from '../store/index.ts';
import { Button, Callout, Explained, formatTime, IconButton, Segmented } from '../ui/index.ts';
import { ROWS } from './marks.ts';
import { rangeOf, type TimeView } from './time-view.ts';
import styles from './timeline.module.css';
import { Tracks, zoomStep } from './tracks.tsx';

const PRESETS = [MINUTE_MS, 10 * MINUTE_MS, HOUR_MS, DAY_MS, 7 * DAY_MS].map((ms) => ({
  value: String(ms),
  label: formatDuration(ms),
}));

export function Timeline(): ReactNode {
  const [view, setView] = useState<TimeView>({ lengthMs: 10 * MINUTE_MS, endMs: null });
  const nowMs = useNow();
  const heldSince = useLedger(({ chain }) => chain.hold?.since);
  // The view is a version and not a key, so that a drag's many views share one request at a time.
  const { data, error } = useLoad(
    'history.timeline',
    () => {
      const { fromMs, toMs } = rangeOf(view, engineNow());
      return request('history.timeline', { from: toIso(Math.floor(fromMs)), to: toIso(Math.ceil(toMs)) });
    },
    { reloadOn: ['jobs.changed'], version: `${view.lengthMs} ${view.endMs} ${heldSince}`, gapMs: 400 },
  );
  const { fromMs, toMs } = rangeOf(view, nowMs);

  return (
    <section className={styles.timeline} aria-label="Timeline">
      <div className="inline">
        <span className="spacer truncate muted numeric">
          {view.endMs === null
            ? `Last ${formatDuration(view.lengthMs)}`
            : `${formatTime(fromMs)} to ${formatTime(toMs)}`}
        </span>
        {view.endMs !== null && (
          <Button small onClick={() => setView({ ...view, endMs: null })}>
            Now
          </Button>
        )}
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => setView(zoomStep(2)(view, nowMs))} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => setView(zoomStep(0.5)(view, nowMs))} />
        <Segmented
          label="Length of time"
          value={view.endMs === null ? String(view.lengthMs) : ''}
          options={PRESETS}
          onChange={(ms) => setView({ lengthMs: Number(ms), endMs: null })}
        />
      </div>
      {error !== null && <Callout tone="warn">The timeline may be out of date. {error}</Callout>}
      <div className={styles.body}>
        <ul>
          {ROWS.map((name) => (
            <li key={name}>
              <Explained>{name}</Explained>
            </li>
          ))}
        </ul>
        <Tracks timeline={data} view={view} nowMs={nowMs} onView={setView} />
      </div>
      <p className={styles.help}>
        Drag to pan, scroll to zoom, click a job to open it.{' '}
        <span className="toned" data-tone="bad">
          ▼
        </span>{' '}
        marks a failure, a low bar a skipped job. A crowded row shows counts.
      </p>
    </section>
  );
}
