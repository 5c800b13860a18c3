import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import { type ImportInput, type Resolver, importsByPackage } from '../base/resolver.ts';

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

  const replacedIn = importsByPackage(manifest_deps, 'go');

  function folderOf(name: string, importer: string): string | null {
    const replacement = replacedIn(importer).get(name);
    if (replacement !== undefined) return replacement;
    const [first] = modules.get(name) ?? [];
    if (!first) return null;
    // Examples and fixtures often share one module name.
    return foldersAbove(importer).find((dir) => nameByFolder.get(dir) === name) ?? posix.dirname(first.path);
  }

  const resolve: Resolver['resolve'] = (path, { specifier }) => {
    const isModule = (prefix: string): boolean => modules.has(prefix) || replacedIn(path).has(prefix);
    const name = [specifier, ...foldersAbove(specifier)].find(isModule) ?? '';
    const folder = folderOf(name, path);
    if (folder === null) return [];
    return packages.get(posix.join(folder, `.${specifier.slice(name.length)}`)) ?? [];
  };
  return { resolve };
}
