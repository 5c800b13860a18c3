import { posix } from 'node:path';
import type { Census, FileKind, Reading } from '../facts/census.ts';
import type { FactKind } from '../facts/define-fold.ts';
import type { File } from '../facts/raw-tables.ts';
import { FAMILY_OF, languageOf } from './languages.ts';
import { isManifest } from './manifests.ts';

/** Raise it with every change to these lists. */
export const CENSUS_VERSION = 1;

/** Programs in languages that no family reads. They are known only so that a lens can say that it did not read them. */
const UNREAD_ENDINGS = new Set(
  `.ada .adb .asm .astro .bash .bat .cbl .cjsx .clj .cljc .cljs .cob .coffee .cr .cshtml .cu .cuh .dart .el .elm .erl
   .ex .exs .f .f03 .f90 .f95 .fish .fs .fsx .gd .gleam .groovy .hrl .hs .hx .ipynb .jl .kt .kts .lisp .lua .m .ml .mli
   .mm .mojo .nim .odin .pas .php .pl .pm .ps1 .psm1 .purs .pyx .r .razor .rb .res .rkt .s .scala .scm .sh .sol .sv
   .swift .tcl .v .vala .vb .vhd .vhdl .zig .zsh`.split(/\s+/),
);

const UNREAD_MANIFEST =
  /^(pom\.xml|build\.gradle(\.kts)?|build\.sbt|libs\.versions\.toml|Gemfile|.+\.gemspec|composer\.json|.+\.(cs|fs|vb)proj|Directory\.Packages\.props|packages\.config|Package\.swift|Podfile|pubspec\.yaml|mix\.exs|.+\.cabal|conanfile\.txt|vcpkg\.json|environment\.ya?ml|deno\.jsonc?)$/;

/** Those of them that have no generics for a compiler to copy. */
const SCRIPT_ENDINGS = new Set(
  '.bash .bat .fish .ipynb .lua .php .pl .pm .ps1 .psm1 .r .rb .sh .tcl .zsh'.split(' '),
);

/** Whether source with this ending has no such facts to miss. */
export function lacksFacts(ending: string, facts: FactKind): boolean {
  const language = languageOf(`file${ending}`);
  if (language === null) return facts === 'generics' && SCRIPT_ENDINGS.has(ending.toLowerCase());
  return FAMILY_OF[language].lacks?.includes(facts) ?? false;
}

export type Counted = Pick<File, 'path' | 'skipped' | 'problem'>;

/** A manifest that is also a program in a language that is read, such as `vite.config.ts`, counts as source. */
export function kindOf(path: string): FileKind {
  const ending = posix.extname(path) as FileKind;
  if (languageOf(path) !== null) return ending;
  if (isManifest(path)) return 'manifest';
  if (UNREAD_MANIFEST.test(posix.basename(path))) return 'unknown manifest';
  return UNREAD_ENDINGS.has(ending.toLowerCase()) ? ending : 'other';
}

export function readingOf({ skipped, problem }: Counted): Reading {
  return skipped ?? (problem === null ? 'whole' : 'partly');
}

/** The census once these files have gone, and those have come. */
export function recount(before: Census, gone: Iterable<Counted>, come: Iterable<Counted>): Census {
  const census = structuredClone(before);
  const count = (file: Counted, step: number): void => {
    const [counts, reading] = [(census[kindOf(file.path)] ??= {}), readingOf(file)];
    counts[reading] = (counts[reading] ?? 0) + step;
  };
  for (const file of gone) count(file, -1);
  for (const file of come) count(file, 1);
  return Object.fromEntries(
    Object.entries(census).flatMap(([kind, counts]) => {
      const left = Object.entries(counts ?? {}).filter(([, files]) => files > 0);
      return left.length === 0 ? [] : [[kind, Object.fromEntries(left)]];
    }),
  );
}
