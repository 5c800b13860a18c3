import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Source } from '../source.ts';
import { wasmSections } from '../wasm.ts';

/** The package's own entry needs a bundler, and cannot start again after a trap. This is its wasm-bindgen interface. */
interface Exports {
  memory: WebAssembly.Memory;
  __wbindgen_malloc(length: number, alignment: number): number;
  __wbindgen_free(pointer: number, length: number, alignment: number): void;
  demangle_any(pointer: number, length: number): [pointer: number, length: number];
}

// A mangled name can refer to its own parts, so 200 bytes can stand for gigabytes. One name gets this much memory.
const MEMORY_PAGES = 127;
const MEMORY_BYTES = MEMORY_PAGES * 65_536;
/** A file's names may together grow by this factor, and by a few times the memory. Real ones grow by under 3. */
const MAX_GROWTH = 32;
const MEMORY_SECTION = 5;

let compiled: WebAssembly.Module | undefined;
let wasm: Exports | undefined;
let view = Buffer.alloc(0);

/** The package's module, with a greatest size put on its memory. */
function compile(): WebAssembly.Module {
  const bytes = readFileSync(createRequire(import.meta.url).resolve('gecko-profiler-demangle/index_bg.wasm'));
  const memory = wasmSections(Source.of(bytes), 0, bytes.length).find(({ id }) => id === MEMORY_SECTION);
  if (memory === undefined) throw new Error('The demangler has no memory.');
  const end = memory.start + memory.length;
  const limited = Buffer.of(MEMORY_SECTION, 4, 1, 1, bytes.readUInt8(end - 1), MEMORY_PAGES);
  return new WebAssembly.Module(
    Buffer.concat([bytes.subarray(0, memory.headerStart), limited, bytes.subarray(end)]),
  );
}

function start(): Exports {
  const imports = { './index_bg.js': { __wbindgen_init_externref_table: () => undefined } };
  return new WebAssembly.Instance((compiled ??= compile()), imports).exports as unknown as Exports;
}

/** A view of the memory is emptied when that grows. */
function heap({ memory }: Exports): Buffer {
  if (view.length === 0) view = Buffer.from(memory.buffer);
  return view;
}

/**
 * For the names of one file. It gives a Rust or C++ name as its source spells it, without Rust's hashes, and null for
 * one that it cannot read.
 */
export function openDemangler(): (mangled: string) => string | null {
  let allowance = 4 * MEMORY_BYTES;
  return (mangled) => {
    const length = Buffer.byteLength(mangled);
    allowance += MAX_GROWTH * length;
    if (allowance < 0) return null;
    wasm ??= start();
    try {
      const input = wasm.__wbindgen_malloc(length, 1);
      heap(wasm).write(mangled, input);
      const [output, outputLength] = wasm.demangle_any(input, length);
      const text = heap(wasm).toString('utf8', output, output + outputLength);
      wasm.__wbindgen_free(output, outputLength, 1);
      allowance -= outputLength;
      // What it cannot read comes back without its underscore.
      return outputLength === length - 1 && mangled.endsWith(text) ? null : text;
    } catch {
      // It ran out of memory or stack, and is in no known state.
      [wasm, view] = [undefined, Buffer.alloc(0)];
      allowance -= MEMORY_BYTES;
      return null;
    }
  };
}
