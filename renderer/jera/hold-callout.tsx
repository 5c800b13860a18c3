import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Hold } from '../../shared/contract/ledger.ts';
import { describeHold } from '../../shared/describe.ts';
import { useLedger, useLive, useNow } from '../store/index.ts';
import { Button, Callout, Explained, Link } from '../ui/index.ts';
import styles from './jera.module.css';
import { resumeChain } from './job-actions.ts';

const WHAT_ENDS_IT: Record<Hold['state'], string> = {
  yielding: 'Folding goes on when the republish ends or the defer budget is spent.',
  exclusive: 'The gate has no expiry: it opens when that command ends or dies. Fetching goes on.',
  paused: 'Nothing is folded until the pause ends. Fetching goes on.',
};

/** What holds the chain, if anything does, and what will end it. */
export function HoldCallout(): ReactNode {
  const hold = useLedger((ledger) => ledger.chain.hold);
  const live = useLive();
  const now = useNow();
  if (hold === null || !live) return null;
  return (
    <Callout tone="warn" title={describeHold(hold, now)}>
      <div className={styles.hold}>
        <span>
          <Explained>{WHAT_ENDS_IT[hold.state]}</Explained>
        </span>
        {hold.state === 'paused' ? (
          <Button small icon={Play} onClick={resumeChain}>
            Resume
          </Button>
        ) : (
          hold.jobId !== null && <Link to={{ pane: 'jera', id: hold.jobId }}>Job #{hold.jobId}</Link>
        )}
      </div>
    </Callout>
  );
}
