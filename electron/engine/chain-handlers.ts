import type { Clock } from '../../shared/clock.ts';
import type { Handlers, Caller } from '../../shared/contract/define.ts';
import type { Job, chainRequests } from '../../shared/contract/jobs.ts';
import type { Ledger, ledgerRequests } from '../../shared/contract/ledger.ts';
import { describeHold } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { withAwaitedFeeds } from '../chain/freshness.ts';
import { watchSettling } from '../chain/settle.ts';
import { cellDetailOf, queueViewOf } from '../chain/views.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import { acquireExclusive, releaseExclusive } from '../jera/exclusive.ts';
import { listJobs } from '../queries/jobs.ts';
import { requireMember } from '../workspace/workspace.ts';
import type { ChainParts } from './assemble-chain.ts';

interface Parts extends ChainParts {
  clock: Clock;
  writer: ControlWriter;
  ledger(): Ledger;
  timesSetAside(): Promise<number>;
  refresh(): Promise<void>;
  /** Resolves when the members' `binaries` have been looked at. */
  looked(): Promise<void>;
}

export function chainHandlers(parts: Parts): Handlers<typeof chainRequests & typeof ledgerRequests, Caller> {
  const {
    standing,
    worker,
    gates,
    clock,
    writer,
    repopulator,
    keeper,
    chain,
    ledger,
    timesSetAside,
    refresh,
  } = parts;

  const requireJob = (id: number): Job => {
    writer.flush();
    const [job] = listJobs({ id, limit: 1 }, { control: writer.db });
    if (job === undefined) throw new ConsoleError('usage', `There is no job #${id}.`);
    return job;
  };

  /** Refuses to go on waiting under a pause or the exclusive gate, which may last for hours. */
  const unlessHeld = async (done: Promise<void>, signal: AbortSignal): Promise<void> => {
    const refusal = Promise.withResolvers<never>();
    const review = (): void => {
      if (signal.aborted) refusal.reject(signal.reason);
      if (gates.firmHold !== null)
        refusal.reject(new ConsoleError('refused', `${describeHold(gates.firmHold, clock.now())}.`));
    };
    worker.on('changed', review);
    signal.addEventListener('abort', review);
    review();
    try {
      await Promise.race([refusal.promise, done]);
    } finally {
      worker.off('changed', review);
      signal.removeEventListener('abort', review);
    }
  };

  return {
    'ledger.get': ledger,
    'ledger.cell'({ repo, name }) {
      requireMember(standing.workspace, repo);
      const siblings = ledger().cells.filter((cell) => cell.repo === repo);
      const cell = siblings.find((candidate) => candidate.name === name);
      const ref = standing.cellsOf(repo).find(({ fold }) => fold.name === name);
      if (cell === undefined || ref === undefined)
        throw new ConsoleError('usage', `There is no feed or lens named "${name}".`);
      return cellDetailOf(parts, ref, cell, siblings);
    },
    'jera.queue': () => queueViewOf(parts),
    'jera.retry'({ key }, { operator }) {
      const cell = standing.cells().find((candidate) => candidate.key === key);
      if (cell === undefined) {
        const example = standing.cells().at(-1)?.key ?? 'lens:WORKSPACE:MEMBER:LENS';
        throw new ConsoleError('usage', `No cell has the key "${key}". A key looks like ${example}.`);
      }
      if (standing.publicationOf(cell.repo) === undefined) {
        throw new ConsoleError(
          'refused',
          `${cell.repo} has not been published, so there is nothing to fold. Fetch it first.`,
        );
      }
      worker.retry(withAwaitedFeeds(standing, cell), { cause: 'operator', operator });
      const job = worker.jobOf(key);
      if (job === undefined) throw new Error(`${key} was not queued.`);
      return { jobId: job.id };
    },
    'jera.cancel'({ jobId }, { operator }) {
      const reason = `Cancelled by ${operator}.`;
      const live = worker.liveJobs().find(({ id }) => id === jobId);
      if (live !== undefined) worker.cancel(live, reason);
      else if (!repopulator.cancel(jobId, reason)) {
        const { kind, status, endedAt } = requireJob(jobId);
        const why =
          endedAt === null
            ? 'only a feed, a lens or a Repopulate can be cancelled'
            : `it has ended as ${status}`;
        throw new ConsoleError('refused', `Job #${jobId} (${kind}) cannot be cancelled: ${why}.`);
      }
      return {};
    },
    'exclusive.acquire': async ({ command }, caller) => ({
      jobId: await acquireExclusive(parts, {
        key: `exclusive:${standing.workspace.name}`,
        command,
        ...caller,
      }),
    }),
    'exclusive.release'({ jobId }) {
      releaseExclusive(parts, jobId);
      return {};
    },
    'repopulate.start'({ repo }, { operator }) {
      if (repo !== undefined) requireMember(standing.workspace, repo);
      return repopulator.start(repo ?? null, operator);
    },
    async 'repopulate.wait'({ jobId }, { signal }) {
      const ended = repopulator.whenEnded(jobId);
      if (ended !== null) await unlessHeld(ended, signal);
      return requireJob(jobId);
    },
    async 'chain.sync'(_, { operator, signal }) {
      const origin = { cause: 'operator', operator } as const;
      // Once more if the warehouse was set aside or the workspace file edited meanwhile, as that undoes what settled.
      for (let isSettled = false; !isSettled;) {
        const setAsides = await timesSetAside();
        const { workspace } = standing;
        const repos = standing.repos();
        await Promise.all(repos.map((repo) => keeper.fetch(repo, origin)));
        chain.submitStranded(origin);
        const settling = watchSettling(parts, repos);
        await unlessHeld(settling.done, signal).finally(() => settling.stop());
        await parts.looked();
        await refresh();
        isSettled = setAsides === (await timesSetAside()) && workspace === standing.workspace;
      }
      return ledger();
    },
  };
}
