import type { Clock } from '../../shared/clock.ts';
import { queryRequests } from '../../shared/contract.ts';
import type { Handlers, Caller } from '../../shared/contract/define.ts';
import type { Job } from '../../shared/contract/jobs.ts';
import type { ChangeKeeper } from '../changes/change-keeper.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import type { QueryMethod } from '../queries/queries.ts';
import { queryWorkspace } from '../queries/query-context.ts';
import type { ChainParts } from './assemble-chain.ts';
import type { WarehouseThreads } from './warehouse-threads.ts';

type QueryHandlers = Handlers<typeof queryRequests, Caller>;

interface Parts extends Pick<ChainParts, 'standing' | 'worker'> {
  clock: Clock;
  writer: ControlWriter;
  threads: WarehouseThreads;
  changes: ChangeKeeper;
}

/** Sends every query to the query thread. */
export function queryHandlers({ standing, writer, clock, worker, threads, changes }: Parts): QueryHandlers {
  const query = (method: QueryMethod, params: unknown): Promise<unknown> => {
    writer.flush();
    return threads.query({
      method,
      params,
      workspace: queryWorkspace(standing.workspace),
      changeProblems: changes.problems(),
      nowMs: clock.now(),
    });
  };
  const methods = Object.keys(queryRequests) as QueryMethod[];
  return {
    ...(Object.fromEntries(
      methods.map((method) => [method, (params: unknown) => query(method, params)]),
    ) as unknown as QueryHandlers),
    async 'jobs.list'(filter) {
      if (filter.status !== 'queued') return (await query('jobs.list', filter)) as Job[];
      // Only the queue knows the run order.
      const jobs = (await query('jobs.list', { ...filter, limit: worker.queued })) as Job[];
      const byId = new Map(jobs.map((job) => [job.id, job]));
      return worker
        .inRunOrder()
        .flatMap(({ id }) => byId.get(id) ?? [])
        .slice(0, filter.limit);
    },
  };
}
