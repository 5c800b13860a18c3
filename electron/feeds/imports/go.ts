import { posix } from 'node:path';
import { type ImportInput, type Resolver, isInside } from './resolver.ts';

/** An import names a package, and so means each of its files but the tests. */
export function goResolver({ imports, manifest_deps }: ImportInput): Resolver {
  const packages = Map.groupBy(
    imports.map(({ path }) => path).filter((path) => !path.endsWith('_test.go')),
    (path) => posix.dirname(path),
  );
  const modules = manifest_deps
    .filter(({ ecosystem, role }) => ecosystem === 'go' && role === 'publishes')
    .sort((a, b) => b.name.length - a.name.length);

  return (path, { specifier }) => {
    const matching = modules.filter(({ name }) => isInside(`${specifier}/`, name));
    // Examples and fixtures often share one module name.
    const own = matching.find(
      (module) => module.name === matching[0]?.name && isInside(path, posix.dirname(module.path)),
    );
    const module = own ?? matching[0];
    return (module && packages.get(posix.join(module.path, '..', specifier.slice(module.name.length)))) ?? [];
  };
}
