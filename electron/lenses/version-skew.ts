import { type RowOf, defineLens } from '../facts/define-fold.ts';
import type { ManifestDep, PassedOver } from '../facts/manifest-dep.ts';
import {
  Judge,
  type Member,
  type Requirement,
  ofPackage,
  packageOf,
  sharesRegistry,
  termsOf,
} from './version-skew/judge.ts';
import { isBehind, versionsIn } from './version-skew/ranges.ts';

const columns = {
  ecosystem: 'text',
  dependency: 'text',
  requirement: 'text',
  path: 'path',
  conflicts_with: 'list',
  scope: 'text',
  /** How many of the member's manifests have this requirement; each has a row. */
  manifests: 'integer',
  /** The version that another member publishes, if the requirement excludes it. */
  published: 'text?',
  line: 'line?',
  /** Whether it is shipped, and conflicts with a release or with what another member always needs. */
  runtime: 'boolean',
  /** Whether the other side of a conflict is newer, so that this is the one to raise. */
  behind: 'boolean',
} as const;

type Row = RowOf<typeof columns>;

/** What another member says of a package. */
interface Stated {
  repo: string;
  requirements: Requirement[];
  releases: { dep: ManifestDep; version: string }[];
}

interface Conflict {
  text: string;
  /** The other side is a release, or what that member's users always install. */
  isFirm: boolean;
  /** Some that the other side accepts. */
  versions: string[];
  published?: string;
}

/** The weightiest first. */
const SCOPES: readonly string[] = ['runtime', 'peer', 'optional', 'build', 'dev'];

function isShipped({ scope }: { scope: string }): boolean {
  return scope !== 'build' && scope !== 'dev';
}

function statedBy(member: Member, name: string, judge: Judge): Stated {
  const deps = ofPackage(member.manifest_deps, name);
  return {
    repo: member.repo,
    requirements: deps
      .flatMap((dep) => (dep.role === 'requires' ? judge.read(dep, member) : []))
      .filter((read) => typeof read !== 'string'),
    releases: deps.flatMap((dep) => {
      const version = judge.released(dep, member);
      return version === undefined ? [] : { dep, version };
    }),
  };
}

function onRegistryOf(own: Requirement, { repo, requirements, releases }: Stated): Stated {
  return {
    repo,
    requirements: requirements.filter((other) => sharesRegistry(own, other)),
    releases: releases.filter(({ dep }) => sharesRegistry(own, dep)),
  };
}

/** Releases first, then what others ship. */
function conflictsOf(own: Requirement, stated: readonly Stated[], judge: Judge): Conflict[] {
  const excluded = stated.flatMap(({ repo, releases }) => {
    const published = releases[0]?.version;
    if (published === undefined || releases.some(({ version }) => own.range.accepts(version))) return [];
    return { text: `${repo} publishes ${published}`, isFirm: true, versions: [published], published };
  });
  const clashing = stated.flatMap(({ repo, requirements }) => {
    const theirs = requirements.filter((other) => judge.clash(own, other));
    if (theirs.length === 0) return [];
    const ranges = [...new Set(theirs.map(({ requirement }) => requirement))];
    return {
      text: `${repo} requires ${ranges.join(' and ')}`,
      versions: [...new Set(theirs.map(({ range }) => range))].flatMap(versionsIn),
      isFirm: theirs.some(({ scope }) => scope === 'runtime' || scope === 'peer'),
    };
  });
  return [...excluded, ...clashing.sort((a, b) => Number(b.isFirm) - Number(a.isFirm))];
}

/** One for each manifest, at its weightiest use. The catalog or the workspace that holds the version is one of them. */
function placesOf(same: readonly Requirement[]): Pick<Row, 'path' | 'line' | 'scope'>[] {
  const places = same
    .flatMap(({ path, line, scope, inherited }) =>
      [...(inherited ? [inherited] : []), { path, line }].map((place) => ({
        path: place.path,
        line: place.line ?? null,
        scope,
      })),
    )
    .sort((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  return [...Map.groupBy(places, ({ path }) => path).values()].flatMap((own) => own.slice(0, 1));
}

export const versionSkew = defineLens({
  name: 'version_skew',
  version: 5,
  question: 'Where do members disagree?',
  howToRead:
    "No one version satisfies both a row's requirement and those it conflicts with; conflicts in what is shipped come first, led by requirements that exclude what a member publishes, then by those that are behind.",
  inputs: [],
  across: ['manifest_deps'],
  columns,
  order: [
    `runtime DESC, scope IN ('build', 'dev'), published IS NULL, behind DESC, json_array_length(conflicts_with) DESC`,
  ],
  passesOver: (path, fixtures) => new Judge().placeOf({ path }, { fixtures }) === 'fixture',
  problem: {
    means: 'runtime dependencies in which a member is behind another',
    among: 'runtime AND behind',
    oneFor: `ecosystem || ' ' || dependency`,
  },
  fold({ repo, members: published }, { fixturesByMember }) {
    const fixtures = new Map(fixturesByMember);
    const members = published.map((member) => ({ ...member, fixtures: fixtures.get(member.repo) }));
    const others = members.filter((member) => member.repo !== repo);
    const judge = new Judge();
    const read = members
      .filter((member) => member.repo === repo)
      .flatMap((own) =>
        own.manifest_deps.flatMap((dep) => (dep.role === 'requires' ? judge.read(dep, own) : [])),
      );
    const reasons = read.filter((each) => typeof each === 'string');

    const rows: Omit<Row, 'manifests'>[] = [];
    for (const [name, ofName] of Map.groupBy(
      read.filter((each) => typeof each !== 'string'),
      packageOf,
    )) {
      const statedAnywhere = others
        .filter((other) => ofPackage(other.manifest_deps, name).length > 0)
        .map((other) => statedBy(other, name, judge));
      for (const same of Map.groupBy(ofName, termsOf).values()) {
        const own = same[0] as Requirement;
        const stated = statedAnywhere.map((each) => onRegistryOf(own, each));
        if (
          own.registries &&
          stated.every(({ requirements, releases }) => requirements.length + releases.length === 0)
        )
          reasons.push(...same.map((): PassedOver => 'from another registry'));
        const conflicts = conflictsOf(own, stated, judge);
        if (conflicts.length === 0) continue;
        const behind = isBehind(
          own.ecosystem,
          own.range,
          conflicts.flatMap(({ versions }) => versions),
        );
        for (const place of placesOf(same)) {
          rows.push({
            ecosystem: own.ecosystem,
            dependency: own.name,
            requirement: own.requirement,
            ...place,
            conflicts_with: conflicts.map(({ text }) => text),
            runtime: isShipped(place) && conflicts.some((conflict) => conflict.isFirm),
            behind,
            published: conflicts[0]?.published ?? null,
          });
        }
      }
    }

    const byRequirement = Map.groupBy(rows, (row) => `${row.ecosystem} ${row.dependency} ${row.requirement}`);
    const passedOver = Array.from(
      Map.groupBy(reasons, (reason) => reason),
      ([reason, { length }]) => [reason, length] as const,
    );
    return {
      rows: [...byRequirement.values()].flatMap((same) => {
        const manifests = new Set(same.map(({ path }) => path)).size;
        return same.map((row) => ({ ...row, manifests }));
      }),
      summary: { passedOver: Object.fromEntries(passedOver) },
      whyEmpty: whyNoConflict(read.length, read.length - reasons.length),
    };
  },
});

function whyNoConflict(requirements: number, compared: number): string {
  if (requirements === 0) return 'No manifest of this member requires a version of anything.';
  if (compared === 0) return 'None of its requirements could be compared.';
  return `Each of its ${compared < requirements ? 'compared ' : ''}requirements can be met together with every other member's.`;
}
