import type { RawTables } from '../../facts/raw-tables.ts';
import { rustResolver } from './imports.ts';

const CRATE_ROOT = /(^|\/)(lib|main)\.rs$/;

/** The files to which every chain of `mod` declarations passes through one under `#[cfg(test)]`. */
export function findTestModules(imports: RawTables['imports']): Set<string> {
  const { resolve } = rustResolver({ imports, manifest_deps: [] });
  const [forTests, always] = [new Set<string>(), new Map<string, string[]>()];
  for (const { path, facts } of imports) {
    const { test = [], any = [] } = Object.groupBy(facts, ({ isTest }) => (isTest ? 'test' : 'any'));
    for (const target of test.flatMap((fact) => resolve(path, fact))) forTests.add(target);
    always.set(
      path,
      any.flatMap((fact) => resolve(path, fact)),
    );
  }
  const withDescendants = (files: Set<string>): Set<string> => {
    // A set's loop also visits what is added during it.
    for (const path of files) for (const child of always.get(path) ?? []) files.add(child);
    return files;
  };
  withDescendants(forTests);
  const built = [...always.keys()].filter((path) => !forTests.has(path) || CRATE_ROOT.test(path));
  return forTests.difference(withDescendants(new Set(built)));
}
