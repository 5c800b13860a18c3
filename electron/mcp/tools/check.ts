import { z } from 'zod';
import { checkResult } from '../../../shared/contract/check.ts';
import { defineTool, memberInput } from '../define-tool.ts';

const ref = z.string().min(1).max(500);

export const checkTool = defineTool({
  name: 'check',
  title: 'Check my working tree',
  description:
    'What the working tree, with its untracked files, introduces and fixes since its merge base: functions grown too complex, duplicated blocks, import cycles, dead functions, removed tests, downgraded or skewed dependencies. Call it before you commit or push. It is about the git repository that this server was started in, needs no workspace, and writes nothing there. If `passed` is false, mend each introduced finding that `gates` and is not `accepted`. `unread` and `notes` say what it could not look at.',
  input: z.object({
    base: ref
      .optional()
      .describe(
        'A git ref. By default the upstream, or the default branch. HEAD checks only what is not committed.',
      ),
    head: ref.optional().describe('Checks this commit instead of the working tree.'),
    member: memberInput
      .optional()
      .describe('The member that this repository is, if its folder and its remotes do not tell.'),
  }),
  output: checkResult.extend({
    current: z.literal(true).describe('It reads the repository anew for each call.'),
  }),
  run: async ({ member, ...refs }, { check }) => ({
    current: true as const,
    ...(await check({ ...refs, repo: member })),
  }),
});
