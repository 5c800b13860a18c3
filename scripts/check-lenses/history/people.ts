import { AuthorRules, DEFAULT_PEOPLE } from '../../../electron/facts/authors.ts';
import type { Member } from '../check.ts';
import { git } from '../git.ts';

/** From the closing paragraphs that have a trailer. Git's `%(trailers)` reads only the last, and not always that. */
function coAuthorsIn(body: string): string[] {
  const found: string[] = [];
  for (const paragraph of body
    .trim()
    .split(/\n\s*\n/)
    .reverse()) {
    if (!/^[\w-]+ ?:|^\(cherry picked/m.test(paragraph)) break;
    found.unshift(
      ...Array.from(paragraph.matchAll(/^co-authored-by: *(.*>)/gim), ([, contact = '']) => contact),
    );
  }
  return found;
}

/**
 * For each commit, something that stands for each of its people. Git maps the contacts. No
 * other tool says which addresses are bots and which names are placeholders, so those two lists are the product's.
 */
export function peopleByCommit({ gitDir, head }: Member): Map<string, string[]> {
  const mailmap = ['-c', `mailmap.blob=${head}:.mailmap`];
  const rules = new AuthorRules(DEFAULT_PEOPLE);
  const log = git(gitDir, ...mailmap, 'log', '-z', '--reverse', '--format=%H%x1f%aN <%aE>%x1f%b', head);
  const commits = (log.match(/[^\0]+/g) ?? []).map((entry) => {
    const [id = '', own = '', body = ''] = entry.split('\x1f');
    return [id, own, ...coAuthorsIn(body)];
  });
  const named = [...new Set(commits.flatMap((fields) => fields.slice(2)))].filter((contact) =>
    /^[^<-][^<]*<[^>]+@[^>]+>$/.test(contact),
  );
  const answers = named.length === 0 ? [] : git(gitDir, ...mailmap, 'check-mailmap', ...named).split('\n');
  const mapped = new Map(named.map((contact, at) => [contact, answers[at] ?? contact]));

  const signatures = commits.flatMap(([id = '', own = '', ...others]) =>
    [own, ...others.flatMap((contact) => mapped.get(contact) ?? [])]
      .map((contact, at) => ({ id, isOwn: at === 0, ...rules.authorOf(contact) }))
      .filter(({ kind }) => kind === 'person')
      .map((one) => ({ ...one, name: one.name.normalize().toLowerCase().split(/\s+/).join(' ') })),
  );
  const namesAt = new Map<string, string[]>();
  for (const [address, all] of Map.groupBy(signatures, ({ name, email }) => email || name)) {
    const own = all.filter(({ isOwn }) => isOwn);
    const names = [...Map.groupBy(own.length > 0 ? own : all.slice(0, 1), ({ name }) => name)]
      .sort(([, a], [, b]) => b.length - a.length)
      .filter(([, uses], rank) => rank === 0 || uses.length >= 3 || 4 * uses.length >= own.length);
    namesAt.set(
      address,
      names.map(([name]) => name).filter((name) => rules.joins(name)),
    );
  }
  const bearers = Map.groupBy(namesAt.values(), ([usual]) => usual);
  const personAt = new Map(Array.from(namesAt, ([address, [usual]]) => [address, usual ?? `<${address}>`]));
  for (const [address, [usual, ...others]] of namesAt) {
    const other = bearers.get(usual)?.length === 1 && others.find((name) => bearers.has(name));
    const [bearer] = [...namesAt].find(([, names]) => other && names[0] === other) ?? [address];
    const [from, to = ''] = [personAt.get(address), personAt.get(bearer)];
    if (from !== to) for (const [each, person] of personAt) if (person === from) personAt.set(each, to);
  }
  return new Map(
    Array.from(
      Map.groupBy(signatures, ({ id }) => id),
      ([id, all]) => [id, all.map(({ name, email }) => personAt.get(email || name) ?? '')],
    ),
  );
}
