import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { compile } from '../binary/compile.fixture.ts';
import { CLI } from '../engine/engine.fixture.ts';
import { startProgram } from '../engine/program.fixture.ts';

const folder = mkdtempSync(join(tmpdir(), 'nornir-binary-'));
afterAll(() => rmSync(folder, { recursive: true }));
const [old, fresh] = [compile(folder, 'elf'), compile(folder, 'elf', '-DMORE')];
const binary = (...args: string[]) => startProgram([process.execPath, CLI, 'binary', ...args]).ended;

test("show needs no workspace, sums to the file's size, and prints a name as text", async () => {
  const hostile = join(folder, 'hostile');
  writeFileSync(hostile, readFileSync(old, 'latin1').replaceAll('guarded', '\x1b[2J\nab'), 'latin1');
  const [json, text] = await Promise.all([
    binary('show', old, '--by', 'generic', '--json'),
    binary('show', hostile, '--by', 'symbol', '--limit', '20'),
  ]);
  const { rows, ...rest } = JSON.parse(json.stdout) as { rows: { bytes: number }[] };
  expect(rest).toEqual({
    format: 'elf',
    fileBytes: statSync(old).size,
    by: 'generic',
    note: null,
    total: rows.length,
  });
  expect(rows).toContainEqual({ name: 'app::twice', bytes: expect.any(Number), copies: 2 });

  const lines = text.stdout.trimEnd().split('\n').slice(3);
  expect(lines).toHaveLength(21);
  expect(lines.reduce((sum, line) => sum + parseInt(line.replace(',', '')), 0)).toBe(statSync(old).size);
  expect(text.stdout).toContain('\\u001b[2J\\nab');
});

test('diff names the generic and its copies, and exits 1 only past the budget', async () => {
  const delta = statSync(fresh).size - statSync(old).size;
  const [within, past, notBinary] = await Promise.all([
    binary('diff', old, fresh, '--max-growth', `${delta}B`),
    binary('diff', old, fresh, '--max-growth', `${delta - 1}B`, '--json'),
    binary('diff', old, import.meta.filename),
  ]);
  expect(within).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/generic\n.* 2 → 4 {2}app::twice\n/),
  });
  expect(past).toMatchObject({ status: 1, stderr: expect.stringContaining(`grew by ${delta} bytes`) });
  expect(JSON.parse(past.stdout)).toMatchObject({ by: 'generic', delta, allowed: delta - 1 });
  expect(notBinary).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('binary.test.ts is not an ELF'),
  });
});
