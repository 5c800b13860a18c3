import { describe, expect, test, vi } from 'vitest';
import { ObjectReader } from '../git/read-blobs.ts';
import { createRepository } from '../git/repository.fixture.ts';
import { coverageQueries } from '../queries/coverage.ts';
import type { QueryContext } from '../queries/query-context.ts';
import {
  collectParses,
  deletePublication,
  readPublication,
  readPublications,
} from '../warehouse/publication.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import { type Ingest, RAW_TABLES, createIngest, freshTables, memberOf } from './ingest.fixture.ts';
import { republishMember } from './republish-member.ts';

const LIB = 'pub fn a() -> u8 {\n    b()\n}\n';
const CARGO = '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nlog = "0.4"\n';

const count = ({ db }: Ingest, from: string) => db.prepare(`SELECT count(*) FROM ${from}`).pluck().get();

test('a content id moves only when its rows do', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'lib.rs': LIB, 'Cargo.toml': CARGO, 'notes.md': 'a\n' });
  const { publish } = createIngest();
  let before = await publish(memberOf(repository));
  async function movedBy(change: () => unknown): Promise<string[]> {
    change();
    const after = await publish(memberOf(repository));
    const moved = Object.entries(after.contents).filter(
      ([table, { id }]) => id !== before.contents[table]?.id,
    );
    for (const [table, content] of Object.entries(after.contents)) {
      expect(content.head).toBe(
        moved.some(([name]) => name === table) ? after.head : before.contents[table]?.head,
      );
    }
    before = after;
    return moved.map(([table]) => table);
  }
  const history = ['commits', 'file_changes', 'files'];
  const push = (files: Record<string, string>) => () => repository.commit('Change', files);

  expect(await movedBy(() => undefined)).toEqual([]);
  expect(await movedBy(push({}))).toEqual(['commits']);
  repository.git('checkout', '-b', 'side', 'HEAD^');
  repository.commit('Nothing');
  repository.git('checkout', 'main');
  expect(await movedBy(() => repository.merge('side'))).toEqual(['commits']);
  expect(await movedBy(push({ 'notes.md': 'b\n' }))).toEqual(history);
  expect(await movedBy(() => repository.git('commit', '--amend', '-m', 'Reworded'))).toEqual(['commits']);
  expect(await movedBy(push({ 'lib.rs': `${LIB}// A comment.\n` }))).toEqual(history);
  expect(await movedBy(push({ 'lib.rs': LIB.replace('b()', 'c()') }))).toEqual([
    ...history,
    'call_edges',
    'tokens',
  ]);
  expect(await movedBy(push({ 'Cargo.toml': `${CARGO}# A comment.\n` }))).toEqual(history);
  expect(await movedBy(push({ 'Cargo.toml': CARGO.replace('0.4', '0.5') }))).toEqual([
    ...history,
    'manifest_deps',
  ]);
});

test('a push writes only what it changed, and leaves the facts of other files cached', async () => {
  const repository = createRepository();
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`f${n}.rs`, `fn f${n}() {}\n`]));
  repository.commit('Start', files);
  for (let n = 0; n < 20; n++) repository.git('commit', '--allow-empty', '-m', 'Nothing');
  const { db, publish, tables } = createIngest();
  await publish(memberOf(repository));
  const written = () => db.prepare('SELECT total_changes()').pluck().get() as number;
  const [before, rows] = [tables(), written()];

  repository.commit('Change', { 'f9.rs': LIB });
  await publish(memberOf(repository));
  // The commit (staged, dropped there, and written with its changes), the file and its line in the log, a parse with
  // four rows of facts, its pin and release, the publication.
  expect(written() - rows).toBe(14);
  expect(tables().symbol_facts[0]?.facts).toBe(before.symbol_facts[0]?.facts);
});

test('a change of `exclude` applies without a push, and a removed one gives the rows back', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'lib.rs': LIB, 'fixtures/x.rs': LIB, 'fixtures/Cargo.toml': CARGO });
  const { publish, tables } = createIngest();
  await publish(memberOf(repository));
  await publish(memberOf(repository, { exclude: ['fixtures/**'] }));
  expect(tables()).toMatchObject({ symbol_facts: [{ path: 'lib.rs' }], manifest_deps: [] });
  await publish(memberOf(repository));
  expect(tables()).toEqual(await freshTables(repository));
});

test('a language that is new to the console has its own files read, and no others', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'lib.rs': LIB, 'notes.md': 'a\n', 'main.go': 'package a\nfunc a() {}\n' });
  const { db, publish, tables } = createIngest();
  await publish(memberOf(repository));
  // As a release without Go would have left it.
  db.exec(`UPDATE files SET language = NULL, parse_key = NULL WHERE path = 'main.go';
    UPDATE publications SET fingerprint = fingerprint || 'older'`);

  const read = vi.spyOn(ObjectReader.prototype, 'read');
  await publish(memberOf(repository));
  expect(read.mock.calls.flatMap(([, blobs]) => blobs)).toEqual([
    repository.git('rev-parse', 'HEAD:main.go'),
  ]);
  expect(tables()).toEqual(await freshTables(repository));
});

test('a broken manifest and a file with syntax errors are reported, and the rest is published', async () => {
  const repository = createRepository();
  repository.commit('Start', {
    'Cargo.toml': CARGO,
    'web/package.json': '{',
    'lib.rs': `${LIB}fn (`,
    'a.png': '\0',
  });
  const { db, publish, tables } = createIngest();
  await publish(memberOf(repository));
  expect(tables().manifest_deps).toContainEqual(expect.objectContaining({ path: 'Cargo.toml', name: 'log' }));
  expect(tables().symbol_facts[0]?.facts[0]?.name).toBe('a');
  const context = { warehouse: db, workspace: { members: ['app'] } } as QueryContext;
  expect(coverageQueries['members.skippedFiles']({ repo: 'app', limit: 2 }, context)).toEqual({
    total: 3,
    files: [
      { path: 'lib.rs', reason: expect.stringMatching(/^syntax errors: read in part \(line \d+\)$/) },
      { path: 'web/package.json', reason: expect.stringMatching(/JSON/) },
    ],
  });

  repository.commit('Mend', { 'web/package.json': '{}', 'lib.rs': LIB });
  await publish(memberOf(repository));
  expect(tables().files.filter(({ problem }) => problem !== null)).toEqual([]);
});

describe('parses', () => {
  test('are shared by members, and collected in batches once nothing refers to them', async () => {
    const repository = createRepository();
    repository.commit('Start', { 'a.rs': LIB, 'copy.rs': LIB, 'b.py': 'x = 1\n', 'c.go': 'package c\n' });
    const ingest = createIngest();
    const { db } = ingest;
    await Promise.all(['one', 'two'].map((name) => ingest.publish(memberOf(repository, { name }))));
    expect(count(ingest, 'parses')).toBe(3);

    deletePublication(db, 'one');
    expect(collectParses(db, 2)).toBe(0);
    expect(readPublications(db).map(({ repo }) => repo)).toEqual(['two']);
    expect(ingest.tables('two')).toEqual(await freshTables(repository));

    deletePublication(db, 'two');
    expect([collectParses(db, 2), collectParses(db, 2), collectParses(db, 2)]).toEqual([2, 1, 0]);
    for (const table of RAW_TABLES) expect(count(ingest, table)).toBe(0);
  });

  test('that a running republish has stored or counts on are not collected', async () => {
    const repository = createRepository();
    // The new mailmap makes the republish wait for git once more, after its parses are stored.
    repository.commit('Start', { 'a.rs': LIB, 'b.py': 'x = 1\n', '.mailmap': '\n' });
    const { db, publish, tables } = createIngest();
    let turn = setImmediate(function collect() {
      collectParses(db, 100);
      turn = setImmediate(collect);
    });
    await publish(memberOf(repository)).finally(() => clearImmediate(turn));
    expect(tables()).toEqual(await freshTables(repository));
  });
});

test('a republish that fails, or whose member is removed meanwhile, publishes nothing', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'lib.rs': LIB });
  const ingest = createIngest();
  const { db } = ingest;
  const member = memberOf(repository);
  const publication = await ingest.publish(member);
  const dir = mirrorDir(ingest.dataDir, 'app');
  repository.commit('More');
  const mirror = await ingest.fetch(member);

  const lost = { ...mirror, head: 'a'.repeat(40) };
  await expect(republishMember(db, { member, mirror: lost, mirrorDir: dir })).rejects.toThrow(/damaged/);
  expect(readPublication(db, 'app')).toEqual(publication);

  const republish = republishMember(db, { member, mirror, mirrorDir: dir });
  deletePublication(db, 'app');
  await expect(republish).rejects.toThrow(/removed/);
  expect(count(ingest, 'commits')).toBe(0);
});

test('a file past a limit is listed with the limit, and the rest is published', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'lib.rs': LIB, 'deep.py': `x = ${'['.repeat(20_000)}${']'.repeat(20_000)}` });
  const { publish, tables } = createIngest();
  await publish(memberOf(repository));
  expect(tables().files).toMatchObject([
    { path: 'deep.py', problem: 'not parsed: nested more than 10,000 deep' },
    { path: 'lib.rs', problem: null },
  ]);
});

test('a member with too many files is refused, and keeps the rows that it had', async () => {
  const repository = createRepository();
  repository.commit('Start', { 'lib.rs': LIB });
  const { publish, tables } = createIngest();
  await publish(memberOf(repository));
  repository.commitManyFiles(9);
  await expect(publish(memberOf(repository))).rejects.toThrow('more than 500,000 files');
  expect(tables().files).toMatchObject([{ path: 'lib.rs' }]);
});
