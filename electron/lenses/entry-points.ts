import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { Callable } from '../feeds/calls/function-index.ts';

/** Its path without the ending. A package's `__init__.py` is the package. */
function moduleOf({ file: { path, family } }: Callable): string {
  const parts = path.replace(/\.[^./]*$/, '').split('/');
  return `/${(family.traits.folderStems.includes(parts.at(-1) ?? '') ? parts.slice(0, -1) : parts).join('/')}`;
}

/** The functions that a manifest names for something outside the source to call. */
export function findEntryPoints(functions: readonly Callable[], deps: readonly ManifestDep[]): Set<Callable> {
  const references = deps.filter(({ role }) => role === 'calls');
  const byName = Map.groupBy(references.length > 0 ? functions : [], ({ symbol }) => symbol.name);
  return new Set(
    references.flatMap(({ name: module, requirement }) =>
      requirement.split('.').flatMap((name) => {
        const namesakes = byName.get(name) ?? [];
        const own = namesakes.filter((each) => moduleOf(each).endsWith(`/${module}`));
        // A module that does not define the name has imported it, from who knows where.
        return own.length > 0 ? own : namesakes;
      }),
    ),
  );
}
