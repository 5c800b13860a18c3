import { MAX_BINARY_NAME_LENGTH } from '../../../shared/contract/binary-facts.ts';
import type { Layout } from '../layout.ts';
import { cppOrigin, respellCpp } from './cpp.ts';
import { openDemangler } from './demangle.ts';
import { goOrigin } from './go.ts';
import { type Impl, joinBlanketImpls, rustOrigin } from './rust.ts';

/** What a symbol is a copy of. */
export interface Origin {
  generic: string;
  crate: string | undefined;
  impl?: Impl;
}

export interface Names {
  name: string;
  generic: string;
  crate: string;
  /** A part that the compiler split off a function, and so no copy of it. */
  isPiece: boolean;
}

/** One of what compilers and linkers append: a number, the name of a pass, or a library's version. */
const SUFFIX = /^(?:\d+|llvm|cold|part|isra|constprop|lto_priv|localalias|specialized|__uniq|[\dA-F]{8,})$/;
const PIECE = /\.(?:cold|part)\b/;
/** Data with no name in the source, which each build numbers anew. */
const NUMBERED =
  /^(GCC_except_table|OUTLINED_FUNCTION|(?:\.L|l_)?anon(?=\.)|(?:\.L|l_)?alloc(?=_[\da-f]{32}))[._]?[\da-f][\da-f.]*$/;
const LEGACY_HASH = /17h[\da-f]{16}E$/;
/** As wasm's tools leave them in a name that they have demangled. */
const PRINTED_HASHES = /::h[\da-f]{16}$|(?<=\w)\[[\da-f]{8,16}\]/g;

export function shorten(name: string): string {
  if (name.length <= MAX_BINARY_NAME_LENGTH) return name;
  // A slice would keep all of the long name in memory.
  return Buffer.from(`${name.slice(0, MAX_BINARY_NAME_LENGTH - 1)}…`).toString();
}

function withoutSuffixes(raw: string): string {
  const version = raw.indexOf('@');
  let name = version > 0 ? raw.slice(0, version) : raw;
  for (
    let dot = name.lastIndexOf('.');
    dot > 0 && SUFFIX.test(name.slice(dot + 1));
    dot = name.lastIndexOf('.')
  )
    name = name.slice(0, dot);
  return name;
}

type Named = Origin & { name: string };

function nameOne(raw: string, isGo: boolean, demangle: (mangled: string) => string | null): Named {
  const bare = withoutSuffixes(raw);
  const isMangled = bare.startsWith('_R') || bare.startsWith('_Z');
  if (isGo && !isMangled && bare.includes('.')) {
    const name = shorten(raw.replace(/\.abi(?:0|internal)$/, ''));
    return { name, ...goOrigin(name) };
  }
  const demangled = isMangled ? demangle(bare) : null;
  if (demangled !== null) {
    const isRust = bare.startsWith('_R') || LEGACY_HASH.test(bare);
    const name = shorten(isRust ? demangled : respellCpp(demangled));
    return { name, ...(isRust ? rustOrigin(name, bare) : cppOrigin(name)) };
  }
  if (!bare.includes('::') && !bare.includes('(')) {
    const name = shorten(NUMBERED.exec(bare)?.[1] ?? bare) || '[unnamed]';
    return { name, generic: name, crate: undefined };
  }
  const name = shorten(bare.replaceAll(PRINTED_HASHES, ''));
  return { name, ...(/\)(?: const)?$/.test(name) ? cppOrigin(name) : rustOrigin(name, '')) };
}

/** The names of each of the layout's symbols, without what differs from one build to the next. */
export function nameSymbols({ symbols, isGo }: Layout): Names[] {
  const demangle = openDemangler();
  const named = symbols.map(({ name }) => nameOne(name, isGo, demangle));
  joinBlanketImpls(named);
  return named.map(({ name, generic, crate }, index) => ({
    name,
    generic: shorten(generic),
    crate: shorten(crate || '[no crate]'),
    isPiece: !isGo && PIECE.test(symbols[index]?.name ?? ''),
  }));
}
