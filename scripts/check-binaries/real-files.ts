import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readBinary } from '../../electron/binary/read-binary.ts';
import { readLayout } from '../../electron/binary/read-layout.ts';
import { Source } from '../../electron/binary/source.ts';
import { viewOf } from '../../shared/binary-views.ts';
import { BINARY_VIEWS, type BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { formatCount, formatShare } from '../../shared/describe.ts';
import { type Disagreement, type Outcome, share } from '../check-lenses/check.ts';
import { outputOf, rustToolchain } from './programs.ts';

/** Its package holds one Rust program, unstripped, for macOS and for Linux on two processors. */
const MACH_O_PACKAGE = 'dpdm-fast@1.0.14';
const MODULES = join(import.meta.dirname, '../../node_modules');

export interface RealFile {
  path: string;
  /** The share of its bytes that must be put down to symbols. */
  leastInSymbols?: number;
  /** The same Go program before stripping, which says how large its functions are. */
  unstripped?: string;
}

export function gatherRealFiles(scratch: string): RealFile[] {
  const { cargo, driver } = rustToolchain();
  const goRoot = outputOf('go', ['env', 'GOROOT']).trim();
  const [go, gofmt] = [join(goRoot, 'bin/go'), join(goRoot, 'bin/gofmt')];
  const stripped = join(scratch, 'gofmt-stripped');
  outputOf('llvm-strip', [gofmt, '-o', stripped]);
  const archive = outputOf('npm', ['pack', '--silent', MACH_O_PACKAGE], { cwd: scratch }).trim();
  outputOf('tar', ['-xzf', archive], { cwd: scratch });
  const others = [
    driver,
    join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'bin/rustup'),
    go,
    gofmt,
    ...['aarch64-apple-darwin', 'x86_64-apple-darwin', 'aarch64-unknown-linux-musl'].map((target) =>
      join(scratch, 'package/target', target, 'release/dpdm'),
    ),
    join(MODULES, 'web-tree-sitter/debug/web-tree-sitter.wasm'),
    join(MODULES, 'better-sqlite3/prebuilds/win32-x64.node'),
  ];
  return [
    { path: cargo, leastInSymbols: 0.85 },
    ...others.map((path) => ({ path })),
    { path: stripped, unstripped: gofmt },
  ];
}

type Sized = readonly [name: string, bytes: number];

/** Those with bytes in the file, named as the tool names them. */
function theirSections(path: string, format: BinaryFacts['format']): Sized[] {
  if (format === 'elf') {
    const lines = outputOf('readelf', ['-SW', path]).matchAll(/^ *\[ *\d+\] (\S+) +(\S+) +\w+ \w+ (\w+)/gm);
    return [...lines].flatMap(([, name = '', type, size = '']) =>
      type === 'NOBITS' || name === 'NULL' ? [] : [[name, parseInt(size, 16)] as const],
    );
  }
  return [...outputOf('llvm-size', ['-A', path]).matchAll(/^(\S+) +(\d+) +\d+$/gm)]
    .map(([, name = '', size]) => [/^[A-Z]+$/.test(name) ? name.toLowerCase() : name, Number(size)] as const)
    .filter(([name]) => !/^__(?:\w*bss|common)$/.test(name));
}

function sumByName(sizes: Sized[]): Map<string, number> {
  const sums = new Map<string, number>();
  for (const [name, bytes] of sizes) if (bytes > 0) sums.set(name, (sums.get(name) ?? 0) + bytes);
  return sums;
}

function compareSections(path: string, { format, sections }: BinaryFacts): [number, Disagreement[]] {
  const theirs = sumByName(theirSections(path, format));
  const ours = sumByName(
    sections
      .filter(({ name }) => !/^(?:\[|__LINKEDIT)/.test(name))
      .map(({ name, bytes }) => [name.replace(/^__\w+,/, ''), bytes]),
  );
  const names = [...new Set([...theirs.keys(), ...ours.keys()])];
  const differing = names.filter((name) => ours.get(name) !== theirs.get(name));
  const example = (name: string): string => `${name}: ${ours.get(name)}, and they say ${theirs.get(name)}`;
  return [names.length, differing.map((name) => ({ kind: 'a section differs', example: example(name) }))];
}

/** `nm` gives sizes for ELF only. Symbols are compared as the file spells them, before any are joined. */
function compareSymbols({ path, unstripped }: RealFile): [number, Disagreement[]] {
  const ours = readLayout(Source.of(readFileSync(path))).symbols.map(({ name, size }) => `${size} ${name}`);
  const theirs = [
    ...outputOf('nm', ['-S', '-p', unstripped ?? path]).matchAll(/^\w+ (\w{8,}) \w (.*)$/gm),
  ].map(([, size = '', name]) => `${parseInt(size, 16)} ${name}`);
  // Go's table has only functions, names them without their calling convention, and gives a mere marker no size.
  const [wanted, found] =
    unstripped === undefined
      ? [theirs, new Set(ours)]
      : [
          ours.filter((line) => !line.startsWith('0 ')),
          new Set(theirs.map((line) => line.replace(/\.abi0$/, ''))),
        ];
  const missing = wanted.filter((line) => !found.has(line));
  return [wanted.length, missing.map((example) => ({ kind: "a symbol's size differs", example }))];
}

export async function checkRealFile(file: RealFile): Promise<Outcome> {
  const facts = await readBinary(file.path);
  const { format, fileBytes } = facts;
  const sum = (rows: { bytes: number }[]): number => rows.reduce((total, { bytes }) => total + bytes, 0);
  const size = readFileSync(file.path).length;
  const unequal = BINARY_VIEWS.filter((by) => sum(viewOf(facts, by)) !== size);
  const [sections, sectionsDiffering] = compareSections(file.path, facts);
  const [symbols, symbolsDiffering] = format === 'elf' ? compareSymbols(file) : [0, []];
  const disagreements = [
    ...unequal.map((example) => ({ kind: "a view does not sum to the file's size", example })),
    ...sectionsDiffering,
    ...symbolsDiffering,
  ];
  return {
    agreement: [
      `${format}, ${formatCount(fileBytes)} bytes, ${formatShare(sum(facts.symbols), fileBytes)} in symbols`,
      `${share(BINARY_VIEWS.length - unequal.length, BINARY_VIEWS.length)} views sum to that`,
      `${share(sections - sectionsDiffering.length, sections)} sections are equal`,
      `${share(symbols - symbolsDiffering.length, symbols)} sizes that nm gives are equal`,
    ],
    disagreements,
    passed: disagreements.length === 0 && sum(facts.symbols) >= (file.leastInSymbols ?? 0) * fileBytes,
  };
}
