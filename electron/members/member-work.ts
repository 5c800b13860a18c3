import type { Republish } from '../republish/republish-member.ts';
import type { Publication } from '../warehouse/publication.ts';
import { emptyRepositoryDir } from '../workspace/mirror-state.ts';
import { packedBytes } from '../workspace/mirror-upkeep.ts';
import { checkSource, fetchMirror, mirrorDir, readMirror } from '../workspace/mirror.ts';
import type { MemberWork } from './member-keeper.ts';

interface Parts {
  dataDir: string;
  threads: { republish(task: Republish, signal: AbortSignal): Promise<Publication> };
  fetchTimeoutMs(): number;
  onNotice(text: string): void;
}

/** Real git, and the republish threads. */
export function memberWork({ dataDir, threads, fetchTimeoutMs, onNotice }: Parts): MemberWork {
  return {
    readMirror: async ({ name }) => readMirror(mirrorDir(dataDir, name)),
    mirrorBytes: ({ name }) => packedBytes(mirrorDir(dataDir, name)),
    checkSource: (member, signal) =>
      checkSource(member, { timeoutMs: fetchTimeoutMs(), signal }, emptyRepositoryDir(dataDir)),
    async fetchMirror(member, tip, signal) {
      const { notice, ...mirror } = await fetchMirror(member, mirrorDir(dataDir, member.name), tip, {
        timeoutMs: fetchTimeoutMs(),
        signal,
      });
      if (notice !== undefined) onNotice(notice);
      return mirror;
    },
    republish: (member, mirror, signal) =>
      threads.republish({ member, mirror, mirrorDir: mirrorDir(dataDir, member.name) }, signal),
  };
}
