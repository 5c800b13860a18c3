import type { Counts, Coverage } from './contract/coverage.ts';
import { formatCount, plural } from './describe.ts';

/** The most frequent reason first. */
export function sumCounts(counts: Counts): Counts {
  return [...Map.groupBy(counts, ({ reason }) => reason)]
    .map(([reason, same]) => ({ reason, count: totalOf(same) }))
    .sort((a, b) => b.count - a.count || (a.reason < b.reason ? -1 : 1));
}

export function totalOf(counts: Counts): number {
  return counts.reduce((sum, { count }) => sum + count, 0);
}

function list(counts: Counts): string {
  return sumCounts(counts)
    .map(({ reason, count }) => `${formatCount(count)} ${reason}`)
    .join(', ');
}

/** Whether rows may be missing for another reason than that files were left out on purpose. */
export function hasGaps({ notRead, brokenManifests, passedOver, partialHistory }: Coverage): boolean {
  return notRead.length + brokenManifests + passedOver.length > 0 || partialHistory;
}

/** What one feed or lens read of these members together, in a few sentences. */
export function describeCoverage(members: readonly Coverage[]): string {
  const unit = members[0]?.unit;
  if (unit === undefined) return 'Nothing has been read yet.';
  const sum = (field: 'total' | 'read' | 'brokenManifests'): number =>
    members.reduce((total, member) => total + member[field], 0);
  const all = (field: 'notRead' | 'leftOut' | 'passedOver'): Counts => members.flatMap((each) => each[field]);
  const [total, read, broken] = [sum('total'), sum('read'), sum('brokenManifests')];
  const shallow = members.filter(({ partialHistory }) => partialHistory).map(({ repo }) => repo);
  const passedOver = all('passedOver');
  return [
    total === 0 ? `There is no ${unit} to read.` : `Read ${formatCount(read)} of ${plural(total, unit)}.`,
    read < total && `Not read in full: ${list(all('notRead'))}.`,
    broken > 0 && `${plural(broken, 'manifest')} could not be read in full.`,
    passedOver.length > 0 &&
      `Passed over ${plural(totalOf(passedOver), 'requirement')}: ${list(passedOver)}.`,
    shallow.length > 0 && `Only part of the history of ${shallow.join(', ')} is there.`,
    all('leftOut').length > 0 && `Left out: ${list(all('leftOut'))}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
