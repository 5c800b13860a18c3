import { create } from 'zustand';
import type { RepopulateAnswer } from '../../shared/contract/jobs.ts';
import { act } from '../store/index.ts';
import { useSessionStore } from '../store/session.ts';

/** The answer to this operator's last press. */
export const useRepopulateAnswer = create<RepopulateAnswer | null>(() => null);

export function dismissAnswer(): void {
  useRepopulateAnswer.setState(null, true);
}

// Its job id may mean something else to the next engine.
useSessionStore.subscribe(({ live }) => live || dismissAnswer());

export async function repopulate(repo?: string): Promise<void> {
  const answer = await act('repopulate.start', { repo });
  if (answer !== undefined) useRepopulateAnswer.setState(answer, true);
}
