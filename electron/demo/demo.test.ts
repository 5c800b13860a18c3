import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Clock } from '../../shared/clock.ts';
import { readBinaries } from '../builds/binaries-db.ts';
import { listBuilds } from '../builds/build-rows.ts';
import type { Change } from '../../shared/contract/changes.ts';
import { startEngine } from '../engine/engine.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { runGit } from '../git/run-git.ts';
import { FOLDS } from '../lenses/folds.ts';
import { createIngest } from '../republish/ingest.fixture.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { STEPS_A_ROUND } from './agent-work.ts';
import { startDemo } from './demo.ts';
import { generateWorkspace } from './generate-workspace.ts';
import { ensureRepository, growRepository } from './grow-repository.ts';
import type { Hands, Project } from './invent-history.ts';

const git = async (dir: string, ...args: string[]) => (await runGit(dir, args)).toString().trim();

test('the demo gives every feed and lens something to show, from code without errors', async () => {
  const demo = await startDemo(temporaryFolder());
  await demo.stop();
  const { members, warnings } = readWorkspaceFile(demo.workspaceFile, FOLDS);
  expect(warnings).toEqual([]);
  const wasm = readFileSync(members[0]!.binaries![0]!.path);
  const { builds } = readBinaries(demo.dataDir, (db) => listBuilds(db, ['engine']));
  expect(WebAssembly.validate(wasm)).toBe(true);
  expect(builds[0]).toMatchObject({
    fileBytes: wasm.length,
    commit: await git(members[0]!.path!, 'rev-parse', 'HEAD'),
  });
  expect(new Set(builds.map(({ fileBytes }) => fileBytes)).size).toBeGreaterThan(10);

  const { publish, fold, tables } = createIngest();
  await Promise.all(members.map(publish));

  const emptyFolds = members.map(({ name }) => {
    expect(tables(name).files.filter(({ problem, skipped }) => problem ?? skipped)).toEqual([]);
    return [name, Object.entries(fold(name)).flatMap(([lens, rows]) => (rows.length === 0 ? [lens] : []))];
  });
  // Only Rust and Go have generics to cost, Go forbids cycles, and only the two Rust members share packages.
  expect(Object.fromEntries(emptyFolds)).toEqual({
    engine: [],
    protocol: [],
    dashboard: ['version_skew', 'generic_cost'],
    pipeline: ['version_skew', 'generic_cost'],
    gateway: ['import_cycles', 'version_skew'],
  });
});

test("the agents' commits each introduce or fix one finding, and the members' next mistakes all differ", async () => {
  const folder = temporaryFolder();
  const shape = { name: 'demo', members: 5, commits: 30, files: 2, nowMs: Date.now(), poll: '1h' };
  const { workspaceFile } = await generateWorkspace(folder, { ...shape, agentCommits: STEPS_A_ROUND + 1 });
  const engine = await startEngine({ workspaceFile, dataDir: join(folder, 'data'), role: 'sync' });
  onTestFinished(() => engine.stop());
  const { request } = engine.connect('operator');
  await request('chain.sync', {});
  await request('changes.workOut', {});
  const { changes } = await request('changes.list', { kind: 'agent' });

  const byMember = [...Map.groupBy(changes, ({ repo }) => repo).values()];
  expect(byMember.map((own) => own.map(({ introduced, fixed }) => introduced.length + fixed.length))).toEqual(
    Array(5).fill([...Array(STEPS_A_ROUND).fill(1), 0]),
  );
  const rulesOf = (some: Change[]) =>
    new Set(some.flatMap(({ introduced }) => introduced.map(({ rule }) => rule)));
  expect([rulesOf(changes).size, rulesOf(byMember.map(([latest]) => latest!)).size]).toEqual([6, 5]);
});

test('the demo commits until it is stopped, and the next start keeps its commits and its file', async () => {
  const timers = new Set<() => void>();
  const clock: Clock = {
    now: Date.now,
    after(_delayMs, callback) {
      const fire = () => timers.delete(fire) && callback();
      timers.add(fire);
      return () => timers.delete(fire);
    },
  };
  const folder = temporaryFolder();
  const engine = join(folder, 'repositories', 'engine.git');
  const demo = await startDemo(folder, clock);
  const before = await git(engine, 'rev-parse', 'HEAD');
  [...timers][0]!();
  await demo.stop();
  expect(timers.size).toBe(0);

  appendFileSync(demo.workspaceFile, 'target_lag = "1s"\n');
  await (await startDemo(folder, clock)).stop();
  expect(await git(engine, 'rev-parse', 'HEAD^')).toBe(before);
  expect(readWorkspaceFile(demo.workspaceFile, FOLDS).targetLagMs).toBe(1000);
});

test('a history grown in steps is the one grown at once, and its people work as they do without agents', async () => {
  const project: Project = {
    name: 'app',
    language: 'python',
    files: 8,
    requires: { httpx: '>=0.27' },
    agents: { firstMistake: 'downgrade', older: { httpx: '>=0.23' } },
  };
  const seconds = (by: Hands, commits: number, from: number, to: number) => ({
    by,
    commits,
    fromMs: from * 1000,
    toMs: to * 1000,
  });
  const [whole, stepwise, alone] = ['a', 'b', 'c'].map((name) => join(temporaryFolder(), name)) as [
    string,
    string,
    string,
  ];
  await ensureRepository(whole, project, seconds('people', 60, 0, 60), seconds('agents', 8, 20, 60));
  await ensureRepository(stepwise, project, seconds('people', 30, 0, 30), seconds('agents', 2, 20, 30));
  await growRepository(stepwise, project, seconds('people', 30, 30, 60), seconds('agents', 6, 30, 60));
  expect(await git(stepwise, 'rev-parse', 'HEAD')).toBe(await git(whole, 'rev-parse', 'HEAD'));

  // So a demo from a release that had no agents goes on where it was.
  await ensureRepository(alone, project, seconds('people', 60, 0, 60));
  expect(await git(alone, 'rev-parse', 'HEAD:app/core')).toBe(await git(whole, 'rev-parse', 'HEAD:app/core'));
});
