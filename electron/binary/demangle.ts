import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** The package's own entry needs a bundler, and cannot start again after a trap. This is its wasm-bindgen interface. */
interface Demangler {
  memory: WebAssembly.Memory;
  __wbindgen_malloc(length: number, alignment: number): number;
  __wbindgen_free(pointer: number, length: number, alignment: number): void;
  demangle_any(pointer: number, length: number): [pointer: number, length: number];
}

let compiled: WebAssembly.Module | undefined;
let demangler: Demangler | undefined;
let heap = Buffer.alloc(0);

function start(): Demangler {
  const file = createRequire(import.meta.url).resolve('gecko-profiler-demangle/index_bg.wasm');
  compiled ??= new WebAssembly.Module(readFileSync(file));
  heap = Buffer.alloc(0);
  const imports = { './index_bg.js': { __wbindgen_init_externref_table: () => undefined } };
  return new WebAssembly.Instance(compiled, imports).exports as unknown as Demangler;
}

/** A view of the memory is emptied when that grows. */
function heapOf({ memory }: Demangler): Buffer {
  if (heap.length === 0) heap = Buffer.from(memory.buffer);
  return heap;
}

/** A Rust or C++ name as its source spells it, without Rust's hashes. Any other name is returned as it is. */
export function demangle(name: string): string {
  if (!name.startsWith('_R') && !name.startsWith('_Z')) return name;
  const wasm = (demangler ??= start());
  try {
    const length = Buffer.byteLength(name);
    const input = wasm.__wbindgen_malloc(length, 1);
    heapOf(wasm).write(name, input);
    const [output, outputLength] = wasm.demangle_any(input, length);
    const text = heapOf(wasm).toString('utf8', output, output + outputLength);
    wasm.__wbindgen_free(output, outputLength, 1);
    // What it cannot read comes back without its underscore.
    return text === name.slice(1) ? name : text;
  } catch {
    // A name that is nested too deeply overflows its stack, which leaves its memory in no known state.
    demangler = undefined;
    return name;
  }
}
