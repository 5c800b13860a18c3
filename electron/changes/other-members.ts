import { LRUCache } from 'lru-cache';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { ReadOthers } from '../findings/difference.ts';
import { readManifestsAt } from '../findings/manifests-at.ts';
import { type Member, ofPackage } from '../lenses/version-skew/judge.ts';
import type { Database } from '../sqlite/database.ts';
import { readPublication } from '../warehouse/publication.ts';
import { readManifestDeps } from '../warehouse/stored-files.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { Commits } from './commits.ts';

const MAX_DEPS_KEPT = 30_000;

export type Other = Pick<WorkspaceMember, 'name' | 'exclude' | 'fixtures'>;

/** The manifests of a workspace's members as they were at a time, so that a change does not depend on when it is looked at. */
export class OtherMembers {
  readonly #db: Database;
  readonly #dataDir: string;
  readonly #deps = new LRUCache<string, ManifestDep[]>({
    maxSize: MAX_DEPS_KEPT,
    sizeCalculation: ({ length }) => length + 1,
  });

  constructor(db: Database, dataDir: string) {
    this.#db = db;
    this.#dataDir = dataDir;
  }

  /** Each at its last first-parent commit that is no later than this. */
  at(others: readonly Other[], timeMs: number): ReadOthers {
    return async (packages) => {
      const ecosystems = new Set(Array.from(packages, (name) => name.slice(0, name.indexOf(' '))));
      const members: Member[] = [];
      for (const other of others) {
        const manifest_deps = await this.#db.transaction(() => this.#locate(other, timeMs, ecosystems))()();
        if (packages.values().some((name) => ofPackage(manifest_deps, name).length > 0))
          members.push({ repo: other.name, fixtures: other.fixtures, manifest_deps });
      }
      return members;
    };
  }

  /** The way to read them. A member that has nothing of these ecosystems today is not looked at. */
  #locate(
    { name, exclude }: Other,
    timeMs: number,
    ecosystems: ReadonlySet<string>,
  ): () => ManifestDep[] | Promise<ManifestDep[]> {
    const publication = readPublication(this.#db, name);
    if (publication === null) return () => [];
    const { head, fingerprint, contents } = publication;
    const contentId = contents.manifest_deps?.id ?? '';
    const latest = this.#deps.get(contentId) ?? readManifestDeps(this.#db, name);
    this.#deps.set(contentId, latest);
    if (!latest.some(({ ecosystem }) => ecosystems.has(ecosystem))) return () => [];

    const commit = new Commits(this.#db, name)
      .firstParents(head)
      .find(({ committedAtMs }) => committedAtMs <= timeMs)?.id;
    if (commit === undefined || commit === head) return () => (commit ? latest : []);
    return async () => {
      const key = `${fingerprint} ${commit}`;
      const deps =
        this.#deps.get(key) ?? (await readManifestsAt(mirrorDir(this.#dataDir, name), commit, exclude));
      this.#deps.set(key, deps);
      return deps;
    };
  }
}
