import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const resumeVerb: Verb = (program) =>
  engineVerb(program, 'resume', 'end a pause').action(async (options: CommonOptions) => {
    await withEngine(options, 'record', (engine) => engine.request('jera.resume', {}));
    report(options, { paused: false }, () => 'The chain is not paused.');
  });
