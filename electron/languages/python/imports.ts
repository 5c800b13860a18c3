import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import type { ImportInput, Resolver } from '../base/resolver.ts';

const withSrc = (folder: string): string[] => [folder, posix.join(folder, 'src')];

export function pythonResolver({ imports, manifest_deps }: ImportInput): Resolver {
  const paths = new Set(imports.map(({ path }) => path));
  const projectRoots = new Set(
    manifest_deps
      .filter(({ ecosystem, role }) => ecosystem === 'python' && role === 'publishes')
      .flatMap(({ path }) => withSrc(posix.dirname(path))),
  );
  /** For each folder, the names that can be imported from it. */
  const namesIn = new Map<string, Set<string>>();
  for (const path of paths) {
    let name = posix.basename(path, '.py');
    for (const folder of foldersAbove(path)) {
      namesIn.set(folder, (namesIn.get(folder) ?? new Set<string>()).add(name));
      name = posix.basename(folder);
    }
  }
  const projectsByName = Map.groupBy(
    [...projectRoots].flatMap((root) => Array.from(namesIn.get(root) ?? [], (name) => ({ root, name }))),
    ({ name }) => name,
  );

  /** Where an absolute import is looked for. A folder inside a package is no such place: its `json.py` is not `json`. */
  function* rootsOf(path: string, [name = '']: string[]): Generator<string> {
    const folders = foldersAbove(path);
    const topPackage = folders.findLastIndex((dir) => paths.has(`${dir}/__init__.py`));
    yield* folders
      .slice(topPackage + 1)
      .flatMap(withSrc)
      .filter((root) => namesIn.get(root)?.has(name));
    for (const { root } of projectsByName.get(name) ?? []) yield root;
  }

  function findModule(base: string): string | undefined {
    return [posix.join(base, '__init__.py'), `${base}.py`].find((candidate) => paths.has(candidate));
  }

  const resolve: Resolver['resolve'] = (path, { specifier, names }) => {
    const dotted = specifier.replace(/^\.+/, '');
    const dots = specifier.length - dotted.length;
    for (const root of dots > 0 ? [posix.join(path, '../'.repeat(dots))] : rootsOf(path, dotted.split('.'))) {
      const base = posix.join(root, dotted.replaceAll('.', '/'));
      const module = findModule(base);
      // `from package import name` takes a submodule if there is one, else something that the package defines.
      const targets =
        names.length > 0 ? names.map((name) => findModule(posix.join(base, name)) ?? module) : [module];
      const found = targets.filter((target) => target !== undefined);
      if (found.length > 0) return found;
    }
    return [];
  };
  return { resolve };
}
