import { posix } from 'node:path';
import type { Fixtures } from '../../facts/define-fold.ts';
import type { ManifestDep, PassedOver } from '../../facts/manifest-dep.ts';
import { lookUpBy } from '../../feeds/calls/lookup.ts';
import { remembered } from '../../feeds/memoize.ts';
import { isInSampleFolder, isNamedIn, isSidePath } from '../../languages/test-path.ts';
import { type Marker, canHoldTogether, parseMarker } from './markers.ts';
import { type Range, overlap, parseRange, publishedVersion, withoutGoMajor } from './ranges.ts';

export interface Member {
  repo: string;
  manifest_deps: readonly ManifestDep[];
  fixtures: Fixtures;
}

/** A requirement that can be held against others. */
export interface Requirement extends ManifestDep {
  range: Range;
}

export function packageOf({ ecosystem, name }: ManifestDep): string {
  return `${ecosystem} ${ecosystem === 'go' ? withoutGoMajor(name) : name}`;
}

/** Each member's manifests are grouped once, however many other members ask. */
export const ofPackage = lookUpBy(packageOf);

/** Says what requirements mean. Most members write the same few ranges, and reading or comparing one is slow. */
export class Judge {
  readonly #ranges = new Map<string, Range | undefined>();
  readonly #markers = new Map<string, Marker | undefined>();
  readonly #folders = new Map<string, 'fixture' | 'side' | 'product'>();
  readonly #clashes = new Map<string, boolean>();

  /** The requirement, or why it is passed over. Whatever a benchmark or the docs require, they require for development. */
  read(dep: ManifestDep, member: Member): Requirement | PassedOver {
    const { ecosystem, name, requirement, marker } = dep;
    const place = this.placeOf(dep, member);
    if (place === 'fixture') return 'in fixtures and examples';
    if (dep.passedOver) return dep.passedOver;
    // What Go and pip-compile list as indirect is another package's choice.
    if (dep.scope === 'indirect') return 'indirect';
    const range = remembered(this.#ranges, `${ecosystem} ${name} ${requirement}`, () =>
      parseRange(ecosystem, name, requirement),
    );
    if (!range)
      return ecosystem === 'npm' && /^[a-z][\w.-]*$/i.test(requirement)
        ? 'with a tag'
        : 'with an unreadable range';
    if (marker !== undefined && !this.#markerOf(marker)) return 'with an unreadable marker';
    if (ecosystem === 'npm' && this.#isSibling(dep, range, member)) return 'from a path';
    return { ...dep, range, scope: place === 'side' ? 'dev' : dep.scope };
  }

  /** The version that a member releases under this name. That of a private package, an example or a fixture may be anybody's. */
  released(dep: ManifestDep, member: Member): string | undefined {
    const isRelease =
      dep.role === 'publishes' && dep.scope !== 'private' && this.placeOf(dep, member) === 'product';
    return isRelease ? publishedVersion(dep.ecosystem, dep.name, dep.requirement) : undefined;
  }

  /** Whether both can apply on one machine, where no version meets them. */
  clash(a: Requirement, b: Requirement): boolean {
    return remembered(this.#clashes, `${termsOf(a)}\n${termsOf(b)}`, () => {
      if (overlap(a.range, b.range)) return false;
      if (a.marker === undefined && b.marker === undefined) return true;
      const written = [a, b].flatMap(({ marker, python }) => [marker, python && `python == "${python}"`]);
      return canHoldTogether(written.flatMap((marker) => (marker && this.#markerOf(marker)) || []));
    });
  }

  #markerOf(written: string): Marker | undefined {
    return remembered(this.#markers, written, () => parseMarker(written));
  }

  placeOf(
    { path }: Pick<ManifestDep, 'path'>,
    { fixtures }: Pick<Member, 'fixtures'>,
  ): 'fixture' | 'side' | 'product' {
    if (isNamedIn(fixtures, path)) return 'fixture';
    const folder = `${posix.dirname(path)}/`;
    return remembered(this.#folders, folder, () => {
      if (isInSampleFolder(path)) return 'fixture';
      return isSidePath(folder) ? 'side' : 'product';
    });
  }

  /** npm, Yarn and Bun link a package of the same repository wherever the range allows. */
  #isSibling(dep: ManifestDep, range: Range, member: Member): boolean {
    return ofPackage(member.manifest_deps, packageOf(dep)).some(
      (own) =>
        own.role === 'publishes' &&
        own.path !== dep.path &&
        own.path.includes('/') &&
        this.placeOf(own, member) !== 'fixture' &&
        (dep.requirement === '*' || range.accepts(own.requirement)),
    );
  }
}

/** Requirements with the same terms have the same conflicts. */
export function termsOf({ ecosystem, name, requirement, marker, python, registries }: ManifestDep): string {
  return [ecosystem, name, requirement, marker, python, registries].join('\0');
}

/** One name may be two packages in two registries. A release that names no registry can go to any. */
export function sharesRegistry(required: ManifestDep, other: ManifestDep): boolean {
  const [registry = 'crates-io'] = required.registries ?? [];
  return other.registries?.includes(registry) ?? (other.role === 'publishes' || !required.registries);
}
