import { byPath, defineLens } from '../facts/define-fold.ts';
import type { History, Revision } from '../facts/history.ts';
import { whyNoRows } from '../feeds/file-history.ts';
import { isProductCode } from '../feeds/product-code.ts';

const BASE_DEGREE = 3.293;
const SHARE_OF_BEST = 0.75;
/** Every row shows them, so without a limit the rows would grow as files times authors. */
const MAX_KEY_PEOPLE = 200;

interface Author {
  email: string;
  changes: number;
  degree: number;
}

/** Those who pass Avelino's two thresholds for degree of authorship, the highest first. */
function authorsOf(changes: readonly Revision[]): Author[] {
  const byEmail = Map.groupBy(changes, ({ authorEmail }) => authorEmail);
  const people = [...byEmail].map(([email, own]) => ({
    email,
    changes: own.length,
    degree:
      BASE_DEGREE +
      (own[0] === changes[0] ? 1.098 : 0) +
      0.164 * own.length -
      0.321 * Math.log(1 + changes.length - own.length),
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
    'The truck factor is how many top authors must leave before most files have none; the busiest product code that rests on one author, or none, comes first.',
  inputs: ['commits', 'file_changes', 'files'],
  columns: {
    path: 'path',
    main_author: 'text?',
    authors: 'list',
    /** The main author's percentage of the file's revisions. */
    main_share: 'integer?',
    revisions: 'integer',
    /** Whether the file has no author left once those whom the truck factor counts are gone. */
    at_risk: 'boolean',
    truck_factor: 'integer',
    key_people: 'list',
    product: 'boolean',
  },
  // The addresses of `authors`.
  hidden: { emails: 'list' },
  whenRead: { truck_factor: `summary ->> 'truckFactor'`, key_people: `summary ->> 'keyPeople'` },
  key: byPath,
  order: ['product DESC, json_array_length(authors) > 1, revisions DESC'],
  per: 'file',
  problem: { means: 'product files at risk', threshold: { column: 'at_risk', from: 1 }, among: 'product' },
  fold({ files, history }, { fixtures }, earlier) {
    const changed = files
      .filter(({ skipped }) => skipped === null)
      .map(({ path }) => {
        const revisions = history.revisionsOf(path);
        const authors = authorsOf(revisions);
        return {
          path,
          emails: authors.map(({ email }) => email),
          main_share: authors[0] ? Math.floor((100 * authors[0].changes) / revisions.length) : null,
          revisions: revisions.length,
          product: isProductCode(path, fixtures),
        };
      });

    // Who the key people are, and what each author is called, can change the row of any other file.
    const unchanged = earlier.rows().filter(({ path }) => !earlier.paths.has(path));
    const authorsByFile = [...unchanged, ...changed].map(({ emails }) => emails);
    const gone = new Set(keyPeople(authorsByFile));
    const nameOf = namer(history, new Set(authorsByFile.flat()));
    const isAtRisk = (emails: string[]): boolean => emails.every((email) => gone.has(email));
    const outdated = unchanged.filter(
      ({ emails, authors, at_risk }) =>
        at_risk !== isAtRisk(emails) || emails.some((email, at) => nameOf(email) !== authors[at]),
    );
    const rows = [...changed, ...outdated].map((file) => {
      const authors = file.emails.map(nameOf);
      return { ...file, main_author: authors[0] ?? null, authors, at_risk: isAtRisk(file.emails) };
    });
    const summary = { truckFactor: gone.size, keyPeople: [...gone].slice(0, MAX_KEY_PEOPLE).map(nameOf) };
    return { rows, summary, whyEmpty: whyNoRows(history) };
  },
});

/** Calls each person by their latest name, and adds the address where two of them share it. */
function namer(history: History, emails: ReadonlySet<string>): (email: string) => string {
  const bearers = Map.groupBy(emails, (email) => history.author(email).name);
  return (email) => {
    const { name } = history.author(email);
    return name && bearers.get(name)?.length === 1 ? name : `${name} <${email}>`.trim();
  };
}
