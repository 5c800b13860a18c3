import type { ToolContext } from '../mcp/define-tool.ts';
import { warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

function contextOf(options: CommonOptions): ToolContext {
  // With --host the two paths are on that host, and a check runs here.
  const { workspace, data } = options.host === undefined ? options : ({} as CommonOptions);
  return {
    withEngine: (use) => withEngine(options, 'read', use),
    async check(asked) {
      const { check } = await import('../check/check.ts');
      return check(process.cwd(), { ...asked, workspace, data });
    },
  };
}

export const mcpVerb: Verb = (program) =>
  engineVerb(
    program,
    'mcp',
    "serve a coding agent's questions on standard input and output, read-only",
  ).action(async (options: CommonOptions) => {
    const { serveMcp } = await import('../mcp/server.ts');
    serveMcp(contextOf(options), ({ message }) => warn(`nornir-console: ${message}`));
  });
