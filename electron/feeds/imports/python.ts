import { posix } from 'node:path';
import { type ImportInput, type Resolver, foldersAbove } from './resolver.ts';

export function pythonResolver({ imports, manifest_deps }: ImportInput): Resolver {
  const paths = new Set(imports.map(({ path }) => path));
  const projects = manifest_deps
    .filter(({ ecosystem, role }) => ecosystem === 'python' && role === 'publishes')
    .map(({ path }) => posix.dirname(path));
  const rootsByFolder = new Map<string, string[]>();

  /** Where an absolute import is looked for. A folder inside a package is no such place: its `json.py` is not `json`. */
  function rootsOf(path: string): string[] {
    const folders = foldersAbove(path);
    const key = folders[0] ?? '.';
    let roots = rootsByFolder.get(key);
    if (!roots) {
      const topPackage = folders.findLastIndex((dir) => paths.has(`${dir}/__init__.py`));
      const outside = [...folders.slice(topPackage + 1), ...projects];
      roots = [...new Set(outside.flatMap((dir) => [dir, posix.join(dir, 'src')]))];
      rootsByFolder.set(key, roots);
    }
    return roots;
  }

  function findModule(base: string): string | undefined {
    return [posix.join(base, '__init__.py'), `${base}.py`].find((candidate) => paths.has(candidate));
  }

  return (path, { specifier, names }) => {
    const dotted = specifier.replace(/^\.+/, '');
    const dots = specifier.length - dotted.length;
    for (const root of dots > 0 ? [posix.join(path, '../'.repeat(dots))] : rootsOf(path)) {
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
}
