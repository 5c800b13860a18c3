import { type Entry, type Report, type Wanted, passOver } from '../base/manifest-format.ts';

/** A name, extras, then either an address or versions, then a marker. */
const REQUIREMENT =
  /^([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\]\s*)?(?:@(.*)|\(?\s*([<>=!~][^;)]*)?\)?\s*(?:;(.*))?)$/is;
/** What pip and PDM take in a requirement's place. */
const LOCATION = /^(-e\s*|--editable[ =]|[.~/\\]|\$\{|[a-z][a-z+]*:|[\w.-]+[/\\])|^\S+\.(whl|zip|tar\.gz)$/i;

/** A requirement's text, and where it stands. */
export interface Written {
  text: string;
  line?: number;
}

/** PEP 503: `Foo_Bar` and `foo-bar` are one package. */
export function normalise(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function fromLocation(location: string): Wanted {
  if (/(^|\s|=|-e)git[+@:]/.test(location)) return passOver('from git');
  return passOver(/(?<!file):\/\//.test(location) ? 'from a URL' : 'from a path');
}

/** What a table of uv, Poetry or Pipenv says of where a package comes from. Undefined for PyPI. */
export function sourceOf(table: Record<string, unknown>): Partial<Wanted> | undefined {
  if ('path' in table || 'file' in table || table.workspace) return passOver('from a path');
  if ('git' in table) return passOver('from git');
  if ('url' in table) return passOver('from a URL');
  const registry = table.index ?? table.source;
  return typeof registry === 'string' && !/^pypi$/i.test(registry)
    ? { registries: [registry.toLowerCase()] }
    : undefined;
}

/** One package's requirements under markers are alternatives: each holds in an environment of its own. */
export function joinAlternatives(entries: readonly Entry[]): Entry[] {
  const groups = Map.groupBy(entries, (entry) => (entry.marker && !entry.passedOver ? entry.name : entry));
  return Array.from(groups.values(), (group) =>
    group.length === 1
      ? (group[0] as Entry)
      : {
          ...(group[0] as Entry),
          requirement: group.map(({ requirement }) => requirement).join(' || '),
          marker: group.map(({ marker }) => `(${marker})`).join(' or '),
        },
  );
}

export function fromPep508(list: readonly Written[], scope: Entry['scope'], report: Report): Entry[] {
  const entries = list.flatMap(({ text, line }): Entry[] => {
    const tidy = text.trim().replace(/\s+/g, ' ');
    const place = { role: 'requires', scope, line } as const;
    if (LOCATION.test(tidy)) return [{ ...place, name: '', ...fromLocation(tidy) }];
    const [, name, address, versions, marker] = REQUIREMENT.exec(tidy) ?? [];
    if (name === undefined) {
      report(`${line ? `line ${line}` : `one of its ${scope} dependencies`} is not a PEP 508 requirement`);
      return [{ ...place, name: '', ...passOver('with an unreadable range') }];
    }
    const wanted =
      address === undefined
        ? { requirement: versions?.trim() ?? '*', marker: marker?.trim() || undefined }
        : fromLocation(address);
    return [{ ...place, name: normalise(name), ...wanted }];
  });
  return joinAlternatives(entries);
}

const OBJECT_REFERENCE = /(?<![\w./-])([a-z_][\w.]*) ?: ?([a-z_][\w.]*)/gi;

/** Every `package.module:_function` in a text, since each tool has keys of its own for them. A public name needs no witness. */
export function entryPointsIn(text: string): Entry[] {
  return Array.from(text.matchAll(OBJECT_REFERENCE), ([, module = '', requirement = '']) => ({
    role: 'calls' as const,
    name: module.replaceAll('.', '/'),
    requirement,
    scope: 'runtime' as const,
  })).filter(({ requirement }) => /(^|\.)_/.test(requirement));
}

/** PyPI refuses a package with such a classifier. */
export function scopeByClassifiers(classifiers: readonly string[]): Entry['scope'] {
  return classifiers.some((classifier) => /^Private\s*::/.test(classifier)) ? 'private' : 'runtime';
}
