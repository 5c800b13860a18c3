import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../git/repository.fixture.ts';
import { saveFile } from './save-file.ts';

test('replaces a file through its link, and keeps its mode', async () => {
  const folder = temporaryFolder();
  const [file, link] = [join(folder, 'räv.csv'), join(folder, 'latest.csv')];
  writeFileSync(file, 'old', { mode: 0o600 });
  symlinkSync(file, link);
  await saveFile(link, 'nytt år');
  expect(readFileSync(file, 'utf8')).toBe('nytt år');
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toHaveLength(2);
});

test('a write that is cut short, as on a full disk, leaves the old file whole and nothing else', () => {
  const folder = temporaryFolder();
  const file = join(folder, 'ledger.json');
  writeFileSync(file, 'old');
  const script = `const { saveFile } = await import(process.argv[1]);
    await saveFile(process.argv[2], 'x'.repeat(100_000)).catch((error) => console.log(error.message));`;
  const node = [
    process.execPath,
    '--input-type=module',
    '-e',
    script,
    join(import.meta.dirname, 'save-file.ts'),
    file,
  ];
  const { stdout } = spawnSync('sh', ['-c', 'ulimit -f 8 && exec "$@"', 'sh', ...node], { encoding: 'utf8' });
  expect(stdout).toBe(
    `Could not write ${file}: it is larger than a file may be here. The file that was there is unchanged.\n`,
  );
  expect(readFileSync(file, 'utf8')).toBe('old');
  expect(readdirSync(folder)).toEqual(['ledger.json']);
});

test.each([
  ['absent/ledger.json', 'its folder does not exist'],
  ['file/ledger.json', 'its folder does not exist'],
  ['.', 'it is a folder'],
])('names the cause for %s', async (path, cause) => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'file'), '');
  await expect(saveFile(join(folder, path), 'new')).rejects.toThrow(
    `Could not write ${join(folder, path)}: ${cause}.`,
  );
});
