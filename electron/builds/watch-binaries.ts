import { stat } from 'node:fs/promises';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import type { WatchedBinary, Workspace } from '../workspace/workspace.ts';
import type { BinariesFile } from './binaries-file.ts';
import { type Recording, readSeenStamp, writeSeenStamp } from './build-rows.ts';
import type { FactsSource } from './build-thread.ts';

const PROBLEMS_NAMED = 3;

interface Parts {
  workspace(): Workspace;
  file: BinariesFile;
  /** `confirm` is asked between reading and storing, and may throw. */
  record(
    what: Pick<Recording, 'repo' | 'name' | 'commit' | 'recordedBy'>,
    source: FactsSource,
    confirm: () => Promise<void>,
  ): Promise<unknown>;
  /** Why some of the files are not recorded, or null. */
  onProblem(text: string | null): void;
}

export interface FileWatcher {
  /** Records, as builds of `head`, those of the member's `binaries` that have changed. It does not wait for that. */
  look(repo: string, head: string | null): void;
  /** Resolves when the looks that have begun are over. */
  looked(): Promise<void>;
}

/** `stamp` changes when the file is written, and `status` also with its permissions. */
async function stampOf(path: string): Promise<{ stamp: string; status: string }> {
  const { size, mtimeNs, ctimeNs } = await stat(path, { bigint: true }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? new Error(`${path} does not exist.`) : error;
    },
  );
  return { stamp: `${size}:${mtimeNs}`, status: `${size}:${ctimeNs}` };
}

const keyOf = (repo: string, path: string): string => `${repo}\0${path}`;

export function watchBinaries({ workspace, file, record, onProblem }: Parts): FileWatcher {
  const looks = new Map<string, Promise<void>>();
  /** A file that the reader refused has its status here, and is read again only when that changes. */
  const problems = new Map<string, { text: string; status: string | undefined }>();
  let reported: string | null = null;

  async function lookAt(repo: string, commit: string, { name, path }: WatchedBinary): Promise<void> {
    const key = keyOf(repo, path);
    let status: string | undefined;
    try {
      const { stamp, ...found } = await stampOf(path);
      status = found.status;
      if (problems.get(key)?.status === status) return;
      if (file.use((db) => readSeenStamp(db, repo, path)) !== stamp) {
        await record({ repo, name, commit, recordedBy: null }, { file: path }, async () => {
          if ((await stampOf(path)).stamp !== stamp) throw new Error(`${path} is still being written.`);
        });
        file.use((db) => writeSeenStamp(db, repo, path, stamp));
      }
      problems.delete(key);
    } catch (error) {
      const isRefused = error instanceof ConsoleError && error.code === 'usage';
      const text = `A binary of ${repo} is not recorded: ${messageOf(error)}`;
      problems.set(key, { text, status: isRefused ? status : undefined });
    }
  }

  function report(): void {
    const texts = workspace().members.flatMap(({ name, binaries = [] }) =>
      binaries.flatMap(({ path }) => problems.get(keyOf(name, path))?.text ?? []),
    );
    const more = texts.length > PROBLEMS_NAMED ? [`And ${texts.length - PROBLEMS_NAMED} more.`] : [];
    const text = [...texts.slice(0, PROBLEMS_NAMED), ...more].join(' ') || null;
    if (text !== reported) onProblem((reported = text));
  }

  return {
    look(repo, head) {
      const binaries = workspace().members.find(({ name }) => name === repo)?.binaries ?? [];
      if (head === null || (binaries.length === 0 && reported === null)) return;
      const look = Promise.resolve(looks.get(repo)).then(async () => {
        // Polls pile up behind a large file. The last of them knows the head.
        if (looks.get(repo) !== look) return;
        await Promise.all(binaries.map((binary) => lookAt(repo, head, binary)));
        report();
      });
      looks.set(repo, look);
    },
    async looked() {
      for (const repo of looks.keys()) {
        let awaited: Promise<void> | undefined;
        while (awaited !== looks.get(repo)) await (awaited = looks.get(repo));
      }
    },
  };
}
