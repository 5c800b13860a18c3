import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Needs no library, so that clang links it for any system. MORE adds two copies of `app::twice`. */
const PROGRAM = String.raw`
#ifdef __APPLE__
#define NAMED(name) asm("_" name)
#else
#define NAMED(name) asm(name)
#endif
namespace app {
template <class T> T twice(T value) { return value + value; }
struct Shape { Shape(); virtual int area(); };
Shape::Shape() {}
int Shape::area() { return 4; }
int table[100] = {1};
int zeroed[5000];
}
static int hidden(int at) { return app::table[at] + app::zeroed[at]; }
int legacy() NAMED("_ZN4shop4cart5total17h0123456789abcdefE");
int legacy() { return 1; }
int v0() NAMED("_RINvCs1234_4shop4showhEB2_");
int v0() { return 2; }
int (*pointers[])() = {legacy, v0};
#ifdef __ELF__
extern "C" int plain() { return 3; }
extern "C" int same() __attribute__((alias("plain")));
__thread int local[10] = {1};
struct Guard { ~Guard() { app::table[0] = 0; } };
extern "C" int guarded() { Guard guard; return pointers[0](); }
#endif
#ifdef __wasm__
extern "C" int imported();
extern "C" int call() { return imported(); }
#endif
extern "C" int start() {
  int sum = app::twice(1) + app::twice<char>(2) + hidden(3);
#ifdef MORE
  sum += app::twice<short>(4) + app::twice<unsigned>(5);
#endif
  return sum;
}`;

/** Go's table of functions as Go 1.20 lays it out, for two functions of 24 and 40 bytes. */
const GO_PROGRAM = String.raw`
asm(".text; .fill 72, 1, 0x90; .section .gopclntab, \"a\";"
  "0: .long 0xfffffff1; .byte 0, 0, 1, 8; .quad 2, 0, 0, 1f-0b, 0, 0, 2f-0b, 3f-0b;"
  "1: .asciz \"main.main\"; .asciz \"example.com/shop/cart.Sum[go.shape.int]\";"
  "2: .byte 0,  2, 24, 0,  2, 4, 16, 36, 0;"
  "3: .long 0, 20, 32, 64, 72;"
  ".long 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0;"
  ".long 32, 10, 0, 0, 4, 1, 0, 1, 0, 0, 0x01000000, 4, 0");`;

const ELF = ['-shared', '-fPIC', '-funwind-tables'];
const MACH_O = [
  '-Wl,-e,_start',
  '-Wl,-undefined,dynamic_lookup',
  '-mlinker-version=600',
  '-fasynchronous-unwind-tables',
];
export const TARGETS = {
  elf: ['--target=x86_64-linux-gnu', ...ELF],
  'elf, 32 bits': ['--target=i386-linux-gnu', ...ELF],
  'elf, big-endian': ['--target=aarch64_be-linux-gnu', ...ELF],
  'elf, thumb': ['--target=thumbv7-linux-gnueabi', ...ELF],
  'elf, object': ['--target=x86_64-linux-gnu', '-c'],
  'mach-o': ['--target=x86_64-apple-macos11', ...MACH_O],
  'mach-o, arm64': ['--target=arm64-apple-macos11', ...MACH_O],
  wasm: ['--target=wasm32', '-Wl,--no-entry,--export-all,--allow-undefined'],
  pe: ['--target=x86_64-windows-gnu', '-Wl,-e,start', '-g'],
};
export type Target = keyof typeof TARGETS;

/** Runs one of LLVM's tools, from the folder of clang's own. */
export function llvm(tool: string, ...args: string[]): string {
  const program = execFileSync('clang', [`-print-prog-name=llvm-${tool}`], { encoding: 'utf8' }).trim();
  return execFileSync(program, args, { encoding: 'utf8', maxBuffer: Infinity });
}

function link(folder: string, source: string, flags: string[]): string {
  const own = mkdtempSync(join(folder, 'build-'));
  writeFileSync(join(own, 'app.cpp'), source);
  const common = ['-nostdlib', '-fno-rtti', '-fuse-ld=lld', '-w', 'app.cpp', '-o', 'app.bin'];
  execFileSync('clang', [...common, ...flags], { cwd: own, stdio: 'pipe' });
  return join(own, 'app.bin');
}

/** Builds the program in a new folder inside `folder`, and returns its path. */
export function compile(folder: string, target: Target, ...flags: string[]): string {
  return link(folder, PROGRAM, [...TARGETS[target], ...flags]);
}

export function compileUniversal(folder: string): string {
  const programs = [compile(folder, 'mach-o'), compile(folder, 'mach-o, arm64')];
  llvm('lipo', '-create', ...programs, '-output', `${programs[0]}.fat`);
  return `${programs[0]}.fat`;
}

export function compileStrippedGo(folder: string): string {
  return link(folder, GO_PROGRAM, ['--target=x86_64-linux-gnu', '-static', '-s']);
}

/** A component with `module` as its one section. */
export function wrapInComponent(module: string): Buffer {
  const bytes = readFileSync(module);
  const length = [0, 7, 14, 21].map((shift) => ((bytes.length >> shift) & 127) | (shift < 21 ? 128 : 0));
  return Buffer.concat([Buffer.from('0061736d0d00010001', 'hex'), Buffer.from(length), bytes]);
}
