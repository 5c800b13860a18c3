import { AuthorRules, DEFAULT_PEOPLE } from '../../../electron/facts/authors.ts';
import type { Member } from '../check.ts';
import { git } from '../git.ts';

const CO_AUTHORS = '%(trailers:key=Co-authored-by,valueonly,unfold,separator=%x1f)';

/**
 * For each commit, something that stands for each of its people. Git reads the trailers and maps the contacts. No
 * other tool says which addresses are bots and which names are placeholders, so those two lists are the product's.
 */
export function peopleByCommit({ gitDir, head }: Member): Map<string, string[]> {
  const mailmap = ['-c', `mailmap.blob=${head}:.mailmap`];
  const rules = new AuthorRules(DEFAULT_PEOPLE);
  const log = git(gitDir, ...mailmap, 'log', '--reverse', `--format=%H%x1f%aN <%aE>%x1f${CO_AUTHORS}`, head);
  const commits = log.match(/[^\n]+/g)?.map((line) => line.split('\x1f')) ?? [];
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
  const personAt = new Map<string, string>();
  for (const [address, all] of Map.groupBy(signatures, ({ name, email }) => email || name)) {
    const ownUses = (uses: typeof all): number => uses.filter(({ isOwn }) => isOwn).length;
    const [[name] = ['']] = [...Map.groupBy(all, (one) => one.name)].sort(
      ([, a], [, b]) => ownUses(b) - ownUses(a),
    );
    personAt.set(address, rules.joins(name) ? name : `<${address}>`);
  }
  return new Map(
    Array.from(
      Map.groupBy(signatures, ({ id }) => id),
      ([id, all]) => [id, all.map(({ name, email }) => personAt.get(email || name) ?? '')],
    ),
  );
}
