import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Files, type TestRepository, createRepository } from '../git/repository.fixture.ts';
import { collectParses } from '../warehouse/publication.ts';
import { createIngest, memberOf } from './ingest.fixture.ts';

// For a longer search: PUSH_RUNS=200 PUSH_SEED=7 vitest run push-by-push
const RUNS = Number(process.env.PUSH_RUNS ?? 5);
const SEED = Number(process.env.PUSH_SEED ?? 1);

const STEMS = ['lib', 'a', 'b', 'vendor/c'];
const PATHS = ['rs', 'py'].flatMap((extension) => STEMS.map((stem) => `src/${stem}.${extension}`));
const PEOPLE = ['developer', 'reviewer', 'bot'];

/** Versions of one file are alike enough for git to follow a rename, and two files are not. */
function sourceOf(path: string, version: number): string {
  const name = `f${PATHS.indexOf(path)}`;
  const sum = Array.from({ length: 16 }, (_, n) => `\n        + ${name}_${n} * ${n}`).join('');
  return path.endsWith('.rs')
    ? `mod a; mod b; use crate::a::x; use crate::b::y;\npub fn ${name}<T>(t: T) -> u8 {\n    if t { f${version}(1) } else { 0${sum} }\n}
fn spare() -> u8 {\n    0${sum}\n}\n#[test]\nfn check() { ${name}(1); }\n`
    : `from . import a, b\ndef ${name}(t):\n    return (t or f${version + 4}(1)${sum})\ndef _spare():\n    return (0${sum})\n`;
}

/** Files that change how the others, or the whole history, are read. */
const SETTINGS: Record<string, (version: number) => string> = {
  '.mailmap': (version) => `Person ${version} <${PEOPLE[version % 3]}@example.org> <reviewer@example.org>\n`,
  '.gitattributes': (version) => `src/${STEMS[version]}.* ${version === 3 ? '-' : ''}linguist-vendored\n`,
  'Cargo.toml': (version) =>
    version === 3 ? '[' : `[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nlog = "${version}"\n`,
};

const version = fc.nat(3);
const path = fc.constantFrom(...PATHS);
const author = fc.record({
  author: fc.constantFrom(...PEOPLE),
  // Out of order, as real clocks are.
  date: fc.nat(500).map((day) => new Date(Date.UTC(2024, 0, day)).toISOString()),
});
const edit = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      write: fc.uniqueArray(path, { minLength: 1, maxLength: 4 }),
      version,
      by: author,
    }),
  },
  { weight: 3, arbitrary: fc.record({ move: fc.nat(7), to: path, by: author }) },
  { weight: 1, arbitrary: fc.record({ remove: fc.nat(9), by: author }) },
  {
    weight: 2,
    arbitrary: fc.record({ set: fc.constantFrom(...Object.keys(SETTINGS)), version, by: author }),
  },
);
const edits = fc.array(edit, { minLength: 1, maxLength: 2 });
const push = fc.record({
  // `merge-into`: main is merged into the branch, which then becomes main, so the old head is a second parent.
  kind: fc.constantFrom('commit', 'force', 'reset', 'merge', 'merge', 'merge-into', 'unrelated'),
  back: fc.nat(2),
  edits,
});
type ValueOf<A> = A extends fc.Arbitrary<infer T> ? T : never;

function applyEdit(repository: TestRepository, change: ValueOf<typeof edit>): void {
  const files: Files = {};
  if ('write' in change) for (const one of change.write) files[one] = sourceOf(one, change.version);
  else if ('set' in change) files[change.set] = SETTINGS[change.set]!(change.version);
  else {
    const present = repository.git('ls-files').split('\n').filter(Boolean);
    const chosen = present.at(-1 - (('move' in change ? change.move : change.remove) % present.length));
    if (chosen && 'remove' in change) files[chosen] = null;
    else if (chosen && 'to' in change && chosen !== change.to)
      repository.git('mv', '--force', chosen, prepared(change.to));
  }
  repository.commit('write' in change ? 'Fix a fault' : 'Tidy', files, change.by);

  function prepared(target: string): string {
    repository.write({ [target]: '' });
    return target;
  }
}

function applyPush(repository: TestRepository, { kind, back, edits }: ValueOf<typeof push>): void {
  const base = repository
    .git('rev-list', '--first-parent', `--max-count=${back + 1}`, 'main')
    .split('\n')
    .at(-1)!;
  if (kind === 'force' || kind === 'reset') repository.git('reset', '--hard', base);
  if (kind === 'merge' || kind === 'merge-into') repository.git('checkout', '-b', 'side', base);
  if (kind === 'unrelated') repository.git('switch', '--orphan', 'side');
  if (kind !== 'reset') for (const change of edits) applyEdit(repository, change);
  if (kind === 'merge-into') {
    repository.merge('main');
    repository.git('branch', '-M', 'main');
  } else if (kind === 'merge' || kind === 'unrelated') {
    repository.git('checkout', 'main');
    repository.merge('side');
    repository.git('branch', '-D', 'side');
  }
}

test(
  'rows reached push by push equal those of a fresh build, in every raw table, feed and lens',
  { timeout: RUNS * 60_000 },
  async () => {
    const other = createRepository();
    other.commit('Start', { 'Cargo.toml': SETTINGS['Cargo.toml']!(1).replace('app', 'other') });
    const start = async () => {
      const ingest = createIngest();
      await ingest.publish(memberOf(other, { name: 'other' }));
      return ingest;
    };

    await fc.assert(
      fc.asyncProperty(fc.array(push, { minLength: 4, maxLength: 7 }), async (pushes) => {
        const repository = createRepository();
        const member = memberOf(repository);
        for (const n of [0, 1, 2, 3, 2])
          repository.commit(
            'Grow',
            Object.fromEntries(PATHS.slice(0, 6).map((one) => [one, sourceOf(one, n)])),
          );
        const running = await start();
        let publication = await running.publish(member);
        for (const one of pushes) {
          running.fold();
          applyPush(repository, one);
          publication = await running.publish(member);
          collectParses(running.db, 100);
        }

        const fresh = await start();
        const idsOf = ({ contents }: typeof publication) => Object.values(contents).map(({ id }) => id);
        expect(idsOf(publication)).toEqual(idsOf(await fresh.publish(member)));
        expect(running.tables()).toEqual(fresh.tables());
        expect(running.fold()).toEqual(fresh.fold());
        expect(fresh.tables().commits).toHaveLength(Number(repository.git('rev-list', '--count', 'main')));
      }),
      { seed: SEED, numRuns: RUNS, endOnFailure: true },
    );
  },
);
