import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Progress } from '../../shared/contract/findings.ts';
import { listDoubts } from '../../shared/describe-changes.ts';
import { useLedger } from '../store/index.ts';
import styles from './changes.module.css';

/** Says why what is on show may not be all. It stands under a list, so that its coming and going moves no row. */
export function Doubts({ progress }: { progress: Progress[] | undefined }): ReactNode {
  const doubts = listDoubts(progress ?? []);
  const isHeld = useLedger(({ chain: { hold } }) => hold !== null && hold.state !== 'yielding');
  if (doubts.length === 0) return null;
  const hasStopped = progress?.some(({ problem }) => problem !== null);
  const text = [...doubts, ...(isHeld ? ['The chain is held, and this work with it.'] : [])].join(' ');
  return (
    <p className={styles.footer} data-tone={hasStopped ? 'bad' : isHeld ? 'warn' : 'neutral'}>
      <Hourglass aria-hidden />
      <span title={text}>{text}</span>
    </p>
  );
}
