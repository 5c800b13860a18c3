import { DAY_MS, toIso } from '../../shared/time.ts';
import { byPath, defineLens } from '../facts/define-fold.ts';
import type { History, Revision } from '../facts/history.ts';
import { whyNoRows } from '../feeds/file-history.ts';
import { isProductCode } from '../feeds/product-code.ts';

const BASE_DEGREE = 3.293;
const SHARE_OF_BEST = 0.75;
const GONE_AFTER_MS = 365 * DAY_MS;
/** Every row shows them, so without a limit the rows would grow as files times authors. */
const MAX_KEY_PEOPLE = 200;

interface Author {
  email: string;
  /** Their percentage of the revisions that people made. */
  share: number;
  degree: number;
}

/** Those who pass Avelino's two thresholds for degree of authorship, the highest first. */
function authorsOf(revisions: readonly Revision[]): Author[] {
  const byPeople = revisions.filter(({ people }) => people.length > 0);
  const counts = new Map<string, number>();
  for (const { people } of byPeople)
    for (const email of people) counts.set(email, (counts.get(email) ?? 0) + 1);
  const people = Array.from(counts, ([email, own]) => ({
    email,
    share: Math.floor((100 * own) / byPeople.length),
    degree:
      BASE_DEGREE +
      (revisions[0]?.people.includes(email) ? 1.098 : 0) +
      0.164 * own -
      0.321 * Math.log(1 + byPeople.length - own),
  }));
  people.sort((a, b) => b.degree - a.degree);
  const best = people[0]?.degree ?? 0;
  return people.filter(({ degree }) => degree >= BASE_DEGREE && degree > SHARE_OF_BEST * best);
}

/** The top authors who must leave before under half of the files have an author. */
function keyPeople(files: readonly (readonly string[])[]): string[] {
  const authorships = files.flatMap((authors) => {
    const file = { remaining: authors.length };
    return authors.map((email) => ({ email, file }));
  });
  const ranked = [...Map.groupBy(authorships, ({ email }) => email)].sort(
    ([emailA, a], [emailB, b]) => b.length - a.length || (emailA < emailB ? -1 : 1),
  );
  const gone: string[] = [];
  let covered = files.filter((authors) => authors.length > 0).length;
  for (const [email, own] of ranked) {
    if (covered < files.length / 2) break;
    gone.push(email);
    for (const { file } of own) if (--file.remaining === 0) covered--;
  }
  return gone;
}

export const ownership = defineLens({
  name: 'ownership',
  version: 3,
  question: "Who knows this, and who can't we lose?",
  howToRead:
    'The truck factor is how many top authors must leave before most files have none; the busiest product code that rests on one author, or none, comes first; bots and agents are no authors.',
  inputs: ['commits', 'file_changes', 'files'],
  columns: {
    path: 'path',
    main_author: 'text?',
    authors: 'list',
    /** The main author's percentage of the revisions that people made. */
    main_share: 'integer?',
    revisions: 'integer',
    /** Whether the file has no author left once those whom the truck factor counts are gone. */
    at_risk: 'boolean',
    truck_factor: 'integer',
    key_people: 'list',
    product: 'boolean',
    /** The main author's last commit to the member, if that was a year or more before the head. */
    main_author_gone_since: 'time?',
  },
  // The addresses of `authors`.
  hidden: { emails: 'list' },
  whenRead: { truck_factor: `summary ->> 'truckFactor'`, key_people: `summary ->> 'keyPeople'` },
  key: byPath,
  order: ['product DESC, json_array_length(authors) > 1, revisions DESC'],
  per: 'file',
  problem: {
    means: 'product files with no author, or whose only author is gone',
    among: 'product AND json_array_length(authors) <= (main_author_gone_since IS NOT NULL)',
  },
  fold({ files, history }, { fixtures }, earlier) {
    const changed = files
      .filter(({ skipped }) => skipped === null)
      .map(({ path }) => {
        const revisions = history.revisionsOf(path);
        const authors = authorsOf(revisions);
        return {
          path,
          emails: authors.map(({ email }) => email),
          main_share: authors[0]?.share ?? null,
          revisions: revisions.length,
          product: isProductCode(path, fixtures),
        };
      });

    // Who the key people are, who has gone, and what each author is called can change the row of any other file.
    const unchanged = earlier.rows().filter(({ path }) => !earlier.paths.has(path));
    const authorsByFile = [...unchanged, ...changed].map(({ emails }) => emails);
    const key = new Set(keyPeople(authorsByFile));
    const nameOf = namer(history, new Set(authorsByFile.flat()));
    const isAtRisk = (emails: string[]): boolean => emails.every((email) => key.has(email));
    const goneSince = goneDates(history, new Set(authorsByFile.flatMap((emails) => emails[0] ?? [])));
    const outdated = unchanged.filter(
      ({ emails, authors, at_risk, main_author_gone_since }) =>
        at_risk !== isAtRisk(emails) ||
        main_author_gone_since !== (goneSince.get(emails[0]) ?? null) ||
        emails.some((email, at) => nameOf(email) !== authors[at]),
    );
    const rows = [...changed, ...outdated].map((file) => {
      const authors = file.emails.map(nameOf);
      return {
        ...file,
        main_author: authors[0] ?? null,
        authors,
        at_risk: isAtRisk(file.emails),
        main_author_gone_since: goneSince.get(file.emails[0]) ?? null,
      };
    });
    const summary = { truckFactor: key.size, keyPeople: [...key].slice(0, MAX_KEY_PEOPLE).map(nameOf) };
    return { rows, summary, whyEmpty: whyNoRows(history) };
  },
});

/** For each of these people who has been gone for a year, the date of their last commit. */
function goneDates(history: History, emails: ReadonlySet<string>): Map<string | undefined, string> {
  const untilMs = (history.head?.committedAtMs ?? 0) - GONE_AFTER_MS;
  return new Map(
    [...emails].flatMap((email) => {
      const { lastAtMs } = history.contributor(email);
      return lastAtMs <= untilMs ? [[email, toIso(lastAtMs)] as const] : [];
    }),
  );
}

/** Calls each person by their latest name, and adds the address where two of them share it. */
function namer(history: History, emails: ReadonlySet<string>): (email: string) => string {
  const bearers = Map.groupBy(emails, (email) => history.contributor(email).name);
  return (email) => {
    const { name } = history.contributor(email);
    return name && bearers.get(name)?.length === 1 ? name : `${name} <${email}>`.trim();
  };
}
