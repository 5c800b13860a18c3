import { describeResume } from '../../shared/describe-resume.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

export const resumeVerb: Verb = (program) =>
  engineVerb(program, 'resume', "end your pause or, if you have none, the others'").action(
    (options: CommonOptions) =>
      withEngine(options, 'record', async (engine) => {
        const answer = await engine.request('jera.resume', {});
        const { chain, takenAt } = await engine.request('ledger.get', {});
        const heldBy = chain.hold?.state === 'yielding' ? null : chain.hold;
        report(options, { paused: heldBy?.state === 'paused', ended: answer.ended, heldBy }, () =>
          describeResume(answer, heldBy, Date.parse(takenAt)),
        );
      }),
  );
