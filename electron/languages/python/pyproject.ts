import { posix } from 'node:path';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import {
  type Entry,
  type Format,
  type KeyPath,
  type Neighbours,
  type Wanted,
  passOver,
} from '../base/manifest-format.ts';
import { TOML_SYNTAX } from '../base/manifest-syntax.ts';
import { constraintTable, fromConstraints } from './constraints.ts';
import { entryPointsIn, fromPep508, normalise, scopeByClassifiers, sourceOf } from './pep508.ts';

// A dependency group may also hold `{ include-group = "..." }`, whose entries are read where they stand.
const requirements = z.array(z.union([z.string(), z.object({})])).optional();
const groups = z.record(z.string(), requirements).optional();
const identity = z
  .object({ name: z.string(), version: z.string(), classifiers: z.array(z.string()) })
  .partial();
const source = z.record(z.string(), z.unknown());
const sources = z.record(z.string(), z.union([z.array(source), source])).optional();
const uvWorkspace = z.object({ tool: z.object({ uv: z.object({ workspace: z.object({}), sources }) }) });
const manifest = z.object({
  project: identity
    .extend({
      'requires-python': z.string().optional(),
      dynamic: z.array(z.string()).optional(),
      dependencies: requirements,
      'optional-dependencies': groups,
    })
    .optional(),
  'dependency-groups': groups,
  'build-system': z.object({ requires: requirements }).optional(),
  tool: z
    .object({
      poetry: identity
        .extend({
          'package-mode': z.boolean().optional(),
          dependencies: constraintTable,
          'dev-dependencies': constraintTable,
          group: z.record(z.string(), z.object({ dependencies: constraintTable })).optional(),
        })
        .optional(),
      uv: z.object({ 'dev-dependencies': requirements, package: z.boolean().optional(), sources }).optional(),
      setuptools: z
        .object({ dynamic: z.object({ dependencies: z.unknown().optional() }).optional() })
        .optional(),
      pdm: z.object({ 'dev-dependencies': groups, distribution: z.boolean().optional() }).optional(),
    })
    .optional(),
});
type Manifest = z.output<typeof manifest>;

function publicationOf({ project, tool: { poetry, uv, pdm } = {} }: Manifest): Entry[] {
  const name = project?.name ?? poetry?.name;
  if (!name) return [];
  const isPackage = ![poetry?.['package-mode'], uv?.package, pdm?.distribution].includes(false);
  const scope = isPackage
    ? scopeByClassifiers([...(project?.classifiers ?? []), ...(poetry?.classifiers ?? [])])
    : 'private';
  return [
    {
      role: 'publishes',
      name: normalise(name),
      requirement: project?.version ?? poetry?.version ?? '',
      scope,
    },
  ];
}

/** By package. A uv workspace's sources hold for its members, unless they have their own. */
function sourcesOf(
  { tool }: Manifest,
  path: string,
  neighbours: Neighbours,
): Map<string, Partial<Wanted> | undefined> {
  const root = foldersAbove(path)
    .map((folder) => neighbours.documentAt(posix.join(folder, 'pyproject.toml'), uvWorkspace))
    .find(Boolean);
  return new Map(
    [root?.tool.uv.sources, tool?.uv?.sources]
      .flatMap((table) => Object.entries(table ?? {}))
      .map(([name, tables]) => [normalise(name), [tables].flat().map(sourceOf).find(Boolean)]),
  );
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** `dynamic` dependencies come from Poetry's table, from requirements files, which are read where they stand, or from a plugin. */
function computedOf({ project, tool }: Manifest): Entry[] {
  const files = textsIn(tool?.setuptools?.dynamic?.dependencies);
  const isRead = tool?.poetry?.dependencies || files.some((file) => file.includes('requirements'));
  return project?.dynamic?.includes('dependencies') && !isRead
    ? [{ role: 'requires', name: '', scope: 'runtime', ...passOver('computed by the build') }]
    : [];
}

export const pyproject: Format = {
  ecosystem: 'python',
  fileName: /\/pyproject\.toml$/,
  ...TOML_SYNTAX,
  read(document, path, neighbours, report) {
    const own = manifest.parse(document);
    const { project, tool: { poetry, uv, pdm } = {} } = own;
    const lineOf = (at: KeyPath): number | undefined => neighbours.lineOf(path, at);
    const fromList = (list: z.output<typeof requirements>, scope: Entry['scope'], ...at: KeyPath): Entry[] =>
      fromPep508(
        (list ?? []).flatMap((text, index) =>
          typeof text === 'string' ? { text, line: lineOf([...at, index]) } : [],
        ),
        scope,
        report,
      );
    const fromGroups = (lists: z.output<typeof groups>, scope: Entry['scope'], ...at: KeyPath): Entry[] =>
      Object.entries(lists ?? {}).flatMap(([group, list]) => fromList(list, scope, ...at, group));
    const fromPoetry = (
      table: z.output<typeof constraintTable>,
      scope: Entry['scope'],
      ...at: KeyPath
    ): Entry[] => fromConstraints(table, scope, (name) => lineOf(['tool', 'poetry', ...at, name]));

    const standard = [
      ...fromList(project?.dependencies, 'runtime', 'project', 'dependencies'),
      ...fromGroups(project?.['optional-dependencies'], 'optional', 'project', 'optional-dependencies'),
    ];
    const ofPoetry = fromPoetry(poetry?.dependencies, 'runtime', 'dependencies');
    const sourceByName = sourcesOf(own, path, neighbours);
    // Beside `[project]`, Poetry's table says where those packages come from.
    const names = new Set(standard.map(({ name }) => name));
    for (const { name, passedOver, registries } of ofPoetry)
      if (names.has(name))
        sourceByName.set(name, passedOver ? { passedOver, requirement: '' } : { registries });
    const python = project?.['requires-python'] ?? [poetry?.dependencies?.python].flat()[0]?.version;

    const required = [
      ...standard,
      ...ofPoetry.filter(({ name, requirement }) => !names.has(name) || !/^\*?$/.test(requirement)),
      ...fromList(own['build-system']?.requires, 'build', 'build-system', 'requires'),
      ...fromGroups(own['dependency-groups'], 'dev', 'dependency-groups'),
      ...fromGroups(pdm?.['dev-dependencies'], 'dev', 'tool', 'pdm', 'dev-dependencies'),
      ...fromList(uv?.['dev-dependencies'], 'dev', 'tool', 'uv', 'dev-dependencies'),
      ...fromPoetry(poetry?.['dev-dependencies'], 'dev', 'dev-dependencies'),
      ...Object.entries(poetry?.group ?? {}).flatMap(([group, { dependencies }]) =>
        fromPoetry(dependencies, 'dev', 'group', group, 'dependencies'),
      ),
    ];
    return [
      ...publicationOf(own),
      ...computedOf(own),
      ...required.map((entry) => ({ ...entry, python, ...sourceByName.get(entry.name) })),
      ...textsIn(document).flatMap(entryPointsIn),
    ];
  },
};
