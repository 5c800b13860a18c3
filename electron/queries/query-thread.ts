import { openControlForReading } from '../control/control.ts';
import { serveTasks, threadDataDir } from '../threads/thread-tasks.ts';
import { openWarehouseForReading } from '../warehouse/warehouse.ts';
import { type QueryMethod, runQuery } from './queries.ts';
import type { QueryContext } from './query-context.ts';

export interface QueryTask extends Pick<QueryContext, 'workspace' | 'nowMs' | 'changeProblems'> {
  method: QueryMethod;
  params: unknown;
}

let stores: Pick<QueryContext, 'warehouse' | 'control' | 'dataDir'> | undefined;

const tasks = {
  query({ method, params, ...context }: QueryTask): unknown {
    const dataDir = threadDataDir();
    stores ??= {
      dataDir,
      warehouse: openWarehouseForReading(dataDir),
      control: openControlForReading(dataDir),
    };
    return runQuery(method, params, { ...stores, ...context });
  },
};

export type QueryTasks = typeof tasks;
serveTasks(tasks);
