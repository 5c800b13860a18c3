import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import type { ImportInput, Resolver } from '../base/resolver.ts';

/** An import names a package, and so means each of its files but the tests. */
export function goResolver({ imports, manifest_deps }: ImportInput): Resolver {
  const packages = Map.groupBy(
    imports.map(({ path }) => path).filter((path) => !path.endsWith('_test.go')),
    (path) => posix.dirname(path),
  );
  const modules = Map.groupBy(
    manifest_deps.filter(({ ecosystem, role }) => ecosystem === 'go' && role === 'publishes'),
    ({ name }) => name,
  );
  const nameByFolder = new Map(
    [...modules.values()].flat().map(({ path, name }) => [posix.dirname(path), name]),
  );

  const resolve: Resolver['resolve'] = (path, { specifier }) => {
    const name = [specifier, ...foldersAbove(specifier)].find((prefix) => modules.has(prefix)) ?? '';
    const [first] = modules.get(name) ?? [];
    if (!first) return [];
    // Examples and fixtures often share one module name.
    const folder =
      foldersAbove(path).find((dir) => nameByFolder.get(dir) === name) ?? posix.dirname(first.path);
    return packages.get(posix.join(folder, `.${specifier.slice(name.length)}`)) ?? [];
  };
  return { resolve };
}
