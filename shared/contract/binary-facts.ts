import { z } from 'zod';

export const BINARY_FORMATS = ['elf', 'mach-o', 'wasm', 'pe'] as const;
export type BinaryFormat = (typeof BINARY_FORMATS)[number];

export const BINARY_VIEWS = ['section', 'crate', 'symbol', 'generic'] as const;
export type BinaryView = (typeof BINARY_VIEWS)[number];

/** A longer name is cut, and ends in "…". */
export const MAX_BINARY_NAME_LENGTH = 2000;
export const MAX_BINARY_SYMBOLS = 4_000_000;
export const MAX_BINARY_SECTIONS = 500_000;

const name = z.string().max(MAX_BINARY_NAME_LENGTH);
const count = z.int().nonnegative();

/** What lies outside the sections is listed among them, as `[headers]` and `[padding]`. */
const section = z.object({
  name,
  bytes: count,
  /** Those of its bytes that no symbol is charged. */
  unclaimedBytes: count,
});
export type BinarySection = z.infer<typeof section>;

/** All the symbols that have one name once hashes and compiler suffixes are dropped. */
const symbol = z.object({
  /** Demangled: `app::show::<u8>`. */
  name,
  /** Without type arguments: `app::show`. */
  generic: name,
  /** The Rust crate, Go package or top C++ namespace, or else `[no crate]`. */
  crate: name,
  /** Its share of the file: code or data, name, table entries, unwind entry and relocations. */
  bytes: count,
  /** Its size as `nm -S` gives it. Aliases share these bytes, and zeroed data is not in the file. */
  ownBytes: count,
  /** How many symbols. Rust's legacy mangling gives every instantiation the same name. */
  copies: count,
});
export type BinarySymbol = z.infer<typeof symbol>;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** What is known of one build. Every view follows from it, by the functions of `binary-views.ts`. */
export const binaryFacts = z
  .object({
    format: z.enum(BINARY_FORMATS),
    fileBytes: count,
    /** Why there are no symbols, or only some, and how to keep them. */
    note: z.string().max(1000).nullable(),
    /** In the file's order. No two have one name. */
    sections: z.array(section).max(MAX_BINARY_SECTIONS),
    /** In no order. No two have one name. */
    symbols: z.array(symbol).max(MAX_BINARY_SYMBOLS),
  })
  .refine(
    ({ fileBytes, sections, symbols }) =>
      sum(sections.map(({ bytes }) => bytes)) === fileBytes &&
      sum(sections.map(({ unclaimedBytes }) => unclaimedBytes)) + sum(symbols.map(({ bytes }) => bytes)) ===
        fileBytes,
    "The parts do not sum to the file's size.",
  );
export type BinaryFacts = z.infer<typeof binaryFacts>;
