import type { Clock } from '../../shared/clock.ts';
import { MAX_CHANGES_LISTED, type changeRequests } from '../../shared/contract/changes.ts';
import type { Caller, Handlers } from '../../shared/contract/define.ts';
import type { Finding, findingRequests } from '../../shared/contract/findings.ts';
import { ConsoleError } from '../../shared/errors.ts';
import type { Standing } from '../chain/standing.ts';
import {
  deleteAcceptance,
  readLastSeen,
  withAcceptance,
  writeAcceptance,
  writeLastSeen,
} from '../changes/acceptances.ts';
import type { ChangeKeeper } from '../changes/change-keeper.ts';
import type { ControlWriter } from '../control/control-writer.ts';
import { requireMember } from '../workspace/workspace.ts';

interface Parts {
  clock: Clock;
  writer: ControlWriter;
  standing: Standing;
  changes: ChangeKeeper;
  findFinding(id: string, caller: Caller): Finding | null | Promise<Finding | null>;
  onChanged(): void;
}

export function changeHandlers(
  parts: Parts,
): Handlers<typeof changeRequests & typeof findingRequests, Caller> {
  const { clock, writer, standing, changes, findFinding, onChanged } = parts;
  const { db } = writer;
  async function requireFinding(id: string, caller: Caller): Promise<Finding> {
    const finding = await findFinding(id, caller);
    if (finding) return finding;
    throw new ConsoleError(
      'usage',
      `There is no finding "${id}". \`nornir-console findings\` lists the open ones.`,
    );
  }
  function commit(write: () => void): void {
    writer.commit(() => writer.write(write));
    onChanged();
  }

  return {
    async 'changes.workOut'({ repo, since, commits }, { signal }) {
      if (repo !== undefined) requireMember(standing.workspace, repo);
      const reach =
        since === undefined && commits === undefined
          ? null
          : {
              sinceMs: since === undefined ? -Infinity : Date.parse(since),
              commits: commits ?? MAX_CHANGES_LISTED,
            };
      return { heldBy: await changes.workOut(repo === undefined ? standing.repos() : [repo], reach, signal) };
    },
    'changes.lastSeen': (_, { operator }) => ({ sequence: readLastSeen(db, operator) }),
    'changes.markSeen'({ sequence }, { operator }) {
      if (sequence > readLastSeen(db, operator)) commit(() => writeLastSeen(db, operator, sequence));
      return {};
    },
    async 'findings.accept'({ id, reason, until }, caller) {
      const finding = await requireFinding(id, caller);
      const [nowMs, untilMs] = [clock.now(), until === undefined ? null : Date.parse(until)];
      if (untilMs !== null && untilMs <= nowMs)
        throw new ConsoleError('usage', `The acceptance would end at ${until}, which has passed.`);
      commit(() =>
        writeAcceptance(db, id, { reason, operator: caller.operator, accepted_at: nowMs, until: untilMs }),
      );
      return withAcceptance(db, finding, nowMs);
    },
    async 'findings.reopen'({ id }, caller) {
      const { acceptance } = await requireFinding(id, caller);
      if (acceptance && acceptance.via !== 'operator')
        throw new ConsoleError(
          'refused',
          `A ${acceptance.via} in the repository allows ${id}, so it cannot be reopened here.`,
        );
      commit(() => deleteAcceptance(db, id));
      return {};
    },
  };
}
