import { isDeepStrictEqual } from 'node:util';
import { type TreeEntry, readTree } from '../git/read-tree.ts';
import { GitError } from '../git/run-git.ts';
import type { Database } from '../sqlite/database.ts';
import { type Publication, readPublication, writePublication } from '../warehouse/publication.ts';
import {
  readManifestDeps,
  readStoredFiles,
  writeManifestDeps,
  writeStoredFiles,
} from '../warehouse/stored-files.ts';
import { readStoredCommits, writeStoredCommits } from '../warehouse/stored-history.ts';
import { pinParses } from '../warehouse/stored-parses.ts';
import { type Mirror, distrustMirror, readBoundary } from '../workspace/mirror-state.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { buildFiles } from './build-files.ts';
import { buildHistory, mapAuthors } from './build-history.ts';
import { contentIds } from './content-ids.ts';
import { compareFingerprints, fingerprintOf } from './fingerprint.ts';

export interface Republish {
  member: WorkspaceMember;
  mirror: Mirror;
  mirrorDir: string;
}

/**
 * Brings a member's raw tables to its mirror's head, in one transaction at the end. No transaction spans an await,
 * so several members can share a connection. If it finds the mirror damaged, `readMirror` gives null from then on.
 */
export async function republishMember(db: Database, republish: Republish): Promise<Publication> {
  try {
    return await publish(db, republish);
  } catch (error) {
    if (!(error instanceof GitError && error.suggestsDamage)) throw error;
    await distrustMirror(republish.mirrorDir);
    const [said] = error.message.split('\n');
    throw new Error(`The mirror is damaged, and the next fetch clones it anew (${said})`, { cause: error });
  }
}

async function publish(db: Database, republish: Republish): Promise<Publication> {
  const { member, mirror, mirrorDir } = republish;
  const { name: repo } = member;
  const { head } = mirror;
  const fingerprint = fingerprintOf(member, mirror);
  const before = db.transaction(() => ({
    publication: readPublication(db, repo),
    history: readStoredCommits(db, repo),
    files: new Map(readStoredFiles(db, repo).map((file) => [file.path, file])),
    deps: readManifestDeps(db, repo),
  }))();
  const reusable = compareFingerprints(before.publication?.fingerprint ?? '', fingerprint);

  // The tree first, so that one with too many files is refused before git walks its history.
  const tree = head === null ? new Map<string, TreeEntry>() : await readTree(mirrorDir, head);
  // Git reads the log on another core while this thread parses.
  const [commits, { files, deps }] = await both(
    head === null
      ? Promise.resolve([])
      : buildHistory(mirrorDir, head, reusable.sameHistory ? before.history : []),
    buildFiles(db, republish, tree, before.files, reusable),
  );

  const [mailmap, mailmapBefore] = [files, before.files].map((rows) => {
    const file = rows.get('.mailmap');
    return file && file.skipped !== 'symlink' && file.skipped !== 'submodule' ? file.blob : null;
  });
  const history = await mapAuthors(
    mirrorDir,
    mailmap ?? null,
    commits,
    mailmap === mailmapBefore ? before.history : [],
  );
  const boundary = new Set(mirror.boundary === null ? [] : await readBoundary(mirrorDir));

  const ids = contentIds(db, history, [...files.values()], deps ?? before.deps);
  const contents = Object.entries(ids).map(([table, id]) => {
    const previous = before.publication?.contents[table];
    return [table, previous?.id === id ? previous : { id, head }] as const;
  });
  const publication: Publication = {
    repo,
    head,
    fingerprint,
    partialHistory: history.some(({ id }) => boundary.has(id)),
    contents: Object.fromEntries(contents),
  };

  db.transaction(() => {
    // Only differences are written, so the rows must still be those that they were taken from.
    if (!isDeepStrictEqual(readPublication(db, repo), before.publication)) {
      throw new Error('the member was removed or published by another while it was republished');
    }
    writeStoredCommits(db, repo, before.history, history);
    writeStoredFiles(db, repo, before.files, files);
    if (deps !== null) writeManifestDeps(db, repo, deps);
    pinParses(db, repo, []);
    writePublication(db, publication);
  }).immediate();
  return publication;
}

/** Like `Promise.all`, but a failure waits for the other, so that no work outlives its republish. */
async function both<A, B>(a: Promise<A>, b: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([a, b]);
  return [await a, await b];
}
