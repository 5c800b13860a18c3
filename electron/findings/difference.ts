import { posix } from 'node:path';
import { fnv1a } from '../facts/digest.ts';
import type { File } from '../facts/raw-tables.ts';
import { memoize } from '../feeds/memoize.ts';
import type { Member } from '../lenses/version-skew/judge.ts';
import { type Func, functionsIn } from './functions.ts';
import { type Stray, hashOf, pairUp } from './pair-up.ts';
import type { Tree } from './tree.ts';

/** The other members that require or publish any of these packages, as `packageOf` names them. */
export type ReadOthers = (packages: ReadonlySet<string>) => Promise<Member[]>;

/** One side of a difference. */
export interface Side {
  tree: Tree;
  /** Its files that the other side lacks, or has otherwise. */
  paths: ReadonlySet<string>;
  /** The functions of those files. */
  functions: readonly Func[];
  /** What a file or a function is on the other side, wherever it moved. Undefined if that has none. */
  pathThere(path: string): string | undefined;
  functionThere(func: Func): Func | undefined;
}

/** Two trees of one member, and which files and functions of one are which of the other. */
export interface Difference {
  before: Side;
  after: Side;
  readOthers: ReadOthers;
}

export function differenceOf(before: Tree, after: Tree, readOthers: ReadOthers): Difference {
  const [left, came] = [changedPaths(before, after), changedPaths(after, before)];
  const renames = pairUp(strayFiles(before, left, after), strayFiles(after, came, before));
  const functions = pairFunctions(before, left, after, came, new Map(renames));
  const flip = <T>([a, b]: [T, T]): [T, T] => [b, a];
  return {
    before: sideOf(before, left, after, new Map(renames), new Map(functions)),
    after: sideOf(after, came, before, new Map(renames.map(flip)), new Map(functions.map(flip))),
    readOthers,
  };
}

/** The files that differ. A renamed one counts once. */
export function countFiles({ before, after }: Difference): number {
  return after.paths.size + [...before.paths].filter((path) => before.pathThere(path) === undefined).length;
}

/** Whether a function is on the other side with the same tokens. */
export function isUnchanged(side: Side, other: Side, func: Func): boolean {
  const there = side.functionThere(func);
  return (
    !!there && hashOf(side.tree.tokensIn(func.path, func)) === hashOf(other.tree.tokensIn(there.path, there))
  );
}

function sideOf(
  tree: Tree,
  paths: ReadonlySet<string>,
  other: Tree,
  renames: ReadonlyMap<string, string>,
  partners: ReadonlyMap<Func, Func>,
): Side {
  return {
    tree,
    paths,
    functions: [...paths].flatMap((path) => functionsIn(tree, path)),
    pathThere: (path) => (other.sources.has(path) ? path : renames.get(path)),
    functionThere: (func) => (paths.has(func.path) ? partners.get(func) : func),
  };
}

/** A file's facts can change while its blob does not: another file may turn it into test code. */
function changedPaths(tree: Tree, other: Tree): Set<string> {
  const paths = new Set<string>();
  for (const [path, { file, symbols }] of tree.sources) {
    const there = other.sources.get(path);
    if (there?.file.blob !== file.blob || there.symbols !== symbols) paths.add(path);
  }
  return paths;
}

function strayFiles(tree: Tree, paths: ReadonlySet<string>, other: Tree): Stray<string>[] {
  return [...paths].flatMap((path) => {
    const source = tree.sources.get(path);
    if (!source || other.sources.has(path)) return [];
    const tokens = source.tokens?.hashes ?? standInTokens(tree, source.file);
    return { item: path, name: posix.basename(path), tokens };
  });
}

const requirementsByPath = memoize((tree: Tree) =>
  Map.groupBy(
    tree.tables.manifest_deps.filter(({ role }) => role === 'requires'),
    ({ path }) => path,
  ),
);

/** Of a file that is not parsed. A manifest is known by what it requires, and any other file only if it is unchanged. */
function standInTokens(tree: Tree, { path, blob }: File): Uint32Array {
  const deps = requirementsByPath(tree).get(path);
  const words = deps?.flatMap(({ role, name, requirement }) => [role, name, requirement]) ?? [blob];
  return Uint32Array.from(words, (word) => fnv1a(word, 0, word.length));
}

/**
 * A function that kept its file, its name and about its size is itself. The rest are paired by their tokens, and only
 * then by name: so a body that moved out and left a wrapper behind is followed.
 */
function pairFunctions(
  before: Tree,
  left: ReadonlySet<string>,
  after: Tree,
  came: ReadonlySet<string>,
  renames: ReadonlyMap<string, string>,
): [Func, Func][] {
  const pairs: [Func, Func][] = [];
  const paired = new Set<Func>();
  const add = (pair: [Func, Func]): void => {
    pairs.push(pair);
    for (const func of pair) paired.add(func);
  };
  const unpaired = (tree: Tree, path: string): Func[] =>
    // A file whose symbols are the same has the same objects on both sides, and they are paired together.
    functionsIn(tree, path).filter((func) => !paired.has(func));
  const pairByName = (fits: (a: Func, b: Func) => boolean): void => {
    for (const path of left) {
      const theirs = Map.groupBy(unpaired(after, renames.get(path) ?? path), ({ label }) => label);
      for (const [label, own] of Map.groupBy(unpaired(before, path), ({ label }) => label)) {
        const namesakes = theirs.get(label);
        if (namesakes?.length !== own.length) continue;
        const inOrder = own.map((func, at): [Func, Func] => [func, namesakes[at] as Func]);
        if (inOrder.every(([a, b]) => fits(a, b))) inOrder.forEach(add);
      }
    }
  };
  const strays = (tree: Tree, paths: ReadonlySet<string>): Stray<Func>[] =>
    [...paths]
      .flatMap((path) => unpaired(tree, path))
      .map((func) => ({ item: func, name: func.label, tokens: tree.tokensIn(func.path, func) }));

  pairByName(({ symbol: a }, { symbol: b }) => a.size <= 2 * b.size && b.size <= 2 * a.size);
  pairUp(strays(before, left), strays(after, came)).forEach(add);
  pairByName(() => true);
  return pairs;
}
