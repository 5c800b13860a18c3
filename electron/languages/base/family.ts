import type { FactKind } from '../../facts/define-fold.ts';
import type { ManifestDep } from '../../facts/manifest-dep.ts';
import type { Language } from '../../facts/raw-tables.ts';
import type { Visibility } from '../../facts/source-facts.ts';
import type { Extractor } from './collector.ts';
import type { Format } from './manifest-format.ts';
import type { ImportInput, Resolver } from './resolver.ts';
import type { Respelling } from './respell.ts';

/** How a family's names and files behave, as far as feeds and lenses ask. */
export interface Traits {
  /** Where a top-level name is seen without an import. */
  unit: 'file' | 'folder';
  /** Where a private name can be used. */
  privacy: 'unit' | 'member';
  /** The folder whose files see a function of this file, where functions have a `visibility`. */
  seenUnder?(path: string, visibility: Visibility): string;
  /** Files of these stems are known to other files by their folder's name. */
  folderStems: readonly string[];
  /** What a bare name can mean when the top level of its unit has no such function. */
  unboundName: 'nothing' | 'nested in the unit' | 'any free function';
  /**
   * What `a` can be in `a.f` or `a::f`, if it is no type of the member's. With `module or outside type`, a module's
   * name says nothing of which file holds `f`, and a type's name starts with a capital.
   */
  qualifier: 'module' | 'module or object' | 'module or outside type';
  /** Other files can import from a file whatever it imports itself. Without this, only what is in `passesOn`. */
  passesOnImports?: true;
  /** The names in an import are separated by dots, and none is a file's ending. */
  dottedImports?: true;
  /** A subclass may override whatever `self` calls. */
  overridesMethods: boolean;
  /** When the top level of a file runs: once it is imported, with the rest of its folder, or at times that no import shows. */
  loading: 'by file' | 'by folder' | 'unseen';
  /** Functions that run when their file is loaded. */
  runOnLoad: readonly string[];
  /** Traits whose methods run when a value goes out of scope. */
  destructors: readonly string[];
  /** Traits whose methods the compiler calls for every use of their type, with no name in the source. */
  calledBySyntax: readonly string[];
  /** Method names that, on a value of unknown type, far more likely mean the standard library's than the member's. */
  standardMethods?: ReadonlySet<string>;
  /** A generated file may use the private names of the files in its folder and in those above. */
  generatedSeesParents: boolean;
}

/** What the parser is given of a file, on the same lines as there. */
export interface Code {
  /** The name of a tree-sitter grammar. */
  grammar: string;
  text: string;
  /** If some of the text is made up: the lines that are the file's own code. Only those have tokens. */
  ownLines?: ReadonlySet<number>;
}

/** Languages that call and import each other, such as TypeScript and JavaScript: all that is particular to them. */
export interface Family {
  name: string;
  /** By the ending of a file's name. */
  endings: Record<string, Language>;
  /** The facts that its files give. A lens that needs another kind has not read them, and lists nothing of them. */
  reads: readonly FactKind[];
  /** The facts that do not apply to it, so that nothing is missed there: no compiler copies Python's generics. */
  lacks?: readonly FactKind[];
  /** By default the whole file, for the grammar of the language's own name. It may throw `PastLimit`. */
  codeOf?(language: Language, source: string): Code;
  respellings: readonly Respelling[];
  extractor: Extractor;
  /** Raise it with every change that gives other facts: the family's files are then parsed again. */
  extractorVersion: number;
  /** It is given the family's own files only. */
  createResolver(input: ImportInput): Resolver;
  /** More `maps`, for other members: they import what a package builds, which git does not hold, from its source. */
  sourceMaps?(deps: ImportInput['manifest_deps']): ManifestDep[];
  /** Where files are brought in by `module` imports, which are all that it is given: those that only tests compile. */
  findTestModules?(declarations: ImportInput['imports']): Set<string>;
  manifests: readonly Format[];
  /** Raise it with every change that reads a manifest differently. */
  manifestsVersion: number;
  /** Its conventions for tests. They hold for every file, so that the data beside a test counts too. */
  testPaths: readonly RegExp[];
  /** The same for build scripts, and other code that is neither shipped nor a test. */
  sidePaths: readonly RegExp[];
  traits: Traits;
}
