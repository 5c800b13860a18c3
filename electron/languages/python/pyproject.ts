import { parse } from 'smol-toml';
import { z } from 'zod';
import type { Entry, Format } from '../base/manifest-format.ts';

// A dependency group may also hold `{ include-group = "..." }`, whose entries are read where they stand.
const requirements = z.array(z.union([z.string(), z.object({})])).optional();
const groups = z.record(z.string(), requirements).optional();
const poetryConstraint = z.union([
  z.string(),
  z.object({ version: z.string().optional() }).transform(({ version }) => version),
]);
const poetryTable = z.record(z.string(), z.union([z.array(poetryConstraint), poetryConstraint])).optional();
const identity = z.object({ name: z.string(), version: z.string() }).partial();
const manifest = z.object({
  project: identity.extend({ dependencies: requirements, 'optional-dependencies': groups }).optional(),
  'dependency-groups': groups,
  'build-system': z.object({ requires: requirements }).optional(),
  tool: z
    .object({
      poetry: identity
        .extend({
          dependencies: poetryTable,
          'dev-dependencies': poetryTable,
          group: z.record(z.string(), z.object({ dependencies: poetryTable })).optional(),
        })
        .optional(),
      uv: z.object({ 'dev-dependencies': requirements }).optional(),
      pdm: z.object({ 'dev-dependencies': groups }).optional(),
    })
    .optional(),
});

/** PEP 508: a name, extras, then either an address or versions, then a marker. */
const REQUIREMENT = /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?:(@.*)|\(?([<>=!~][^;)]*)?\)?\s*(;.*)?)$/is;

/** PEP 503: `Foo_Bar` and `foo-bar` are one package. */
function normalise(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function fromPep508(
  list: z.output<typeof requirements>,
  scope: Entry['scope'],
  report: (problem: string) => void,
): Entry[] {
  const entries: Entry[] = [];
  const conditional = new Map<string, Entry>();
  for (const text of list ?? []) {
    // PDM writes an editable install as `-e ADDRESS`.
    if (typeof text !== 'string' || text.startsWith('-e ')) continue;
    const [, written, address, versions, marker] = REQUIREMENT.exec(text.trim().replace(/\s+/g, ' ')) ?? [];
    if (written === undefined) report(`one of its ${scope} dependencies is not a PEP 508 requirement`);
    if (written === undefined || address) continue;
    const entry: Entry = {
      role: 'requires',
      name: normalise(written),
      requirement: versions?.trim() ?? '*',
      scope,
    };
    // Requirements under markers are alternatives: each holds in an environment of its own.
    const earlier = marker ? conditional.get(entry.name) : undefined;
    if (earlier) earlier.requirement += ` || ${entry.requirement}`;
    else entries.push(entry);
    if (marker && !earlier) conditional.set(entry.name, entry);
  }
  return entries;
}

function fromPoetry(table: z.output<typeof poetryTable>, scope: Entry['scope']): Entry[] {
  return Object.entries(table ?? {}).flatMap(([name, constraints]): Entry[] => {
    const requirement = [constraints].flat().filter(Boolean).join(' || ');
    return name === 'python' || !requirement
      ? []
      : [{ role: 'requires', name: normalise(name), requirement, scope }];
  });
}

export const pyproject: Format = {
  ecosystem: 'python',
  fileName: /^pyproject\.toml$/,
  parse: (text) => parse(text, { integersAsBigInt: 'asNeeded' }),
  read(document, _path, _neighbours, report) {
    const { project, tool, ...rest } = manifest.parse(document);
    const poetry = tool?.poetry;
    const name = project?.name ?? poetry?.name;
    const version = project?.version ?? poetry?.version ?? '';
    const devLists = [
      ...Object.values(rest['dependency-groups'] ?? {}),
      ...Object.values(tool?.pdm?.['dev-dependencies'] ?? {}),
      tool?.uv?.['dev-dependencies'],
    ];
    const own: Entry[] = name
      ? [{ role: 'publishes', name: normalise(name), requirement: version, scope: 'runtime' }]
      : [];
    return [
      ...own,
      ...fromPep508(project?.dependencies, 'runtime', report),
      ...fromPoetry(poetry?.dependencies, 'runtime'),
      ...Object.values(project?.['optional-dependencies'] ?? {}).flatMap((list) =>
        fromPep508(list, 'optional', report),
      ),
      ...fromPep508(rest['build-system']?.requires, 'build', report),
      ...devLists.flatMap((list) => fromPep508(list, 'dev', report)),
      ...fromPoetry(poetry?.['dev-dependencies'], 'dev'),
      ...Object.values(poetry?.group ?? {}).flatMap((group) => fromPoetry(group.dependencies, 'dev')),
    ];
  },
};
