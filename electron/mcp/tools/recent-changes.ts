import { z } from 'zod';
import { authorKind, change } from '../../../shared/contract/changes.ts';
import { time } from '../../../shared/contract/define.ts';
import { ruleName } from '../../../shared/contract/findings.ts';
import { toIso } from '../../../shared/time.ts';
import { currency, currencyOf, listBehind } from '../currency.ts';
import { defineTool, limitInput, memberInput } from '../define-tool.ts';

const listed = change.omit({ kind: true, filledIn: true, sequence: true, totals: true });

export const recentChangesTool = defineTool({
  name: 'recent_changes',
  title: 'Recent changes',
  description:
    'The latest commits of the tracked branches, newest first, each with the findings that it introduced and fixed, such as a function grown too complex, a new duplicate or import cycle, or removed tests. Only of a change whose `state` is `done` are the findings known.',
  input: z.object({
    member: memberInput.optional(),
    since: z.iso.datetime({ offset: true }).optional().describe('ISO 8601, with a zone.'),
    rule: ruleName.optional().describe('Only those that introduced or fixed a finding of this rule.'),
    author: authorKind.optional(),
    withFindings: z.boolean().optional().describe('Only those that introduced or fixed anything.'),
    limit: limitInput(20),
  }),
  output: currency.extend({
    total: z.number(),
    changes: z.array(listed),
    listedSince: time.nullable().describe('Some member has changes older than this that are not listed.'),
  }),
  run: ({ member: repo, author: kind, since, ...filter }, { withEngine }) =>
    withEngine(async (engine) => {
      const ledger = await engine.request('ledger.get', {});
      const { changes, total, progress } = await engine.request('changes.list', {
        ...filter,
        repo,
        kind,
        since: since && toIso(Date.parse(since)),
      });
      return {
        ...currencyOf(ledger, listBehind(progress), repo),
        total,
        changes: changes.map((each) => listed.parse(each)),
        listedSince:
          progress
            .flatMap(({ listedSince }) => listedSince ?? [])
            .sort()
            .at(-1) ?? null,
      };
    }),
});
