import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Clock } from '../../shared/clock.ts';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { runGit } from '../git/run-git.ts';
import { FOLDS } from '../lenses/folds.ts';
import { createIngest } from '../republish/ingest.fixture.ts';
import { readWorkspaceFile } from '../workspace/workspace-file.ts';
import { startDemo } from './demo.ts';
import { ensureRepository, growRepository } from './grow-repository.ts';
import type { Project } from './invent-history.ts';

const git = async (dir: string, ...args: string[]) => (await runGit(dir, args)).toString().trim();

test('the demo gives every feed and lens something to show, from code without errors', async () => {
  const demo = await startDemo(temporaryFolder());
  await demo.stop();
  const { members, warnings } = readWorkspaceFile(demo.workspaceFile, FOLDS);
  expect(warnings).toEqual([]);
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

test('a history grown in steps is the one grown at once', async () => {
  const project: Project = { name: 'app', language: 'python', files: 8, requires: {} };
  const [whole, stepwise] = [join(temporaryFolder(), 'a'), join(temporaryFolder(), 'b')];
  await ensureRepository(whole, project, { commits: 60, fromMs: 0, toMs: 60_000 });
  await ensureRepository(stepwise, project, { commits: 25, fromMs: 0, toMs: 25_000 });
  await growRepository(stepwise, project, { commits: 35, fromMs: 25_000, toMs: 60_000 });
  expect(await git(stepwise, 'rev-parse', 'HEAD')).toBe(await git(whole, 'rev-parse', 'HEAD'));
});
