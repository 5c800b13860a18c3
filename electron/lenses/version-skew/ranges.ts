import * as pep440 from '@renovatebot/pep440';
import semver from 'semver';
import type { Ecosystem } from '../../facts/manifest-dep.ts';

/** A set of versions. */
export interface Range {
  accepts(version: string): boolean;
  /** Versions at and just above its bounds. If two ranges share any version, they share one of these. */
  probes: string[];
}

export function overlap(a: Range, b: Range): boolean {
  return [...a.probes, ...b.probes].some((version) => a.accepts(version) && b.accepts(version));
}

function npmRange(text: string): Range | undefined {
  if (semver.validRange(text, { loose: true }) === null) return undefined;
  const range = new semver.Range(text, { loose: true });
  const bounds = range.set.flat().flatMap(({ value, semver: bound }) => (value ? [bound] : []));
  const probes = bounds.flatMap(({ version, major, minor, patch, prerelease }) => [
    version,
    `${major}.${minor}.${patch}`,
    prerelease.length > 0 ? `${version}.0` : `${major}.${minor}.${patch + 1}`,
  ]);
  return { accepts: (version) => range.test(version), probes: ['0.0.0', ...probes] };
}

/** Cargo joins with commas, and reads a bare version as npm reads `^`. */
function cargoRange(text: string): Range | undefined {
  const parts = text.split(',').map((part) => part.trim());
  return npmRange(parts.map((part) => (/^\d(?!.*\.[*xX](\.|$))/.test(part) ? `^${part}` : part)).join(' '));
}

/**
 * A Go requirement is a minimum, and a build takes the highest one. So all versions of one module path agree, and only
 * majors that need paths of their own (`/v2`, or gopkg.in's `.v2`) do not.
 */
const GO_MAJOR = /(?:\/|(?<=^gopkg\.in\/.*)\.)(v\d+)$/;

function goMajor(module: string): string {
  return GO_MAJOR.exec(module)?.[1] ?? 'v1';
}

export function withoutGoMajor(module: string): string {
  return module.replace(GO_MAJOR, '');
}

/** The release after those that start with the first `length` numbers. */
function bump(release: readonly number[], length: number): string {
  return [...release.slice(0, length - 1), (release[length - 1] ?? 0) + 1].join('.');
}

/** Poetry's `^`, `~` and bare versions in PEP 440's terms. A PEP 440 clause stays as it is. */
function toPep440(operator: string, version: string): string[] {
  const release = pep440.parse(version)?.release ?? [];
  const firstNonZero = release.findIndex((part) => part > 0) + 1 || release.length;
  if (operator === '^') return [`>=${version}`, `<${bump(release, firstNonZero)}`];
  if (operator === '~') return [`>=${version}`, `<${bump(release, Math.min(2, release.length))}`];
  return version === '*'
    ? ['>=0.dev0']
    : [`${operator.length < 2 && !/[<>]/.test(operator) ? '==' : operator}${version}`];
}

/** The PEP 440 library accepts a number too large for a double, and then throws on comparing it. */
const HUGE_NUMBER = /\d{16}/;

function pythonRange(text: string): Range | undefined {
  if (HUGE_NUMBER.test(text)) return undefined;
  const alternatives = text
    .split(/\|\|?/)
    .map((one) =>
      [...one.matchAll(/([<>=!~^]*)\s*([^\s,<>=~^][^\s,]*)/g)].flatMap(([, op = '', version = '']) =>
        toPep440(op, version),
      ),
    );
  const specifiers = alternatives.map((clauses) => clauses.join(','));
  if (!specifiers.every((specifier) => pep440.validRange(specifier))) return undefined;
  const probes = alternatives.flat().flatMap((clause) => {
    const written = clause.replace(/^[<>=!~]+|\.\*$/g, '');
    const bound = pep440.parse(written);
    if (!bound) return [];
    const { epoch, release } = bound;
    const above = [
      release.join('.'),
      bump([...release, 0, 0, 0], release.length + 4),
      bump(release, release.length),
    ];
    return [written, ...above.map((version) => `${epoch}!${version}`)];
  });
  return {
    accepts: (version) =>
      specifiers.some((specifier) => pep440.satisfies(version, specifier, { prereleases: true })),
    probes: ['0', ...probes],
  };
}

/** Undefined for what is no range, such as npm's `latest`. */
export function parseRange(ecosystem: Ecosystem, name: string, requirement: string): Range | undefined {
  switch (ecosystem) {
    case 'npm':
      return npmRange(requirement);
    case 'cargo':
      return cargoRange(requirement);
    case 'python':
      return pythonRange(requirement);
    case 'go':
      return { accepts: (major) => major === goMajor(name), probes: [goMajor(name)] };
  }
}

/** What a range is asked about a package that a member publishes. Undefined if its manifest does not tell. */
export function publishedVersion(ecosystem: Ecosystem, name: string, version: string): string | undefined {
  if (ecosystem === 'go') return goMajor(name);
  if (HUGE_NUMBER.test(version)) return undefined;
  // Release tools keep 0.0.0 in git, and write the real version as they publish.
  if (/^0\.0\.0(?!\d)/.test(version)) return undefined;
  return (ecosystem === 'python' ? pep440.valid(version) : semver.valid(version)) ?? undefined;
}

const COMPARE: Record<Ecosystem, (a: string, b: string) => number> = {
  npm: semver.compare,
  cargo: semver.compare,
  python: pep440.compare,
  go: (a, b) => Number(a.slice(1)) - Number(b.slice(1)),
};

/** Some versions of the range: those at its bounds. */
export function versionsIn({ probes, accepts }: Range): string[] {
  return probes.filter(accepts);
}

/** The lowest version that a requirement allows. Undefined if it allows none. */
export function lowestVersion(ecosystem: Ecosystem, requirement: string, range: Range): string | undefined {
  if (ecosystem === 'go') return semver.valid(requirement) ?? undefined;
  // A range without a lower bound starts at the first probe, which is zero, however it is written.
  const [zero = ''] = range.probes;
  return range.accepts(zero) ? zero : versionsIn(range).sort(COMPARE[ecosystem])[0];
}

/** Of two whole versions, where a range of Go's knows only majors. */
export function compareVersions(ecosystem: Ecosystem, a: string, b: string): number {
  return COMPARE[ecosystem === 'go' ? 'npm' : ecosystem](a, b);
}

/** Whether one of these versions, which the range excludes, lies above it. */
export function isBehind(ecosystem: Ecosystem, range: Range, versions: readonly string[]): boolean {
  const own = versionsIn(range);
  return versions.some((version) => own.every((each) => COMPARE[ecosystem](each, version) < 0));
}
