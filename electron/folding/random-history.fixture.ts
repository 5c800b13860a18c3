import { DAY_MS, SECOND_MS } from '../../shared/time.ts';
import { type TestRepository, createRepository } from '../git/repository.fixture.ts';
import { IGNORE_REVS } from '../republish/ignored-commits.ts';
import { PEOPLE, type Random, SETTINGS, editSource, pathMaker, pick } from './random-sources.fixture.ts';

interface Commit {
  mark: number;
  parents: Commit[];
  files: ReadonlyMap<string, string>;
  id?: string;
}

function under(folder: string, { files }: Commit): [string, string][] {
  return Array.from(files, ([path, text]) => [folder + path, text]);
}

/** A real repository that is pushed to at random. One git writes each push, so that many seeds can be run. */
export class RandomHistory {
  readonly repository: TestRepository = createRepository(undefined, '--bare');
  readonly #random: Random;
  readonly #newPath: () => string;
  readonly #commits: Commit[] = [];
  readonly #heads: Commit[] = [];
  /** The last commit of another history that was merged under a folder. */
  #imported: { tip: Commit; folder: string } | undefined;
  #script = '';
  #day = 0;

  constructor(random: Random) {
    this.#random = random;
    this.#newPath = pathMaker(random);
  }

  /** Gives the new head. */
  push(): string {
    const head = this.#nextHead(this.#heads.at(-1));
    const unwritten = this.#commits.filter(({ id }) => id === undefined);
    const marks = unwritten.map(({ mark }) => `get-mark :${mark}\n`).join('');
    const ids = this.repository.pipe(this.#script + marks, 'fast-import', '--quiet', '--force').split('\n');
    unwritten.forEach((commit, at) => (commit.id = ids[at]));
    this.#script = '';
    this.#heads.push(head);
    return head.id!;
  }

  #nextHead(head: Commit | undefined): Commit {
    const random = this.#random;
    if (head === undefined) return this.#grow(undefined, 8);
    let earlier = head;
    for (let back = random(6); back > 0; back--) earlier = earlier.parents[0] ?? earlier;
    const branch = (from: Commit | undefined) => this.#grow(from, 1 + random(3));
    return pick(random, [
      ...Array(9).fill(() => this.#grow(head, 1)),
      ...Array(2).fill(() => branch(head)),
      ...Array(4).fill(() => this.#merge(head, branch(earlier), earlier)),
      // The old head becomes a second parent.
      () => this.#merge(branch(earlier), head, earlier),
      () => this.#merge(head, branch(undefined), undefined),
      ...Array(2).fill(() => this.#mergeSubtree(head, branch)),
      // The member's own files move into a folder, as another history is merged.
      () => {
        const other = branch(undefined);
        return this.#commit([head, other], new Map([...under('app/', head), ...other.files]));
      },
      ...Array(2).fill(() => this.#commit([head], new Map(head.files).set(IGNORE_REVS, this.#someIds()))),
      // A force-push, and one back to an earlier head.
      () => branch(earlier),
      () => pick(random, this.#heads.slice(-3)),
    ])();
  }

  /** Imports a history, or pulls the one that was imported, which a force-push may have dropped since. */
  #mergeSubtree(head: Commit, branch: (from: Commit | undefined) => Commit): Commit {
    const last = this.#random(3) === 0 ? undefined : this.#imported;
    const [tip, folder] = [
      branch(last?.tip),
      last?.folder ?? pick(this.#random, ['src/', 'libs/one/', 'vendor/']),
    ];
    this.#imported = { tip, folder };
    const others = [...head.files].filter(
      ([path]) => !last?.tip.files.has(path.slice(folder.length)) || !path.startsWith(folder),
    );
    return this.#commit([head, tip], new Map([...others, ...under(folder, tip)]));
  }

  /** Whole or abbreviated, and not always of the head's history. */
  #someIds(): string {
    const chosen = this.#commits.filter(({ id }) => id !== undefined && this.#random(3) === 0);
    return chosen.map(({ id }) => `${id!.slice(0, pick(this.#random, [8, 40]))}\n`).join('');
  }

  #grow(from: Commit | undefined, count: number): Commit {
    let head = from;
    while (count-- > 0) {
      const files = new Map(head?.files);
      for (let edits = this.#random(4); edits > 0; edits--) this.#edit(files);
      head = this.#commit(head ? [head] : [], files);
    }
    return head!;
  }

  #edit(files: Map<string, string>): void {
    const random = this.#random;
    const [path, kind] = [this.#newPath(), random(12)];
    const present = files.size === 0 ? undefined : pick(random, [...files.keys()]);
    if (kind === 0) {
      const name = pick(random, Object.keys(SETTINGS));
      files.set(name, SETTINGS[name]!(random(4)));
    } else if (kind <= 3 && present !== undefined) {
      const text = files.get(present)!;
      files.delete(present);
      if (kind > 1) files.set(path, text);
    } else {
      files.set(path, editSource(random, path, files.get(path)));
    }
  }

  /** What the second changed wins, mostly. Now and then the merge makes an edit of its own. */
  #merge(first: Commit, second: Commit, base: Commit | undefined): Commit {
    const files = new Map(first.files);
    for (const path of new Set([...second.files.keys(), ...(base?.files.keys() ?? [])])) {
      const text = second.files.get(path);
      if (text === base?.files.get(path) || this.#random(8) === 0) continue;
      if (text === undefined) files.delete(path);
      else files.set(path, text);
    }
    if (this.#random(4) === 0) this.#edit(files);
    return this.#commit([first, second], files);
  }

  #commit(parents: Commit[], files: Commit['files']): Commit {
    const random = this.#random;
    const commit = { mark: this.#commits.length + 1, parents, files };
    this.#commits.push(commit);
    // Out of order at times, as real clocks are. Whole days put commits on the very edge of a window.
    this.#day += pick(random, [0, 1, 1, 10, 30, 60, -20, 200]);
    const seconds = (Date.UTC(2024, 0, 1) + this.#day * DAY_MS) / SECOND_MS;
    const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const trailers = Array.from(
      { length: pick(random, [0, 0, 0, 1, 2]) },
      () => `\n${pick(random, ['Co-authored-by', 'Co-authored-by', 'Assisted-by'])}: ${pick(random, PEOPLE)}`,
    );
    this.#script += [
      `reset refs/heads/main\ncommit refs/heads/main\nmark :${commit.mark}\n`,
      `committer ${pick(random, PEOPLE)} ${seconds} +0000\n`,
      data(`${pick(random, ['Fix', 'Change'])} number ${commit.mark}\n${trailers.join('')}`),
      ...parents.map(({ id, mark }, at) => `${at === 0 ? 'from' : 'merge'} ${id ?? `:${mark}`}\n`),
      'deleteall\n',
      ...Array.from(files, ([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    ].join('');
    return commit;
  }
}
