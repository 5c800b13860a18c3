import type { ScheduledJob } from '../../shared/contract/alerts.ts';
import { wholeNumber } from './arguments.ts';
import { table } from './table.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

const CHANGES = [
  {
    name: 'cancel',
    description: 'cancel a scheduled job; a recurring one skips that run',
    done: 'is cancelled',
  },
  { name: 'retry', description: 'run a dead scheduled job again', done: 'is due again' },
] as const;

function rowOf({ id, state, dueAt, description, by, attempts }: ScheduledJob): (string | number)[] {
  return [
    id,
    state === 'claimed' ? 'running' : state,
    dueAt,
    description,
    by ?? '',
    attempts.at(-1)?.outcome ?? '',
  ];
}

export const scheduleVerb: Verb = (program) => {
  const schedule = engineVerb(program, 'schedule', 'list scheduled work, soonest first, or cancel it').action(
    async (options: CommonOptions) => {
      const jobs = await withEngine(options, 'record', (engine) => engine.request('schedule.list', {}));
      report(options, jobs, () => table(['id', 'state', 'due', 'what', 'by', 'outcome'], jobs.map(rowOf)));
    },
  );
  for (const { name, description, done } of CHANGES) {
    engineVerb(schedule, name, description)
      .argument('<id>', 'as `schedule` lists it', wholeNumber)
      .action(async (id: number) => {
        const options = schedule.opts<CommonOptions>();
        await withEngine(options, 'record', (engine) => engine.request(`schedule.${name}`, { id }));
        report(options, { id }, () => `Scheduled job #${id} ${done}.`);
      });
  }
};
