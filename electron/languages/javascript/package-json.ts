import { posix } from 'node:path';
import { z } from 'zod';
import type { PassedOver } from '../../facts/manifest-dep.ts';
import { type Entry, type Format, type Wanted, passOver } from '../base/manifest-format.ts';
import { JSON_SYNTAX } from '../base/manifest-syntax.ts';
import { defaultLibOf } from './bundler-config.ts';
import { findInCatalog } from './catalogs.ts';

const table = z.record(z.string(), z.string()).nullish();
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

/** Yarn also writes `npm:` before a range, with no name. */
const ALIAS = /^npm:(?:(@?[a-z][^@]*|[^@]+(?=@)|@[^@]+)(?:@|$))?(.*)$/is;
/** The first that fits. No range has a colon or a slash. */
const SOURCES: [RegExp, PassedOver][] = [
  [/^(workspace:|file:|link:|portal:|\.|~?[/\\]|[a-z]:[/\\])/i, 'from a path'],
  [/^(git[+:@]|github:|gitlab:|bitbucket:|gist:|ssh:|[^:/]+\/[^:]*($|#))|\.git(#|$)/, 'from git'],
  [/^https?:/, 'from a URL'],
  [/^patch:/, 'replaced'],
  [/[:/]/, 'from another registry'],
];

function wantedOf(alias: string, written: string): Wanted & { name: string } {
  const [, name = alias, range = ''] = ALIAS.exec(written.trim()) ?? [written, alias, written.trim()];
  const source = SOURCES.find(([form]) => form.test(range));
  return { name, ...(source ? passOver(source[1]) : { requirement: range || '*' }) };
}

/** Each subpath of an `exports` or `imports` value with each of its targets, under whatever condition. */
function subpaths(value: unknown, subpath: string): [subpath: string, target: string][] {
  if (typeof value === 'string') return value.startsWith('./') ? [[subpath, value]] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => subpaths(inner, /^[.#]/.test(key) ? key : subpath));
}

export const packageJson: Format = {
  ecosystem: 'npm',
  fileName: /\/package\.json$/,
  ...JSON_SYNTAX,
  read(document, path, neighbours) {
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
        const place = { role: 'requires', scope, line: neighbours.lineOf(path, [key, alias]) } as const;
        const catalog = /^catalog:(.*)/.exec(written)?.[1]?.trim();
        const listed = catalog === undefined ? { written } : findInCatalog(catalog, alias, path, neighbours);
        if (listed) {
          const wanted = wantedOf(alias, listed.written);
          const imported = wanted.name === alias ? undefined : { as: alias, from: null };
          entries.push({ ...place, ...wanted, inherited: listed.inherited, imported });
        } else entries.push({ ...place, name: alias, ...passOver('from an unresolved catalog') });
        if (alias === '@sveltejs/kit') entries.push(...defaultLibOf(posix.dirname(path), neighbours));
      }
    }
    return entries;
  },
};
