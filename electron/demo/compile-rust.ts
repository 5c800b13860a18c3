import { crc32 } from 'node:zlib';
import { type WasmFunction, writeWasm } from './write-wasm.ts';

// A newcomer may have no compiler, so this stands in for one. The modules are valid, and their functions' sizes follow
// the source, but they do not compute what the source says.

/** Each function of a library, with its length in terms and the types that it is copied for. */
const LIBRARIES: Record<string, [name: string, terms: number, types?: string][]> = {
  std: [
    ['core::fmt::write', 110],
    ['core::fmt::Formatter::pad', 160],
    ['core::panicking::panic_fmt', 14],
    ['core::slice::sort::stable::driftsort_main', 70, 'i64 u32 u16'],
    ['alloc::raw_vec::finish_grow', 24, 'i64 u32 u16 u8'],
    ['alloc::fmt::format', 60],
    ['dlmalloc::Dlmalloc::malloc', 380],
    ['dlmalloc::Dlmalloc::free', 120],
  ],
  serde: [
    ['serde::de::Visitor::visit_seq', 64, 'i64 u32 u16'],
    ['serde::de::Error::invalid_type', 40],
  ],
  rand: [
    ['rand::Rng::random_range', 36, 'i64 u32'],
    ['rand_chacha::refill_wide', 210],
  ],
};
const BEST_BY_TERMS = 44;

const termsOf = (seed: string, length: number): number[] =>
  Array.from({ length }, (_, at) => crc32(`${seed}${at}`) % 5000);

function routinesOf(crate: string, path: string, source: string): WasmFunction[] {
  const module = [crate, ...path.replace(/^src\/|\.rs$/g, '').split('/')].join('::');
  return Array.from(source.matchAll(/^(?:pub )?fn (\w+)\(.*?^\}/gms)).flatMap(([body, routine]) => {
    const name = `${module}::${routine}`;
    const types = new Set(Array.from(body.matchAll(/largest::<(\w+)>/g), ([, type]) => type));
    // As if `largest` were inlined: each caller's closure then earns `best_by` one more copy.
    const copies = Array.from(types, (type) => ({
      name: `${crate}::event::best_by::<${type}, ${name}::{closure#0}>`,
      terms: termsOf('best_by', BEST_BY_TERMS),
    }));
    return [{ name, terms: Array.from(body.matchAll(/\w+/g), ([word]) => crc32(word) % 5000) }, ...copies];
  });
}

/** The module of a demo crate, from the text of its files under src/ by path. */
export function compileRust(crate: string, requires: string[], sources: Map<string, string>): Buffer {
  const linked = ['std', ...requires].flatMap((library) => LIBRARIES[library] ?? []);
  return writeWasm([
    ...[...sources].flatMap(([path, source]) => routinesOf(crate, path, source)),
    ...linked.flatMap(([name, length, types]) =>
      (types?.split(' ').map((type) => `${name}::<${type}>`) ?? [name]).map((copy) => ({
        name: copy,
        terms: termsOf(name, length),
      })),
    ),
  ]);
}
