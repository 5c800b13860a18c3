import { MAX_REASON_LENGTH } from '../../shared/contract/pause.ts';
import { namePause } from '../../shared/describe-resume.ts';
import { toIso } from '../../shared/time.ts';
import { durationMs, requireLength } from './arguments.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

const endOf = (until?: string | null): string => until ?? '`nornir-console resume`';

export const pauseVerb: Verb = (program) =>
  engineVerb(program, 'pause', 'hold the chain; fetch and republish go on')
    .argument('[reason...]', 'shown to whoever finds the chain held')
    .option('--reason <text>', 'the same, as an option')
    .option('--for <time>', 'resume by itself after this long, such as 30m', durationMs)
    .action((words: string[], options: CommonOptions & { reason?: string; for?: number }) =>
      withEngine(options, 'record', async (engine, { clockOffsetMs }) => {
        const reason = options.reason ?? words.join(' ');
        requireLength(options.reason === undefined ? 'The reason' : '--reason', reason, MAX_REASON_LENGTH);
        const until = options.for === undefined ? undefined : toIso(Date.now() + clockOffsetMs + options.for);
        const { replaced, others } = await engine.request('jera.pause', { reason, until });
        report(options, { paused: true, reason, until: until ?? null, replaced, others }, () =>
          [
            `Paused until ${endOf(until)}.`,
            ...(replaced ? [`This replaces your pause until ${endOf(replaced.until)}.`] : []),
            ...others.map(
              (other) => `The chain also waits for ${namePause(other)}, until ${endOf(other.until)}.`,
            ),
          ].join('\n'),
        );
      }),
    );
