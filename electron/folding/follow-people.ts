import { type Author, type AuthorRules, addressOf, plainName } from '../facts/authors.ts';
import type { Commit } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import {
  type Address,
  readAddress,
  readBearers,
  readJoined,
  readRenamed,
  writeAddress,
} from '../warehouse/stored-addresses.ts';

/** Another name of an address is well used with this many commits, or with this share of its commits. */
const WELL_USED = { commits: 3, share: 1 / 4 };

interface Tally {
  address: Address;
  /** By plain name, in order of first use. */
  uses: Map<string, number>;
}

/**
 * Keeps the tally of each address, and joins addresses by name. Each joins by one name only: were any shared name
 * enough, one commit from a colleague's machine, or a team's common address, would make two people one.
 */
export class PeopleFollower {
  readonly #db: Database;
  readonly #repo: string;
  readonly #rules: AuthorRules;
  readonly #tallies = new Map<string, Tally>();
  readonly #plainNames = new Map<string, string>();
  readonly #firstNewId: number;
  #nextId: number;

  constructor(db: Database, repo: string, rules: AuthorRules, nextId: number) {
    this.#db = db;
    this.#repo = repo;
    this.#rules = rules;
    this.#firstNewId = this.#nextId = nextId;
  }

  /** The ids of the addresses of the commit's people. Commits come in order. */
  follow(ord: number, { authors, committedAtMs, isMerge }: Commit): number[] {
    const people: number[] = [];
    authors.forEach((author, place) => {
      const { address, uses } = this.#tallyOf(author);
      if (place === 0 && !isMerge) address.commits += 1;
      if (author.kind !== 'person') return;
      people.push(address.id);
      address.lastAtMs = Math.max(address.lastAtMs, committedAtMs);
      // A trailer is typed by another, who often writes a nickname or no name.
      if (place > 0 && uses.size > 0) return;
      const name = this.#plainNames.get(author.name) ?? plainName(author.name);
      this.#plainNames.set(author.name, name);
      uses.set(name, (uses.get(name) ?? 0) + Number(place === 0));
      address.name = author.name;
      address.namedAt = place === 0 ? ord : -1;
    });
    return people;
  }

  /** Writes the tallies, and says whether commits that were followed earlier now count for another person. */
  write(): boolean {
    const [db, repo] = [this.#db, this.#repo];
    const unsettled = new Map<number, Address>();
    for (const { address, uses } of this.#tallies.values()) {
      const written = { ...address, uses: JSON.stringify([...uses]), ...this.#namesOf(uses) };
      // Most are new and have one name, and need not be written a second time.
      if (address.id >= this.#firstNewId && written.otherNames === null) written.joinedBy = written.usualName;
      if (written.usualName !== address.usualName || written.otherNames !== address.otherNames)
        unsettled.set(address.id, written);
      writeAddress(db, repo, written);
    }
    if (unsettled.size === 0) return false;

    // Only an address with several names depends on what the others are called.
    for (const address of readRenamed(db, repo)) unsettled.set(address.id, address);
    const moves = [...unsettled.values()]
      .map((address) => ({ address, to: this.#nameToJoinBy(address) }))
      .filter(({ address, to }) => to !== address.joinedBy);
    const isInCompany = (name: string | null): boolean => readJoined(db, repo, name).length > 1;
    const known = moves.filter(({ address }) => address.id < this.#firstNewId);
    const hasLeft = known.some(({ address }) => isInCompany(address.joinedBy));
    for (const { address, to } of moves) writeAddress(db, repo, { ...address, joinedBy: to });
    return hasLeft || known.some(({ to }) => isInCompany(to));
  }

  #namesOf(uses: ReadonlyMap<string, number>): Pick<Address, 'usualName' | 'otherNames'> {
    const total = uses.values().reduce((sum, count) => sum + count, 0);
    const least = Math.max(1, Math.min(WELL_USED.commits, total * WELL_USED.share));
    const [usualName = null, ...others] = [...uses]
      .sort(([, a], [, b]) => b - a)
      .filter(([name, count], rank) => (rank === 0 || count >= least) && this.#rules.joins(name))
      .map(([name]) => name);
    return { usualName, otherNames: others.length === 0 ? null : JSON.stringify(others) };
  }

  /** Its usual name. If no other address has that, it goes with the first that usually has one of its other names. */
  #nameToJoinBy(first: Address): string | null {
    const bearersOf = (name: string | null): Address[] => readBearers(this.#db, this.#repo, name);
    const passed: (string | null)[] = [];
    let address = first;
    while (!passed.includes(address.usualName)) {
      const { usualName, otherNames } = address;
      if (otherNames === null || bearersOf(usualName).length > 1) return usualName;
      passed.push(usualName);
      address = (JSON.parse(otherNames) as string[]).flatMap(bearersOf)[0] ?? address;
    }
    // Addresses that lead to each other must agree on a name.
    return passed.slice(passed.indexOf(address.usualName)).sort()[0] ?? null;
  }

  #tallyOf(author: Author): Tally {
    const key = addressOf(author);
    const known = this.#tallies.get(key);
    if (known) return known;
    const address = readAddress(this.#db, this.#repo, 'address', key) ?? {
      id: this.#nextId++,
      address: key,
      name: author.name,
      namedAt: -1,
      uses: '[]',
      usualName: null,
      otherNames: null,
      joinedBy: null,
      commits: 0,
      lastAtMs: 0,
    };
    const uses = new Map(JSON.parse(address.uses) as [string, number][]);
    const tally = { address, uses };
    this.#tallies.set(key, tally);
    return tally;
  }
}
