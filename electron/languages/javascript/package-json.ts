import { posix } from 'node:path';
import { z } from 'zod';
import type { Entry, Format } from '../base/manifest-format.ts';

const table = z.record(z.string(), z.string()).optional();
// Bundlers give these keys shapes of their own, which npm ignores.
const entryPoint = z.string().optional().catch(undefined);
const manifest = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  private: z.unknown().optional(),
  source: entryPoint,
  main: entryPoint,
  exports: z.unknown().optional(),
  imports: z.unknown().optional(),
  dependencies: table,
  devDependencies: table,
  peerDependencies: table,
  optionalDependencies: table,
});
const SCOPES = [
  ['dependencies', 'runtime'],
  ['devDependencies', 'dev'],
  ['peerDependencies', 'peer'],
  ['optionalDependencies', 'optional'],
] as const;

const ALIAS = /^npm:(@?[^@]+)(?:@(.*))?$/;
/** A path, an address or a protocol: no range has these signs, and an address may hold credentials. */
const NOT_FROM_A_REGISTRY = /[:/]/;

/** Each subpath of an `exports` or `imports` value with each of its targets, under whatever condition. */
function subpaths(value: unknown, subpath: string): [subpath: string, target: string][] {
  if (typeof value === 'string') return value.startsWith('./') ? [[subpath, value]] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => subpaths(inner, /^[.#]/.test(key) ? key : subpath));
}

export const packageJson: Format = {
  ecosystem: 'npm',
  fileName: /^package\.json$/,
  parse: (text): unknown => JSON.parse(text),
  read(document, path) {
    const own = manifest.parse(document);
    const entries: Entry[] = [];
    const map = (name: string, target: string): void => {
      entries.push({ role: 'maps', name, requirement: posix.join(path, '..', target), scope: 'runtime' });
    };

    if (own.name) {
      const scope = own.private ? 'private' : 'runtime';
      entries.push({ role: 'publishes', name: own.name, requirement: own.version ?? '', scope });
      for (const [subpath, target] of subpaths(own.exports, '.')) map(own.name + subpath.slice(1), target);
      // `main` is often built, and then not in git.
      for (const target of [own.source, own.main, 'index', 'src/index']) if (target) map(own.name, target);
      map(`${own.name}/*`, '*');
    }
    for (const [name, target] of subpaths(own.imports, '#')) map(name, target);

    for (const [key, scope] of SCOPES) {
      for (const [alias, written] of Object.entries(own[key] ?? {})) {
        const [, name = alias, range = '*'] = ALIAS.exec(written) ?? [written, alias, written || '*'];
        if (!NOT_FROM_A_REGISTRY.test(range))
          entries.push({ role: 'requires', name, requirement: range, scope });
      }
    }
    return entries;
  },
};
