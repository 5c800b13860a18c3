import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const retryVerb: Verb = (program) =>
  engineVerb(program, 'retry', 'fold a cell again now, without its wait')
    .argument('<key>', 'such as lens:nordisk:engine:hotspots')
    .action((key: string, options: CommonOptions) =>
      withEngine(options, 'record', async (engine, line) => {
        const answer = await engine.request('jera.retry', { key });
        report(options, answer, () =>
          line.engine === 'own'
            ? 'It will be folded at the next sync, or when an engine starts.'
            : `Queued as job #${answer.jobId}.`,
        );
      }),
    );
