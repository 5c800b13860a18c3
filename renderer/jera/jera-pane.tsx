import { Pause, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { openDialog } from '../store/dialog.ts';
import { navigate, useLedger, usePlace, useRequest } from '../store/index.ts';
import { Timeline } from '../timeline/timeline.tsx';
import { Await, Button, Pane, PaneHeader, Segmented } from '../ui/index.ts';
import { HoldCallout } from './hold-callout.tsx';
import styles from './jera.module.css';
import { resumeChain } from './job-actions.ts';
import { JobPanel } from './job-panel.tsx';
import { PastJobs } from './past-jobs.tsx';
import { QueueStats, QueueTable } from './queue.tsx';

const VIEWS = ['Jobs', 'Timeline'] as const;

export function JeraPane(): ReactNode {
  const place = usePlace();
  const state = useLedger((ledger) => ledger.chain.state);
  const [view, setView] = useState<(typeof VIEWS)[number]>('Jobs');
  const queue = useRequest('jera.queue', {}, { reloadOn: ['jobs.changed'], version: state });

  return (
    <Pane
      panel={
        place.id !== undefined && (
          <JobPanel id={place.id} onClose={() => navigate({ ...place, id: undefined })} />
        )
      }
    >
      <PaneHeader
        title="Jera"
        summary="The job queue: after a push, each member is fetched, republished and folded"
      >
        <Segmented label="View" value={view} options={VIEWS} onChange={setView} />
        {state === 'paused' ? (
          <Button icon={Play} onClick={resumeChain}>
            Resume
          </Button>
        ) : (
          <Button icon={Pause} onClick={() => openDialog('pause')}>
            Pause
          </Button>
        )}
      </PaneHeader>
      {/* The gate is the one hold that nothing in the window ends, so it is explained. */}
      {state === 'exclusive' && (
        <div className={styles.held}>
          <HoldCallout />
        </div>
      )}
      <div className={view === 'Jobs' ? styles.queue : undefined}>
        <Await on={queue}>
          {(data) => (
            <>
              <QueueStats queue={data} />
              {view === 'Jobs' && <QueueTable queue={data} />}
            </>
          )}
        </Await>
      </div>
      {view === 'Jobs' ? <PastJobs /> : <Timeline />}
    </Pane>
  );
}
