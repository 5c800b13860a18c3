// Takes each rule out of a copy of the source, and checks that its test then fails. An argument picks rules by name.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Mutation } from './mutation.ts';
import { MUTATIONS } from './mutations.ts';

const root = join(import.meta.dirname, '../..');
const copy = mkdtempSync(join(tmpdir(), 'nornir-mutations-'));

/** How many tests fail. A mutant that does not load fails none, and so does not count as caught. */
function failuresOf({ file, find, replace, tests, test }: Mutation): number {
  const source = readFileSync(join(root, file), 'utf8');
  const parts = source.split(find);
  if (parts.length !== 2) throw new Error(`${file} has ${parts.length - 1} of: ${find}`);
  writeFileSync(join(copy, file), parts.join(replace));
  const report = join(copy, 'report.json');
  rmSync(report, { force: true });
  const only = test === undefined ? ['--bail=1'] : ['-t', test];
  const vitest = join(root, 'node_modules/vitest/vitest.mjs');
  spawnSync(process.execPath, [vitest, 'run', tests, ...only, '--reporter=json', `--outputFile=${report}`], {
    cwd: copy,
  });
  writeFileSync(join(copy, file), source);
  return (JSON.parse(readFileSync(report, 'utf8')) as { numFailedTests: number }).numFailedTests;
}

try {
  for (const part of ['electron', 'shared', 'package.json', 'vitest.config.ts'])
    cpSync(join(root, part), join(copy, part), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  for (const mutation of MUTATIONS.filter(({ rule }) => rule.includes(process.argv[2] ?? ''))) {
    const caught = failuresOf(mutation) > 0;
    console.log(`${caught ? 'caught  ' : 'SURVIVED'}  ${mutation.rule}`);
    if (!caught) process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true, force: true });
}
