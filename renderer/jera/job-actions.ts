import type { Cell } from '../../shared/contract/ledger.ts';
import { describeResume } from '../../shared/describe-resume.ts';
import { act } from '../store/index.ts';
import { toast } from '../ui/index.ts';

async function resume(): Promise<void> {
  const answer = await act('jera.resume', {});
  // The window's own ledger may not have heard of the change yet.
  const ledger = answer && (await act('ledger.get', {}));
  if (answer === undefined || ledger === undefined) return;
  const { hold } = ledger.chain;
  const runsAgain = answer.ended?.length !== 0 && (hold === null || hold.state === 'yielding');
  toast(describeResume(answer, hold, Date.parse(ledger.takenAt)), { tone: runsAgain ? 'good' : 'warn' });
}

export function resumeChain(): void {
  void resume();
}

export function cancelJob(jobId: number): void {
  void act('jera.cancel', { jobId }, `Cancelled job #${jobId}`);
}

/** It failed, or was left behind with no job, as after a cancel. */
export function canRetry({ state, activity }: Cell): boolean {
  return state === 'failed' ? activity !== 'running' : state !== 'current' && activity === 'idle';
}

export function retryCell(key: string): void {
  void act('jera.retry', { key }).then((answer) => {
    if (answer === undefined) return;
    const link = { label: 'Show', to: { pane: 'jera', id: answer.jobId } } as const;
    toast(`Retrying as job #${answer.jobId}`, { link });
  });
}
