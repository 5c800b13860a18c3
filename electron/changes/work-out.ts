import { messageOf } from '../../shared/errors.ts';
import { allowByComments, allowByTrailers, allowancesInMessage } from '../findings/allowances.ts';
import { type ReadOthers, countFiles, differenceOf } from '../findings/difference.ts';
import { type Judgement, judge } from '../findings/judge.ts';
import { totalsOf } from '../findings/totals.ts';
import type { Repository, TreeReader } from '../findings/tree-reader.ts';
import type { Tree } from '../findings/tree.ts';
import { readMessages } from '../git/read-messages.ts';
import { type Database, isDatabaseError } from '../sqlite/database.ts';
import { Commits, authorsOf } from './commits.ts';
import { keepIds } from './keep-ids.ts';
import { type Link, readLine, readPrevious, writeOpenFindings, writeOutcome } from './stored-changes.ts';

/** One member, open for work. */
export interface Bench {
  db: Database;
  repo: string;
  head: string | null;
  termsId: string;
  repository: Repository;
  reader: TreeReader;
  othersAt(timeMs: number): ReadOthers;
  nowMs: number;
}

/** A change after an unreadable one is compared with the last that could be read, so that nothing is missed. */
export async function workOut(bench: Bench, link: Link): Promise<void> {
  const { db, repo, repository } = bench;
  const { id: base, carried } = readPrevious(db, repo, link.position);
  const before = await tryToRead(bench, base);
  const after = await tryToRead(bench, link.id);
  if (typeof after === 'string') return giveUp(bench, link, after);

  const difference = differenceOf(
    typeof before === 'string' ? after : before,
    after,
    bench.othersAt(link.committedAtMs),
  );
  const judged = await judge(difference, carried);
  const commits = new Commits(db, repo);
  const isMerge = commits.find(link.id)?.isMerge;
  const brought =
    isMerge || judged.introduced.length > 0 ? await readMessages(repository.gitDir, base, link.id) : [];
  const trailers = brought.flatMap(({ message }) => allowancesInMessage(message));
  const outcome = {
    ...judged,
    ...authorsOf((isMerge ? brought : [link]).flatMap(({ id }) => commits.find(id) ?? [])),
    introduced: await allowByComments(
      allowByTrailers(judged.introduced, trailers),
      after,
      repository.objects,
    ),
    files: countFiles(difference),
    totals: totalsOf(after, judged.open.length),
    unreadable: typeof before === 'string' ? `The commit before it cannot be read. ${before}` : null,
  };
  const open = db
    .transaction(() => {
      writeOutcome(db, repo, link, bench.termsId, outcome, bench.nowMs);
      return link.id === readLine(db, repo)?.openAt
        ? keepIds(db, repo, link.position, judged.open)
        : judged.open;
    })
    .immediate();
  if (link.id === bench.head) await writeOpen(bench, after, { open });
}

export function giveUp({ db, repo, termsId, nowMs }: Bench, link: Link, unreadable: string): void {
  const own = new Commits(db, repo).find(link.id);
  const nothing = { introduced: [], fixed: [], unread: [], files: 0, totals: null, carried: {} };
  const outcome = { ...nothing, ...authorsOf(own ? [own] : []), unreadable };
  db.transaction(writeOutcome).immediate(db, repo, link, termsId, outcome, nowMs);
}

/** Gives its open findings to a head that no change has just led to. */
export async function settle(bench: Bench): Promise<void> {
  const tree = await bench.reader.read(bench.repository, bench.head);
  const { carried } = readPrevious(bench.db, bench.repo, Number.MAX_SAFE_INTEGER);
  await writeOpen(
    bench,
    tree,
    await judge(
      differenceOf(tree, tree, () => Promise.resolve([])),
      carried,
    ),
  );
}

/** The tree, or why that commit cannot be read. If the head cannot be either, the mirror or the disk is at fault. */
async function tryToRead({ reader, repository, head }: Bench, commit: string | null): Promise<Tree | string> {
  try {
    return await reader.read(repository, commit);
  } catch (error) {
    if (isDatabaseError(error) || commit === head) throw error;
    await reader.read(repository, head);
    return messageOf(error);
  }
}

async function writeOpen(
  { db, repo, termsId, repository }: Bench,
  tree: Tree,
  { open }: Pick<Judgement, 'open'>,
): Promise<void> {
  const findings = await allowByComments(open, tree, repository.objects);
  const state = { commit: tree.commit, terms: termsId, totals: totalsOf(tree, open.length) };
  db.transaction(writeOpenFindings).immediate(db, repo, state, findings);
}
