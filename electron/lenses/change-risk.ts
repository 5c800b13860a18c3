import { z } from 'zod';
import { longDuration } from '../../shared/duration.ts';
import { toIso } from '../../shared/time.ts';
import { defineLens } from '../facts/define-fold.ts';
import { NO_COMMITS } from '../feeds/file-history.ts';
import { measureCommits } from './change-risk/measures.ts';
import { assess } from './change-risk/model.ts';
import weights from './change-risk/weights.json' with { type: 'json' };

export const changeRisk = defineLens({
  name: 'change_risk',
  version: 3,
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
  hidden: { ord: 'integer' },
  whenRead: { recent: `committed_at >= summary ->> 'recentFrom'` },
  key: ({ ord }) => ord,
  order: ['recent DESC, score DESC', '_key DESC'],
  per: 'commit',
  problem: {
    means: 'recent commits with a score of 50 or more',
    threshold: { column: 'score', from: 50, severeFrom: 50 },
    among: 'recent',
  },
  fold({ history }, { window, fixtures }, earlier) {
    const rows = measureCommits(history, earlier.commits, fixtures).map((measures) => {
      const { commit, ord, files, added, deleted } = measures;
      return {
        commit: commit.id,
        committed_at: toIso(commit.committedAtMs),
        author: commit.authors[0].name,
        subject: commit.subject,
        ...assess(weights, measures),
        files,
        added,
        deleted,
        ord,
      };
    });
    const recentFrom = toIso(Math.max(0, (history.head?.committedAtMs ?? 0) - window));
    return { rows, summary: { recentFrom }, whyEmpty: NO_COMMITS };
  },
});
