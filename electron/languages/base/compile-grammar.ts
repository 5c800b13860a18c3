import { setFlagsFromString } from 'node:v8';

/** Those of C++ and C# are over it. */
const LARGE_BYTES = 4 * 2 ** 20;
/** All are on by default. Without them V8 compiles each function at once, quickly, and for good. */
const TIERING_FLAGS = ['wasm-lazy-compilation', 'wasm-dynamic-tiering', 'wasm-tier-up'];

/**
 * V8 is kept from optimising a large grammar. Its lexer is one huge function, on which Node 24 would spend 260 MB and over a
 * second after the first few lines of C. There is no such option for one module, so the flags are turned for this call.
 */
export function compileGrammar(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const flags = bytes.length > LARGE_BYTES ? TIERING_FLAGS : [];
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}

/**
 * For a process that will parse only a few files, before it loads a grammar. V8 would spend a quarter of a second on
 * optimising the parser, finish too late to help, and hold up the exit. Where there is much to parse, this costs a tenth.
 */
export function putOffOptimisingGrammars(): void {
  setFlagsFromString('--wasm-tiering-budget=2000000000');
}
