import type { Cell } from '../../shared/contract/ledger.ts';
import { act } from '../store/index.ts';
import { toast } from '../ui/index.ts';

export function resumeChain(): void {
  void act('jera.resume', {}, 'The pause is lifted');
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
