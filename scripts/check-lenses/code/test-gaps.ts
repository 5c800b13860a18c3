import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { callGraph } from '../../../electron/feeds/call-graph.ts';
import { importGraph } from '../../../electron/feeds/import-graph.ts';
import { foldAlone } from '../../../electron/folding/fold-alone.ts';
import { tablesOf } from '../../../electron/languages/source.fixture.ts';
import { isTestPath } from '../../../electron/languages/test-path.ts';
import { testGaps } from '../../../electron/lenses/test-gaps.ts';
import { type Check, type Disagreement, share } from '../check.ts';
import { type Sources, readSources } from '../sources.ts';

const BAR = 0.9;
const ROOT = join(import.meta.dirname, '../../..');
const FOLDERS = ['electron', 'renderer', 'shared'];

/** Istanbul's format, by absolute path. */
type Coverage = Record<
  string,
  { fnMap: Record<string, { decl: { start: { line: number } } }>; f: Record<string, number> }
>;

function runUnitTests(tests: string[], output: string): Coverage {
  const include = FOLDERS.map((folder) => `--coverage.include=${folder}/**/*.{ts,tsx}`);
  const report = ['--coverage', '--coverage.reporter=json', `--coverage.reportsDirectory=${output}`];
  execFileSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...tests, ...report, ...include], {
    cwd: ROOT,
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(readFileSync(join(output, 'coverage-final.json'), 'utf8')) as Coverage;
}

/** The project with only some of its tests, and the fixtures that those import: a quicker check. */
async function withTestsUnder(folders: readonly string[]): Promise<Sources> {
  const sources = readSources(ROOT, FOLDERS);
  const { rows } = foldAlone(importGraph, { ...(await tablesOf(sources)), manifest_deps: [] });
  const kept = new Set(
    Object.keys(sources).filter(
      (path) => !isTestPath(path) || folders.some((folder) => path.startsWith(`${folder}/`)),
    ),
  );
  for (const path of kept) for (const row of rows) if (row.path === path) kept.add(row.target);
  return Object.fromEntries(Object.entries(sources).filter(([path]) => kept.has(path)));
}

export const testGapsCheck: Check = {
  name: 'test_gaps',
  against: "the coverage of this project's unit tests",
  async run({ cached, scratch }) {
    const sources = await withTestsUnder(process.env.TESTS_UNDER?.split(' ') ?? FOLDERS);
    const tests = Object.keys(sources).filter((path) => path.includes('.test.'));
    const coverage = cached(`coverage ${ROOT} ${JSON.stringify(sources)}`, () =>
      runUnitTests(tests, scratch()),
    );
    const tables = await tablesOf(sources);
    const feeds = {
      call_graph: foldAlone(callGraph, tables).rows,
      import_graph: foldAlone(importGraph, { ...tables, manifest_deps: [] }).rows,
      git_heat: [],
    };
    const listed = new Set(
      foldAlone(testGaps, { ...tables, ...feeds }).rows.map(({ path, line }) => `${path}:${line}`),
    );

    const total = { functions: 0, listed: 0, neverRun: 0, both: 0 };
    const disagreements: Disagreement[] = [];
    for (const { path, facts } of tables.symbol_facts) {
      const file = coverage[join(ROOT, path)];
      if (!file || isTestPath(path)) continue;
      for (const { name, line, kind, parent } of facts) {
        const counts = Object.entries(file.fnMap).flatMap(([id, { decl }]) =>
          decl.start.line === line ? [file.f[id]] : [],
        );
        if (counts.length === 0 || (kind === 'value' && parent !== undefined)) continue;
        const [isListed, neverRan] = [listed.has(`${path}:${line}`), counts.every((count) => count === 0)];
        total.functions++;
        total.listed += Number(isListed);
        total.neverRun += Number(neverRan);
        total.both += Number(isListed && neverRan);
        if (isListed !== neverRan)
          disagreements.push({
            kind: isListed ? 'listed, but a test ran it' : "not listed, and never run on a test's own thread",
            example: `${path}:${line} ${name}`,
          });
      }
    }
    return {
      agreement: [
        `${share(total.both, total.listed)} of the listed functions never ran`,
        `${share(total.both, total.neverRun)} of those that never ran are listed, among ${total.functions} functions`,
      ],
      disagreements,
      passed: total.listed > 0 && total.both >= BAR * total.listed,
    };
  },
};
