import type { queryRequests } from '../../shared/contract.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { isDamage } from '../sqlite/database.ts';
import { buildQueries } from './binaries.ts';
import { changeQueries } from './changes.ts';
import { coderoomQueries } from './coderoom.ts';
import { coverageQueries } from './coverage.ts';
import { findingQueries } from './findings.ts';
import { handoverQueries } from './handover.ts';
import { impactQueries } from './impact.ts';
import { jobQueries } from './jobs.ts';
import { lensQueries } from './lenses.ts';
import { pastQueries } from './past.ts';
import type { QueryContext } from './query-context.ts';

export type QueryMethod = keyof typeof queryRequests;

const queries: Handlers<typeof queryRequests, QueryContext> = {
  ...jobQueries,
  ...coverageQueries,
  ...lensQueries,
  ...coderoomQueries,
  ...impactQueries,
  ...buildQueries,
  ...pastQueries,
  ...handoverQueries,
  ...changeQueries,
  ...findingQueries,
};

/** `params` have been parsed by the method's schema. */
export async function runQuery(
  method: QueryMethod,
  params: unknown,
  context: QueryContext,
): Promise<unknown> {
  try {
    return await queries[method](params as never, context);
  } catch (error) {
    if (!isDamage(error)) throw error;
    throw new ConsoleError(
      'failed',
      `A database in ${context.dataDir} is damaged. Repopulate finds and replaces a damaged warehouse.db; control.db needs its backup.`,
    );
  }
}
