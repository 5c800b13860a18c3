import { z } from 'zod';
import { longDuration } from '../../shared/duration.ts';
import { toIso } from '../../shared/time.ts';
import { defineLens } from '../facts/define-fold.ts';
import { NO_COMMITS, ageMs } from '../feeds/file-history.ts';
import { measureCommits } from './change-risk/measures.ts';
import { assess } from './change-risk/model.ts';
import weights from './change-risk/weights.json' with { type: 'json' };

export const changeRisk = defineLens({
  name: 'change_risk',
  version: 2,
  question: 'Which commits deserve a second look?',
  howToRead:
    "The score estimates the chance, in percent, that a later fix changes a commit's lines; recent commits come first, the riskiest at the top.",
  estimate: true,
  inputs: ['commits', 'file_changes', 'files'],
  params: z.object({ window: longDuration.prefault('90d') }),
  columns: {
    commit: 'commit',
    committed_at: 'time',
    author: 'text',
    subject: 'text',
    score: 'integer',
    reasons: 'list',
    files: 'integer',
    added: 'integer',
    deleted: 'integer',
    recent: 'boolean',
  },
  fold(input, { window }) {
    const rows = measureCommits(input)
      .map((measures) => {
        const { commit, files, added, deleted } = measures;
        const { score, reasons } = assess(weights, measures);
        return {
          commit: commit.id,
          committed_at: toIso(commit.committedAtMs),
          author: commit.authorName,
          subject: commit.subject,
          score,
          reasons,
          files,
          added,
          deleted,
          recent: ageMs(input, commit.committedAtMs) <= window,
        };
      })
      .reverse()
      .sort((a, b) => Number(b.recent) - Number(a.recent) || b.score - a.score);
    return { rows, whyEmpty: NO_COMMITS };
  },
});
