import { CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeSummary } from '../../shared/describe-changes.ts';
import { Button, CountBadge, Link } from '../ui/index.ts';
import styles from './changes.module.css';
import { markSeen, UNSEEN, useSummary } from './use-changes.ts';

/** What was pushed since this operator last looked, if anything was. */
export function Unseen(): ReactNode {
  const unseen = useSummary(UNSEEN).data;
  if (unseen === undefined || unseen.changes + unseen.withdrawn === 0) return null;
  return (
    <div className={styles.news} role="group" aria-label="New since you last looked">
      <span className={styles.unseen} />
      <Link to={UNSEEN} className="truncate">
        <strong>New since you last looked:</strong> {describeSummary(unseen, unseen.isWhole)}
      </Link>
      <span className="spacer" />
      <Button small icon={CheckCheck} onClick={() => void markSeen(unseen)}>
        Mark as seen
      </Button>
    </div>
  );
}

/** How many findings were introduced since this operator last looked. */
export function ChangesBadge(): ReactNode {
  return <CountBadge count={useSummary(UNSEEN).data?.introduced ?? 0} tone="warn" />;
}
