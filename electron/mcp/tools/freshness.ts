import { z } from 'zod';
import { chain, ledger, member } from '../../../shared/contract/ledger.ts';
import { listNotCurrent } from '../../../shared/not-current.ts';
import { currency, currencyOf } from '../currency.ts';
import { defineTool } from '../define-tool.ts';

export const freshnessTool = defineTool({
  name: 'freshness',
  title: 'Members and freshness',
  description:
    "Lists the workspace's members with the commit at which each was analysed, and says which are not current and why.",
  input: z.object({}),
  output: currency.extend({
    ...ledger.pick({ workspace: true, lenses: true, notices: true }).shape,
    chain: chain.shape.state.describe(
      'What the engine is doing. While it is paused, nothing becomes current.',
    ),
    members: z.array(member.pick({ name: true, source: true, branch: true, publishedHead: true })),
  }),
  run: (_, { withEngine }) =>
    withEngine(async (engine) => {
      const now = await engine.request('ledger.get', {});
      return {
        ...currencyOf(now, listNotCurrent(now.cells, now)),
        workspace: now.workspace,
        lenses: now.lenses,
        notices: now.notices,
        chain: now.chain.state,
        members: now.members.map(({ name, source, branch, publishedHead }) => ({
          name,
          source,
          branch,
          publishedHead,
        })),
      };
    }),
});
