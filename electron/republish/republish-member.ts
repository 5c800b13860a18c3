import { isDeepStrictEqual } from 'node:util';
import { both } from '../../shared/both.ts';
import { digest } from '../facts/digest.ts';
import type { RawTable } from '../facts/raw-tables.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import { GitError } from '../git/run-git.ts';
import { recount } from '../languages/census.ts';
import type { Database } from '../sqlite/database.ts';
import { writeHistoryRules } from '../warehouse/history-rules.ts';
import { type Publication, readPublication, writePublication } from '../warehouse/publication.ts';
import { clearStagedCommits, writeStagedCommits } from '../warehouse/staged-commits.ts';
import {
  readStoredFiles,
  writeManifestDeps,
  writeStoredFiles,
  type StoredFile,
} from '../warehouse/stored-files.ts';
import { countCommits, findCommit, findCommits } from '../warehouse/stored-history.ts';
import { pinParses } from '../warehouse/stored-parses.ts';
import { type Mirror, distrustMirror, readBoundary } from '../workspace/mirror-state.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import { buildFiles } from './build-files.ts';
import { buildHistory } from './build-history.ts';
import { compareFiles } from './compare-files.ts';
import { fileContentIds } from './content-ids.ts';
import { compareFingerprints, fingerprintOf, historyPartOf } from './fingerprint.ts';
import { IGNORE_REVS, readIgnoredIds } from './ignored-commits.ts';
import { MAILMAP, mapAuthors, rewriteAuthors } from './map-authors.ts';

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
  clearStagedCommits(db, republish.member.name);
  try {
    return await publish(db, republish);
  } catch (error) {
    if (!(error instanceof GitError && error.suggestsDamage)) throw error;
    await distrustMirror(republish.mirrorDir);
    const [said] = error.message.split('\n');
    throw new Error(`The mirror is damaged, and the next fetch clones it anew (${said})`, { cause: error });
  } finally {
    clearStagedCommits(db, republish.member.name);
  }
}

async function publish(db: Database, republish: Republish): Promise<Publication> {
  const { member, mirror, mirrorDir } = republish;
  const { name: repo } = member;
  const { head } = mirror;
  const fingerprint = fingerprintOf(member, mirror);
  const before = readPublication(db, repo);
  const reusable = compareFingerprints(before?.fingerprint ?? '', fingerprint);
  await using objects = new ObjectReader(mirrorDir);
  const source = { repo, mirrorDir, head, objects };

  // The files first, so that a head with too many is refused before git walks its history.
  const differing = await compareFiles(db, source, before?.fingerprint === fingerprint ? before.head : null);
  const published =
    before && reusable.sameHistory
      ? { head: before.head, changesId: before.contents.file_changes?.id }
      : null;
  // Git reads the log on another core while this thread parses.
  const [history, { files, stored, deps }] = await both(
    buildHistory(db, source, published),
    buildFiles(db, source, member.exclude, differing, reusable),
  );
  const compared = { ...differing, stored };

  const blobBefore = (path: string): string | null => blobOf(readStoredFiles(db, repo, [path])[0]);
  const blobNow = (path: string): string | null =>
    compared.stored.has(path) || files.has(path) ? blobOf(files.get(path)) : blobBefore(path);
  const [mailmapBefore, mailmap] = [blobBefore(MAILMAP), blobNow(MAILMAP)];
  const ignoredIds = await readIgnoredIds(objects, blobNow(IGNORE_REVS));
  const authors = await mapAuthors(db, source, history, { before: mailmapBefore, after: mailmap });
  const boundary = mirror.boundary === null ? [] : await readBoundary(mirrorDir);

  const ids: Record<RawTable, string | undefined> = {
    // A commit's id is a hash of all its history, of the mailmap and of the list of ignored commits.
    commits: digest(`${head} ${historyPartOf(fingerprint)}`),
    file_changes: history.changesId,
    ...fileContentIds(db, before, compared, files),
    manifest_deps: deps === null ? before?.contents.manifest_deps?.id : digest(JSON.stringify(deps)),
  };
  const contents = Object.entries(ids).map(([table, id = '']) => {
    const previous = before?.contents[table];
    return [table, previous?.id === id ? previous : { id, head }] as const;
  });

  return db
    .transaction(() => {
      // Only differences are written, so the rows must still be those that they were taken from.
      if (!isDeepStrictEqual(readPublication(db, repo), before))
        throw new Error('the member was removed or published by another while it was republished');
      const sequence = (before?.sequence ?? 0) + 1;
      const hasNewAuthors = mailmap !== mailmapBefore && rewriteAuthors(db, repo, authors);
      const isAppended = !hasNewAuthors && history.kept === countCommits(db, repo);
      writeStagedCommits(db, repo, history.kept, history.placements, authors);
      const rules = { people: member.people, ignored: findCommits(db, repo, ignoredIds) };
      const hasNewRules = writeHistoryRules(db, repo, rules, history.kept);
      writeStoredFiles(db, { repo, sequence }, compared.stored, files);
      if (deps !== null) writeManifestDeps(db, repo, deps);
      pinParses(db, repo, []);
      const publication: Publication = {
        repo,
        head,
        fingerprint,
        partialHistory: boundary.some((id) => findCommit(db, repo, id) !== undefined),
        sequence,
        rewrittenAt: before && isAppended && !hasNewRules ? before.rewrittenAt : sequence,
        census: compared.isWhole
          ? recount({}, [], files.values())
          : recount(before?.census ?? {}, compared.stored.values(), files.values()),
        contents: Object.fromEntries(contents),
      };
      writePublication(db, publication);
      return publication;
    })
    .immediate();
}

function blobOf(file: StoredFile | undefined): string | null {
  return file && file.skipped !== 'symlink' && file.skipped !== 'submodule' ? file.blob : null;
}
