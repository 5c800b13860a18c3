import { defineLens } from '../facts/define-fold.ts';
import type { FileChange } from '../facts/raw-tables.ts';
import { type History, changesByPath, commitOf, whyNoRows } from '../feeds/file-history.ts';
import { isProductCode, productFirst } from '../feeds/product-code.ts';

const BASE_DEGREE = 3.293;
const SHARE_OF_BEST = 0.75;
/** Every row repeats them, so without a limit the rows would grow as files times authors. */
const MAX_KEY_PEOPLE = 200;

interface Author {
  email: string;
  changes: number;
  degree: number;
}

/** Those who pass Avelino's two thresholds for degree of authorship, the highest first. */
function authorsOf(history: History, changes: readonly FileChange[]): Author[] {
  const byEmail = Map.groupBy(changes, (change) => commitOf(history, change).authorEmail);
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
function keyPeople(files: readonly Author[][]): string[] {
  const authorships = files.flatMap((authors) => {
    const file = { remaining: authors.length };
    return authors.map(({ email }) => ({ email, file }));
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
  version: 2,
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
  fold(input) {
    const byPath = changesByPath(input);
    const files = input.files
      .filter(({ skipped }) => skipped === null)
      .map(({ path }) => {
        const changes = byPath.get(path) ?? [];
        return { path, revisions: changes.length, authors: authorsOf(input, changes) };
      });
    const gone = new Set(keyPeople(files.map(({ authors }) => authors)));
    const nameOf = namer(input, new Set(files.flatMap(({ authors }) => authors.map(({ email }) => email))));
    const key_people = [...gone].slice(0, MAX_KEY_PEOPLE).map(nameOf);

    const rows = files
      .map(({ path, revisions, authors }) => ({
        path,
        main_author: authors[0] ? nameOf(authors[0].email) : null,
        authors: authors.map(({ email }) => nameOf(email)),
        main_share: authors[0] ? Math.floor((100 * authors[0].changes) / revisions) : null,
        revisions,
        at_risk: authors.every(({ email }) => gone.has(email)),
        truck_factor: gone.size,
        key_people,
        product: isProductCode(path),
      }))
      .sort(
        (a, b) =>
          productFirst(a, b) ||
          Number(a.authors.length > 1) - Number(b.authors.length > 1) ||
          b.revisions - a.revisions,
      );
    return { rows, whyEmpty: whyNoRows(input) };
  },
});

/** Calls each person by their latest name, and adds the address where two of them share it. */
function namer({ commits }: History, emails: ReadonlySet<string>): (email: string) => string {
  const names = new Map(commits.map(({ authorEmail, authorName }) => [authorEmail, authorName]));
  const bearers = Map.groupBy(emails, (email) => names.get(email));
  return (email) => {
    const name = names.get(email);
    return name && bearers.get(name)?.length === 1 ? name : `${name} <${email}>`.trim();
  };
}
