import { posix } from 'node:path';
import { foldersAbove } from '../../facts/folders.ts';
import type { ManifestDep } from '../../facts/manifest-dep.ts';
import type { ImportInput, Resolver } from '../base/resolver.ts';

const TYPESCRIPT = ['.ts', '.tsx', '.d.ts', '.mts', '.cts'];
const JAVASCRIPT = ['.js', '.jsx', '.mjs', '.cjs'];

/** What `specifier` stands for under an alias such as `@/*`, if it fits. */
function expand({ name, requirement }: ManifestDep, specifier: string): string | undefined {
  const [prefix = '', suffix] = name.split('*');
  if (suffix === undefined) return name === specifier ? requirement : undefined;
  if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return undefined;
  return requirement.split('*').join(specifier.slice(prefix.length, specifier.length - suffix.length));
}

/** A package's name holds in the whole member; an alias only in the folder of the manifest that sets it. */
function isPackageName({ path, name }: ManifestDep): boolean {
  return posix.basename(path) === 'package.json' && !/^[#$]/.test(name);
}

/** `./dist/node/index.js` and `./*.js` are taken to be built from `src/node/index` and `src/*`. */
export function sourceMaps(deps: ImportInput['manifest_deps']): ManifestDep[] {
  return deps
    .filter((dep) => dep.role === 'maps' && isPackageName(dep))
    .map((map) => {
      const folder = posix.dirname(map.path);
      const source = posix
        .relative(`/${folder}`, `/${map.requirement}`)
        .replace(/^((dist|build|lib|out|esm|cjs|types)\/)+|(\.d)?\.[mc]?[jt]s$/g, '');
      return { ...map, requirement: posix.join(folder, 'src', source) };
    });
}

export function javascriptResolver({ imports, manifest_deps }: ImportInput): Resolver {
  const paths = new Set(imports.map(({ path }) => path));
  const depth = ({ path }: ManifestDep): number => path.split('/').length;
  const fixedLength = ({ name }: ManifestDep): number =>
    name.includes('*') ? name.indexOf('*') : name.length + 1;
  const maps = manifest_deps
    .filter(({ ecosystem, role }) => ecosystem === 'npm' && role === 'maps')
    .sort((a, b) => depth(b) - depth(a) || fixedLength(b) - fixedLength(a));
  const aliases = Map.groupBy(
    maps.filter((map) => !isPackageName(map)),
    ({ path }) => posix.dirname(path),
  );
  const packageOf = (specifier: string): string =>
    specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const packages = Map.groupBy(maps.filter(isPackageName), ({ name }) => packageOf(name));
  const expansions = new Map<string, string[]>();

  function findFile(base: string, importer: string): string | undefined {
    const extensions = /\.[mc]?tsx?$/.test(importer)
      ? [...TYPESCRIPT, ...JAVASCRIPT, '.vue']
      : [...JAVASCRIPT, ...TYPESCRIPT, '.vue'];
    // TypeScript imports a source by the name that it will have once compiled.
    const source = base.replace(/\.([mc]?)js(x?)$/, '.$1ts$2');
    const index = posix.join(base, 'index');
    return [
      base,
      ...(source === base ? [] : [source, `${source}x`, source.replace(/\.[mc]?ts$/, '.d$&')]),
      ...extensions.map((extension) => base + extension),
      ...extensions.map((extension) => index + extension),
    ].find((candidate) => paths.has(candidate));
  }

  /** Kept, because a folder may set a thousand aliases for a hundred thousand imports. */
  function aliasedIn(folder: string, specifier: string): string[] {
    const own = aliases.get(folder);
    if (!own) return [];
    const key = `${folder}\0${specifier}`;
    const bases = expansions.get(key) ?? own.flatMap((alias) => expand(alias, specifier) ?? []);
    expansions.set(key, bases);
    return bases;
  }

  function basesOf(path: string, specifier: string): string[] {
    if (/^\.\.?(\/|$)/.test(specifier))
      return [posix.join(path, '..', specifier, /(^|\/)\.\.?$/.test(specifier) ? '/' : '')];
    return [
      ...foldersAbove(path).flatMap((folder) => aliasedIn(folder, specifier)),
      ...(packages.get(packageOf(specifier)) ?? []).flatMap((map) => expand(map, specifier) ?? []),
    ];
  }

  const resolve: Resolver['resolve'] = (path, { specifier }) => {
    for (const base of basesOf(path, specifier)) {
      const file = findFile(base, path);
      if (file) return [file];
    }
    return [];
  };
  return { resolve };
}
