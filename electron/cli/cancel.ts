import { wholeNumber } from './arguments.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const cancelVerb: Verb = (program) =>
  engineVerb(program, 'cancel', 'cancel a feed, a lens or a Repopulate')
    .argument('<id>', "the job's id", wholeNumber)
    .action(async (jobId: number, options: CommonOptions) => {
      await withEngine(options, 'record', (engine) => engine.request('jera.cancel', { jobId }));
      report(options, { cancelled: true, jobId }, () => `Cancelled job #${jobId}.`);
    });
