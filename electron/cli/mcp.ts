import { warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const mcpVerb: Verb = (program) =>
  engineVerb(
    program,
    'mcp',
    "serve a coding agent's questions on standard input and output, read-only",
  ).action(async (options: CommonOptions) => {
    const { serveMcp } = await import('../mcp/server.ts');
    serveMcp({ withEngine: (use) => withEngine(options, 'read', use) }, ({ message }) =>
      warn(`nornir-console: ${message}`),
    );
  });
