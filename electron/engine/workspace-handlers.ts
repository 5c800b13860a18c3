import { hostname } from 'node:os';
import type { Handlers } from '../../shared/contract/define.ts';
import { PROTOCOL, type workspaceRequests } from '../../shared/contract/workspace.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { toIso } from '../../shared/time.ts';
import { VERSION } from '../../shared/version.ts';
import type { MemberKeeper } from '../members/member-keeper.ts';
import { removeMember, saveMember } from '../workspace/edit-workspace-file.ts';
import { requireMember } from '../workspace/workspace.ts';
import type { Caller, Core } from './core.ts';

export function workspaceHandlers(
  core: Core,
  keeper: MemberKeeper,
  reload: () => void,
): Handlers<typeof workspaceRequests, Caller> {
  const edit = async (change: (file: string) => Promise<void>): Promise<Record<string, never>> => {
    await change(core.workspace().file);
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
      const now = toIso(core.clock.now());
      return {
        protocol,
        version: VERSION,
        workspace: core.workspace().name,
        host: hostname(),
        pid: process.pid,
        now,
      };
    },
    'workspace.get'() {
      const { name, file, pollMs, maxDeferMs, targetLagMs, members } = core.workspace();
      return {
        name,
        file,
        dataDir: core.dataDir,
        pollMs,
        maxDeferMs,
        targetLagMs,
        members: members.map(({ shown }) => shown),
      };
    },
    async 'members.fetch'({ repo }, { operator }) {
      if (repo !== undefined) requireMember(core.workspace(), repo);
      const repos = repo === undefined ? core.workspace().members.map(({ name }) => name) : [repo];
      await Promise.all(repos.map((name) => keeper.fetch(name, { cause: 'operator', operator })));
      return core.ledger().members.filter(({ name }) => repos.includes(name));
    },
    'members.save': ({ member, replace }) => edit((file) => saveMember(file, member, replace)),
    'members.remove': ({ name }) => edit((file) => removeMember(file, name)),
  };
}
