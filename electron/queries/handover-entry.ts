import type { EntryKind, HandoverEntry } from '../../shared/contract/handover.ts';
import { toIso } from '../../shared/time.ts';

export interface Period {
  fromMs: number;
  toMs: number;
}

type About = Partial<Pick<HandoverEntry, 'repo' | 'by' | 'detail'>>;

export function entryAt(
  atMs: number,
  kind: EntryKind,
  text: string,
  { repo, by, detail }: About = {},
): HandoverEntry {
  return { at: toIso(atMs), kind, repo: repo ?? null, by: by ?? null, text, detail: detail || null };
}
