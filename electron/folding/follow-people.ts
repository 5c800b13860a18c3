import { type Author, type AuthorRules, addressOf, plainName } from '../facts/authors.ts';
import type { Commit } from '../facts/raw-tables.ts';
import type { Database } from '../sqlite/database.ts';
import { type Address, readAddress, readJoined, writeAddress } from '../warehouse/stored-addresses.ts';

interface Tally {
  address: Address;
  /** By plain name, in order of first use. */
  uses: Map<string, number>;
  isStored: boolean;
}

/**
 * Keeps the tally of each address. Addresses are joined by the name that each was used with most: were any shared
 * name enough, one commit from a colleague's machine would make two people one.
 */
export class PeopleFollower {
  readonly #db: Database;
  readonly #repo: string;
  readonly #rules: AuthorRules;
  readonly #tallies = new Map<string, Tally>();
  readonly #plainNames = new Map<string, string>();
  #nextId: number;

  constructor(db: Database, repo: string, rules: AuthorRules, nextId: number) {
    this.#db = db;
    this.#repo = repo;
    this.#rules = rules;
    this.#nextId = nextId;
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
    const moved: [address: Address, wasJoinedBy: string | null][] = [];
    for (const { address, uses, isStored } of this.#tallies.values()) {
      const [mostUsed] = uses.entries().reduce((most, use) => (use[1] > most[1] ? use : most), ['', -1]);
      const joinedBy = this.#rules.joins(mostUsed) ? mostUsed : null;
      const written = { ...address, uses: JSON.stringify([...uses]), joinedBy };
      if (isStored && joinedBy !== address.joinedBy) moved.push([written, address.joinedBy]);
      writeAddress(this.#db, this.#repo, written);
    }
    const hasOthers = (name: string | null, id: number): boolean =>
      readJoined(this.#db, this.#repo, name).some((other) => other.id !== id) ||
      moved.some(([other, was]) => other.id !== id && was !== null && was === name);
    return moved.some(([{ id, joinedBy }, was]) => hasOthers(was, id) || hasOthers(joinedBy, id));
  }

  #tallyOf(author: Author): Tally {
    const key = addressOf(author);
    const known = this.#tallies.get(key);
    if (known) return known;
    const stored = readAddress(this.#db, this.#repo, 'address', key);
    const address = stored ?? {
      id: this.#nextId++,
      address: key,
      name: author.name,
      namedAt: -1,
      uses: '[]',
      joinedBy: null,
      commits: 0,
      lastAtMs: 0,
    };
    const uses = new Map(JSON.parse(address.uses) as [string, number][]);
    const tally = { address, uses, isStored: stored !== undefined };
    this.#tallies.set(key, tally);
    return tally;
  }
}
