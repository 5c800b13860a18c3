import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { diffOf, viewOf } from '../../shared/binary-views.ts';
import { BINARY_VIEWS, type BinaryFacts, binaryFacts } from '../../shared/contract/binary-facts.ts';
import {
  TARGETS,
  type Target,
  compile,
  compileStrippedGo,
  compileUniversal,
  llvm,
  wrapInComponent,
} from './compile.fixture.ts';
import { MAX_BINARY_BYTES, readBinary, readBinaryBytes } from './read-binary.ts';

const folder = mkdtempSync(join(tmpdir(), 'nornir-binary-'));
afterAll(() => rmSync(folder, { recursive: true }));

const builds = new Map<string, string>();
function built(target: Target, ...flags: string[]): string {
  const key = [target, ...flags].join();
  if (!builds.has(key)) builds.set(key, compile(folder, target, ...flags));
  return builds.get(key)!;
}

const read = (path: string) => binaryFacts.parse(readBinaryBytes(path, readFileSync(path)));
const symbol = ({ symbols }: BinaryFacts, name: string) => symbols.find((each) => each.name === name)!;
const section = ({ sections }: BinaryFacts, name: string) => sections.find((each) => each.name === name)!;
const targets = Object.keys(TARGETS) as Target[];
const withSymbols = targets.filter((target) => target !== 'pe');
const elves = targets.filter((target) => target.startsWith('elf'));

test.each(targets)("%s: every view sums to the file's size, and sections are llvm-objdump's", (target) => {
  const facts = read(built(target));
  expect(facts.format).toBe(target.split(',')[0]);
  for (const by of BINARY_VIEWS)
    expect(viewOf(facts, by).reduce((sum, { bytes }) => sum + bytes, 0)).toBe(
      readFileSync(built(target)).length,
    );

  const theirs = new Map<string, number>();
  for (const [, name, size, type] of llvm('objdump', '-h', built(target)).matchAll(
    /^ *\d+ (\S+) +(\w+) \w+ *(.*)$/gm,
  )) {
    if (type !== 'BSS' && parseInt(size!, 16) > 0)
      theirs.set(name!.toLowerCase(), (theirs.get(name!.toLowerCase()) ?? 0) + parseInt(size!, 16));
  }
  const ours = facts.sections
    .filter(({ name }) => !/^(\[|__LINKEDIT)/.test(name))
    .map(({ name, bytes }) => [name.replace(/^__\w+,/, '').toLowerCase(), bytes] as const);
  expect(new Map(ours)).toEqual(theirs);
});

test.each(withSymbols)('%s: copies are joined under their generic, and a diff names it', (target) => {
  const [before, after] = [read(built(target)), read(built(target, '-DMORE'))];
  expect(before.note).toBeNull();
  expect(symbol(before, 'shop::cart::total')).toMatchObject({ crate: 'shop', copies: 1 });
  expect(symbol(before, 'shop::show::<u8>')).toMatchObject({ crate: 'shop', generic: 'shop::show' });
  const changes = diffOf(before, after, 'generic');
  expect(changes.find(({ copiesAfter }) => copiesAfter > 0)).toMatchObject({
    name: 'app::twice',
    copiesBefore: 2,
    copiesAfter: 4,
  });
  expect(changes.reduce((sum, { delta }) => sum + delta, 0)).toBe(after.fileBytes - before.fileBytes);
});

test.each(elves)("%s: own sizes are llvm-nm's, and aliases share their bytes", (target) => {
  const facts = read(built(target));
  const listed = llvm('nm', '-SC', built(target));
  for (const name of [
    'start',
    'plain',
    'same',
    'local',
    'hidden(int)',
    'app::table',
    'app::zeroed',
    'app::Shape::area()',
  ]) {
    const line = listed.split('\n').find((each) => each.endsWith(` ${name}`))!;
    expect([name, symbol(facts, name).ownBytes]).toEqual([name, parseInt(line.split(' ')[1]!, 16)]);
  }
  expect(symbol(facts, 'app::zeroed').bytes).toBeLessThan(100);
  expect(symbol(facts, 'local').bytes).toBeGreaterThan(40);
  expect(symbol(facts, 'app::Shape::Shape()').copies).toBe(1);
  expect(section(facts, '.data').unclaimedBytes).toBe(0);
  expect(facts.symbols.filter(({ name }) => name.startsWith('$'))).toEqual([]);
});

test('an ELF symbol is charged its entries, names, unwinding, exception table and relocations', () => {
  const facts = read(built('elf'));
  // In both .symtab and .dynsym, each with its name.
  const listing = (name: string) => 2 * (24 + name.length + 1);
  expect(symbol(facts, 'app::table').bytes).toBe(400 + listing('_ZN3app5tableE'));
  expect(symbol(facts, 'pointers').bytes).toBe(16 + listing('pointers') + 2 * 24);

  const address = /^(\w+) T start$/m.exec(llvm('nm', built('elf')))![1]!.slice(8);
  const frames = llvm('dwarfdump', '--eh-frame', built('elf'));
  const frameBytes =
    4 + parseInt(new RegExp(`^\\w+ (\\w+) \\w+ FDE .* pc=${address}`, 'm').exec(frames)![1]!, 16);
  const { ownBytes, bytes } = symbol(facts, 'start');
  expect(bytes).toBe(ownBytes + listing('start') + frameBytes + 8);
  expect(section(facts, '.gcc_except_table')).toMatchObject({ unclaimedBytes: 0 });
  expect(section(facts, '.eh_frame_hdr').unclaimedBytes).toBe(12);
});

test('a Mach-O symbol reaches to the next, and a universal file joins its programs', () => {
  const [intel, arm, both] = [built('mach-o'), built('mach-o, arm64'), compileUniversal(folder)].map(
    read,
  ) as [BinaryFacts, BinaryFacts, BinaryFacts];
  expect(section(arm, '__TEXT,__text').unclaimedBytes).toBe(0);
  // Two instructions: the constant, and the return.
  expect(symbol(arm, 'shop::cart::total').ownBytes).toBe(8);
  expect(section(both, 'arm64 __TEXT,__text').bytes).toBe(section(arm, '__TEXT,__text').bytes);
  expect(symbol(both, 'start')).toMatchObject({
    copies: 2,
    bytes: symbol(intel, 'start').bytes + symbol(arm, 'start').bytes,
  });
});

test('what a stripped Mach-O still exports ends where the next function starts', () => {
  const bare = join(folder, 'bare');
  llvm('strip', built('mach-o, arm64'), '-o', bare);
  const [whole, stripped] = [read(built('mach-o, arm64')), read(bare)];
  expect(stripped.note).toContain('only the symbols that it exports');
  expect(stripped.symbols).not.toEqual([]);
  for (const { name, ownBytes } of stripped.symbols) expect(ownBytes).toBe(symbol(whole, name).ownBytes);
});

test('a wasm name counts past the imports, and a component is read through', () => {
  const facts = read(built('wasm'));
  // The length, no locals, `i32.const 1` and the end; with optimising off, there is more around them.
  const optimised = read(built('wasm', '-O2'));
  expect(symbol(optimised, 'shop::cart::total').ownBytes).toBe(5);
  expect(symbol(optimised, 'call').ownBytes).toBe(9);
  expect(section(facts, 'code').unclaimedBytes).toBe(1);
  expect(readBinaryBytes('component', wrapInComponent(built('wasm'))).symbols).toEqual(facts.symbols);
});

test.each<[Target, string, RegExp]>([
  ['elf', '-s', /only the symbols that it exports.*before it is stripped/],
  ['wasm', '-s', /only the symbols that it exports.*name section/],
  ['pe', '-s', /Only a PE file's sections/],
])('%s: a stripped file says why there is no more', (target, flag, note) => {
  const facts = read(built(target, flag));
  expect(facts.note).toMatch(note);
  expect(facts.symbols.map(({ name }) => name)).not.toContain('hidden(int)');
});

test('a file with no sections is still counted, as is what follows it', () => {
  const packed = join(folder, 'packed');
  llvm('objcopy', '--strip-sections', built('elf'), packed);
  appendFileSync(packed, 'payload');
  expect(read(packed)).toMatchObject({ symbols: [], note: expect.stringContaining('only its sections') });
  expect(read(packed).sections.map(({ name }) => name)).toContain('[segment 1]');
  expect(section(read(packed), '[trailing bytes]').bytes).toBe(7);
});

test("Go's table gives a stripped file its functions", () => {
  const { symbols, note } = read(compileStrippedGo(folder));
  expect(note).toContain("Go's own table");
  // Its code, name, row, record and tables of values.
  expect(symbols).toMatchObject([
    { name: 'main.main', crate: 'main', ownBytes: 24, bytes: 24 + 10 + 8 + 44 + 3 },
    {
      generic: 'example.com/shop/cart.Sum',
      crate: 'example.com/shop/cart',
      ownBytes: 40,
      bytes: 40 + 40 + 8 + 52 + 5,
    },
  ]);
});

test('a real Go program is put down to its packages', async () => {
  const paths = process.env.PATH!.split(delimiter).map((each) => join(each, 'promtool'));
  const facts = await readBinary(realpathSync(paths.find(existsSync)!));
  expect(symbol(facts, 'main.main').ownBytes).toBeGreaterThan(1000);
  expect(symbol(facts, 'net/http.(*Client).do').crate).toBe('net/http');
  const text = facts.sections.find(({ name }) => name.endsWith('text'))!;
  expect(text.unclaimedBytes / text.bytes).toBeLessThan(0.1);
});

test.each(targets)('%s: a file that is cut short, or not yet filled in, is refused by name', (target) => {
  const bytes = readFileSync(built(target));
  // A PE file ends in padding.
  for (const length of [0, 5, 70, bytes.length >> 1, bytes.length - (target === 'pe' ? 512 : 1)])
    expect(() => readBinaryBytes('app', bytes.subarray(0, length))).toThrow(
      /^app is cut short or still being written/,
    );
  const filled = { pe: 0x180, wasm: 8 }[target as string] ?? 64;
  expect(() => readBinaryBytes('app', Buffer.from(bytes).fill(0, filled))).toThrow(
    /^app is cut short or still being written/,
  );
});

test('what is no binary, too large or still growing is refused by name', async () => {
  const path = join(folder, 'odd');
  const refusal = (message: string) => ({ code: 'usage', message: expect.stringContaining(message) });
  await expect(readBinary(path)).rejects.toMatchObject(refusal(`${path}: there is no such file`));
  await expect(readBinary(folder)).rejects.toMatchObject(refusal(`${folder} is a folder`));
  execFileSync('mkfifo', [`${path}.pipe`]);
  await expect(readBinary(`${path}.pipe`)).rejects.toMatchObject(refusal('is not a plain file'));
  for (const [bytes, message] of [
    ['#!/bin/sh\n', 'is not an ELF, Mach-O, wasm or PE binary'],
    ['\xca\xfe\xba\xbe\0\0\0\x34', 'is not an ELF'],
    ['!<arch>\n', 'is an archive'],
  ] as const) {
    writeFileSync(path, bytes, 'latin1');
    await expect(readBinary(path)).rejects.toMatchObject(refusal(`${path} ${message}`));
  }
  truncateSync(path, MAX_BINARY_BYTES + 1);
  await expect(readBinary(path)).rejects.toMatchObject(refusal('more than 4,000,000,000 bytes'));
});

test('a file that changes just after it was read is refused', async () => {
  const path = join(folder, 'growing');
  writeFileSync(path, readFileSync(built('wasm')));
  vi.setSystemTime(statSync(path).mtime);
  onTestFinished(() => void vi.useRealTimers());
  const reading = readBinary(path);
  appendFileSync(path, '\0\x02\x01x');
  await expect(reading).rejects.toThrow(`${path} is still being written`);
});

test('entries that all name one long string are refused, not read over and over', () => {
  const source = Array.from({ length: 300 }, (_, n) => `.globl s${n}; s${n}: nop`).join('\n');
  writeFileSync(join(folder, 'many.s'), `${source}\n${'x'.repeat(50_000)}: nop\n`);
  execFileSync('clang', ['--target=x86_64-linux-gnu', '-c', 'many.s'], { cwd: folder });
  const bytes = readFileSync(join(folder, 'many.o'));
  const table = parseInt(
    /\.symtab +SYMTAB +\w+ (\w+)/.exec(llvm('readelf', '-SW', join(folder, 'many.o')))![1]!,
    16,
  );
  // The long one is local, and so comes first.
  for (let n = 2; n < 302; n++) bytes.copy(bytes, table + 24 * n, table + 24, table + 28);
  expect(() => readBinaryBytes('app', bytes)).toThrow('app is damaged: its tables point at the same bytes');
});
