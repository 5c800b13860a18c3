import { LRUCache } from 'lru-cache';
import type { Build, MeasuredFunction, binaryQueries } from '../../shared/contract/binaries.ts';
import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import { MINUTE_MS } from '../../shared/time.ts';
import { readBinaries } from '../builds/binaries-db.ts';
import { digestOf, listBuilds, readLayers, requireBuild } from '../builds/build-rows.ts';
import { unpackFacts } from '../builds/layers.ts';
import type { Database } from '../sqlite/database.ts';
import { readGrowth } from './binaries-growth.ts';
import { partsOf } from './binaries-parts.ts';
import { measureGenerics, sourceFinder } from './binaries-sources.ts';
import { type QueryContext, selectMembers } from './query-context.ts';

/** By digest. It has room for two builds of a compiler, and gives that back when nobody is looking at them. */
const unpacked = new LRUCache<string, BinaryFacts>({
  maxSize: 500_000,
  sizeCalculation: ({ symbols, sections }) => symbols.length + sections.length + 1,
  ttl: 2 * MINUTE_MS,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

function factsOf(db: Database, { id }: Build): BinaryFacts {
  const digest = digestOf(db, id);
  const facts = unpacked.get(digest) ?? unpackFacts(readLayers(db, id));
  unpacked.set(digest, facts);
  return facts;
}

function measure(db: Database, builds: Build[], { warehouse }: QueryContext): MeasuredFunction[] {
  const all = builds.flatMap((build) =>
    measureGenerics(factsOf(db, build), sourceFinder(warehouse, build)).map((measured) => ({
      ...measured,
      repo: build.repo,
      build: { id: build.id, name: build.name, commit: build.commit },
    })),
  );
  const smallestFirst = all.sort((a, b) => a.bytes - b.bytes);
  const keyOf = (each: MeasuredFunction): string =>
    JSON.stringify([each.repo, each.path, each.owner, each.function]);
  return [...new Map(smallestFirst.map((each) => [keyOf(each), each])).values()];
}

export const buildQueries: Handlers<typeof binaryQueries, QueryContext> = {
  'binaries.growth': (_, context) => readGrowth(context).growth,

  'binaries.list': ({ repo, ...filter }, context) =>
    readBinaries(context.dataDir, (db) => listBuilds(db, selectMembers(repo, context), filter)),

  'binaries.facts': ({ id }, { dataDir }) =>
    readBinaries(dataDir, (db) => ({
      build: requireBuild(db, id),
      layers: readLayers(db, id).map((layer) => layer.toString('base64')),
    })),

  'binaries.parts': ({ id, against, ...selection }, { dataDir, warehouse }) =>
    readBinaries(dataDir, (db) => {
      const build = requireBuild(db, id);
      const before = against === undefined ? null : factsOf(db, requireBuild(db, against));
      return partsOf(factsOf(db, build), before, selection, () => sourceFinder(warehouse, build));
    }),

  'binaries.measured': ({ repo }, context) =>
    readBinaries(context.dataDir, (db) => {
      const { builds } = listBuilds(db, selectMembers(repo, context), { latest: true });
      const reposWithBuilds = [...new Set(builds.map((build) => build.repo))];
      return { reposWithBuilds, functions: measure(db, builds, context) };
    }),
};
