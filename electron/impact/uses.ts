import type { Test, Use } from '../../shared/contract/impact.ts';
import { comparePaths } from '../facts/compare-paths.ts';
import type { Callable } from '../feeds/calls/function-index.ts';
import { isTestPath } from '../languages/test-path.ts';
import { type FoundCall, findCallers } from './callers.ts';
import type { Code, FileAddress } from './code.ts';
import { findImporters } from './importers.ts';
import { isRooted } from './judge-call.ts';
import { type Link, nearestTo } from './links.ts';
import { type Step, findReachingTests } from './reaching-tests.ts';

export interface Uses {
  callers: Use[];
  tests: Test[];
}

/** The member that is asked about, among the others. */
export interface Scene {
  code: Code;
  links: readonly Link[];
  repo: string;
}

interface Reaching {
  test: Test;
  distance: number;
}

/** What the user's package requires of the package that holds `target`, if that excludes the mirrored version. */
function otherVersionOf(
  { links, repo }: Scene,
  user: FileAddress,
  target: string,
  root?: string,
): string | null {
  const between = links.filter(({ from, to }) => from === user.repo && to === repo);
  const nearest = nearestTo(user.path, nearestTo(target, between, 'published'), 'required');
  // A crate may take two versions of one package, each under a name of its own.
  const named = nearest.filter(({ required }) => root !== undefined && required.imported?.as === root);
  const meant = named.length > 0 ? named : nearest;
  return meant.every(({ isOtherVersion }) => isOtherVersion)
    ? (meant[0]?.required.requirement ?? null)
    : null;
}

function useOf(scene: Scene, { repo, file: { path }, edge, from, callee, certain }: FoundCall): Use {
  const otherVersion = otherVersionOf(scene, { repo, path }, callee.file.path, edge.root);
  return { repo, path, line: edge.line, function: from?.symbol.name ?? null, certain, otherVersion };
}

/** The examples of the functions themselves, and the tests that lead to these calls of them. */
function testsReaching(scene: Scene, calls: readonly FoundCall[], functions: Iterable<Callable>): Reaching[] {
  const listed = ({ repo, otherVersion }: Pick<Use, 'repo' | 'otherVersion'>, step: Step): Reaching => {
    const { file, from, line, certain, docExample = false, distance } = step;
    const name = from?.symbol.name ?? null;
    return {
      test: { repo, path: file.path, line, function: name, certain, otherVersion, docExample },
      distance,
    };
  };
  const examples = [...functions]
    .filter(({ symbol }) => symbol.hasDoctest)
    .map((from): Step => ({
      file: from.file,
      from,
      line: from.symbol.line,
      certain: true,
      distance: 0,
      docExample: true,
    }));
  // A test has the version of the call that it leads to.
  const alike = Map.groupBy(calls, (call) => `${call.repo}\0${useOf(scene, call).otherVersion}`);
  return [
    ...examples.map((step) => listed({ repo: scene.repo, otherVersion: null }, step)),
    ...[...alike.values()].flatMap((same) => {
      const use = useOf(scene, same[0] as FoundCall);
      const starts = same.map(({ file, from, edge, certain }) => ({
        file,
        from,
        line: edge.line,
        certain,
        distance: 0,
      }));
      return findReachingTests(scene.code.calls(use.repo), starts).map((step) => listed(use, step));
    }),
  ];
}

/** The first of each key. */
function distinct<Each extends Use>(uses: readonly Each[], keyOf: (use: Use) => string): Each[] {
  return [...Map.groupBy(uses, keyOf).values()].flatMap((same) => same.slice(0, 1));
}

function inOrder({ repo: own }: Scene, callers: Use[], reaching: Reaching[]): Uses {
  const certainFirst = (a: Use, b: Use): number => Number(b.certain) - Number(a.certain);
  const ownLast = (a: Use, b: Use): number => Number(a.repo === own) - Number(b.repo === own);
  const byPlace = (a: Use, b: Use): number =>
    comparePaths(a.repo, b.repo) || comparePaths(a.path, b.path) || a.line - b.line;
  callers.sort((a, b) => certainFirst(a, b) || ownLast(a, b) || byPlace(a, b));
  reaching.sort(
    ({ test: a, distance }, { test: b, distance: other }) =>
      certainFirst(a, b) || distance - other || ownLast(b, a) || byPlace(a, b),
  );
  const lineOf = ({ repo, path, line }: Use): string => `${line} ${repo}\0${path}`;
  return {
    callers: distinct(callers, lineOf),
    tests: distinct(
      reaching.map(({ test }) => test),
      lineOf,
    ),
  };
}

/** Who calls these functions of the member, and which tests reach them. */
export function usesOfFunctions(scene: Scene, functions: ReadonlySet<Callable>): Uses {
  const calls = findCallers(scene.code, scene.links, scene.repo, functions);
  const callers = calls.map((call) => useOf(scene, call));
  // A common method's guessed callers would bring most of a member's tests.
  const followed = calls.filter(
    ({ certain, edge, file }) => certain || !file.family.traits.standardMethods?.has(edge.name),
  );
  return inOrder(scene, callers, testsReaching(scene, followed, functions));
}

/** Who imports these files of the member. The tests are those that reach a function there, or else import one of them. */
export function usesOfFiles(scene: Scene, paths: ReadonlySet<string>): Uses {
  const { code, links, repo } = scene;
  const imports = findImporters(code, links, repo, paths).map(({ fact, target, ...found }) => {
    const otherVersion = otherVersionOf(scene, found, target, fact.specifier.split('::')[0]);
    return {
      isTest: fact.isTest ?? isTestPath(found.path),
      use: { ...found, line: fact.line, function: null, otherVersion },
    };
  });
  const functions = new Set(code.calls(repo).index.functions.filter(({ file }) => paths.has(file.path)));
  const calls = findCallers(code, links, repo, functions).filter(({ certain }) => certain);
  const fileOf = (use: FileAddress): string => `${use.repo}\0${use.path}`;

  // Rust needs no import to call a function by its whole path.
  const importers = imports.map(({ use }) => use);
  const importing = new Set(importers.map(fileOf));
  const byWholePath = calls
    .filter((call) => call.edge.root !== undefined && isRooted(call.file))
    .filter((call) => !(call.repo === repo && paths.has(call.file.path)))
    .map((call) => useOf(scene, call))
    .filter((use) => !importing.has(fileOf(use)));

  const reaching = testsReaching(scene, calls, functions);
  const listed = new Set(reaching.map(({ test }) => fileOf(test)));
  const others = imports
    .filter(({ isTest, use }) => isTest && !listed.has(fileOf(use)))
    .map(({ use }) => ({ test: { ...use, docExample: false }, distance: 1 }));
  return inOrder(scene, [...importers, ...distinct(byWholePath, fileOf)], [...reaching, ...others]);
}
