import { z } from 'zod';
import { impact } from '../../../shared/contract/impact.ts';
import { listNotCurrentForImpact } from '../../../shared/not-current.ts';
import { currency, currencyOf } from '../currency.ts';
import { defineTool, limitInput, memberInput, pathInput } from '../define-tool.ts';

export const impactTool = defineTool({
  name: 'impact',
  title: 'Who depends on this',
  description:
    'Lists the members that depend on a member, in build order. With a name, also the callers of that function or the importers of that path in every member, and the tests that reach it. Ask before changing a signature or behaviour. It goes by syntax, in Rust, TypeScript, JavaScript, Python and Go: `certain: false` is a guess, and `otherVersion` is what a caller requires instead of the mirrored version. `gaps` says what was not read.',
  input: z.object({
    member: memberInput,
    name: pathInput
      .optional()
      .describe('A function, Type::method, Type.method, FILE:LINE, a file or a folder.'),
    limit: limitInput(50),
  }),
  output: currency.extend(impact.shape),
  run: ({ member, name, limit }, { withEngine }) =>
    withEngine(async (engine) => {
      const ledger = await engine.request('ledger.get', {});
      const answer = await engine.request('impact.of', { repo: member, name, limit });
      return { ...currencyOf(ledger, listNotCurrentForImpact(ledger)), ...answer };
    }),
});
