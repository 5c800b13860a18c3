import { posix } from 'node:path';
import { z } from 'zod';
import type { Entry, Format, Neighbours } from '../base/manifest-format.ts';
import { type Value, exportedValue, fromConfig } from './plain-values.ts';

const FILE_NAME = /\/(vite|vitest|svelte)\.config\.[cm]?[jt]s$/;
const config = z.instanceof(Map<string, Value>);

function valueAt(value: Value, ...keys: string[]): Value {
  return keys.reduce((outer, key) => (outer instanceof Map ? outer.get(key) : undefined), value);
}

/** An object, or a list of `{ find, replacement }`. */
function aliasesIn(aliases: Value): [name: string, target: string][] {
  const listed = Array.isArray(aliases)
    ? aliases.map((each) => [valueAt(each, 'find'), valueAt(each, 'replacement')])
    : [];
  return (aliases instanceof Map ? [...aliases] : listed).flatMap(([name, target]) =>
    typeof name === 'string' && typeof target === 'string' ? [[name, target]] : [],
  );
}

/** An alias stands for itself and for all below it. One that ends in `/` or `/*` stands only for the latter. */
function entriesOf(name: string, target: string): Entry[] {
  const [stem, folder] = [name, target].map((text) => text.replace(/\/\*?$/, '')) as [string, string];
  const below = { name: `${stem}/*`, requirement: posix.join(folder, '*') };
  return [...(stem === name ? [{ name, requirement: folder }] : []), below].map((map) => ({
    role: 'maps',
    ...map,
    scope: 'runtime',
  }));
}

/** SvelteKit's options: in its own config, or given to its Vite plugin. */
function kitOptionsIn(value: Value): Value {
  const plugins = valueAt(value, 'plugins');
  return [value, ...(Array.isArray(plugins) ? plugins : [])]
    .map((each) => valueAt(each, 'kit'))
    .find((kit) => kit instanceof Map && kit.size > 0);
}

/** `$lib` for a package that uses SvelteKit, unless a config beside it says where that is. */
export function defaultLibOf(dir: string, neighbours: Neighbours): Entry[] {
  const isConfigured = neighbours
    .pathsIn(dir)
    .some((path) => FILE_NAME.test(`/${path}`) && kitOptionsIn(neighbours.documentAt(path, config)));
  return isConfigured ? [] : entriesOf('$lib', posix.join(dir, 'src/lib'));
}

function kitAliases(kit: Value, dir: string): Entry[] {
  if (!kit) return [];
  const [src = 'src', lib] = ['src', 'lib'].map((key) => valueAt(kit, 'files', key));
  const aliases = new Map<string, Value>([
    ['$lib', lib ?? (typeof src === 'string' ? `${src}/lib` : undefined)],
    ...aliasesIn(valueAt(kit, 'alias')),
  ]);
  return aliasesIn(aliases).flatMap(([name, target]) =>
    entriesOf(name, posix.join(dir, fromConfig(target) ?? target)),
  );
}

/** Those under `test` are left out: they put mocks in the place of what the product imports. */
function viteAliases(value: Value, dir: string): Entry[] {
  const written = valueAt(value, 'root');
  const root = typeof written === 'string' ? (fromConfig(written) ?? written) : '.';
  return aliasesIn(valueAt(value, 'resolve', 'alias')).flatMap(([name, target]) => {
    const spelled = fromConfig(target);
    if (spelled !== undefined) return entriesOf(name, posix.join(dir, spelled));
    // Vite reads `/src` from its root. A bare name is a package.
    return /^[./]/.test(target)
      ? entriesOf(name, posix.join(dir, target.startsWith('/') ? root : '.', target))
      : [];
  });
}

/** Read only for the import aliases that its text shows. */
export const bundlerConfig: Format = {
  ecosystem: 'npm',
  fileName: FILE_NAME,
  parse: (text) => (/\b(alias|kit|files)\b/.test(text) ? exportedValue(text) : undefined),
  read(document, path) {
    const [value, dir] = [document as Value, posix.dirname(path)];
    return [...kitAliases(kitOptionsIn(value), dir), ...viteAliases(value, dir)];
  },
};
