import { hostname } from 'node:os';
import type { Clock } from '../../shared/clock.ts';
import type { Handlers, Caller } from '../../shared/contract/define.ts';
import type { Ledger } from '../../shared/contract/ledger.ts';
import { PROTOCOL } from '../../shared/contract/protocol.ts';
import type { workspaceRequests } from '../../shared/contract/workspace.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import { VERSION } from '../../shared/version.ts';
import type { MemberKeeper } from '../members/member-keeper.ts';
import { removeMember, saveMember } from '../workspace/edit-workspace-file.ts';
import { requireMember, type Workspace } from '../workspace/workspace.ts';

interface Parts {
  clock: Clock;
  dataDir: string;
  keeper: MemberKeeper;
  workspace(): Workspace;
  ledger(): Ledger;
  reload(): void;
}

export function workspaceHandlers({
  clock,
  dataDir,
  keeper,
  workspace,
  ledger,
  reload,
}: Parts): Handlers<typeof workspaceRequests, Caller> {
  const edit = async (change: (file: string) => Promise<void>): Promise<Record<string, never>> => {
    await change(workspace().file);
    reload();
    return {};
  };

  return {
    'engine.hello'({ protocol, version }) {
      if (protocol !== PROTOCOL) {
        throw new ConsoleError(
          'refused',
          `The engine on ${hostname()} is Nornir Console ${VERSION} (protocol ${PROTOCOL}), and this one is ` +
            `${version} (protocol ${protocol}). Upgrade the older of the two.`,
        );
      }
      const now = toIso(clock.now());
      return {
        protocol,
        version: VERSION,
        workspace: workspace().name,
        host: hostname(),
        pid: process.pid,
        now,
      };
    },
    'workspace.get'() {
      const { name, file, pollMs, maxDeferMs, targetLagMs, members } = workspace();
      return {
        name,
        file,
        dataDir,
        pollMs,
        maxDeferMs,
        targetLagMs,
        members: members.map(({ shown }) => shown),
      };
    },
    async 'members.fetch'({ repo, wait }, { operator }) {
      if (repo !== undefined) requireMember(workspace(), repo);
      const repos = repo === undefined ? workspace().members.map(({ name }) => name) : [repo];
      const done = Promise.all(repos.map((name) => keeper.fetch(name, { cause: 'operator', operator })));
      // A member's failure shows in the ledger. This rejects only when the engine stops.
      if (wait) await done;
      else done.catch(() => undefined);
      return ledger().members.filter(({ name }) => repos.includes(name));
    },
    'members.save': ({ member, replace, base }) => edit((file) => saveMember(file, member, replace, base)),
    'members.remove': ({ name }) => edit((file) => removeMember(file, name)),
  };
}
