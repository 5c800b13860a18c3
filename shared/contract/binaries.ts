import { z } from 'zod';
import { BINARY_FORMATS, BINARY_VIEWS, MAX_BINARY_NAME_LENGTH } from './binary-facts.ts';
import { nothing, time } from './define.ts';
import { finding } from './findings.ts';

export const MAX_BUILDS_LISTED = 10_000;
export const MAX_PARTS_LISTED = 5000;
export const MAX_BUILD_NAME_LENGTH = 200;
/** Of one piece of an upload. As base64 it must fit in a request. */
export const UPLOAD_PIECE_BYTES = 2 ** 19;

const buildId = z.int().min(1);
const partName = z.string().max(MAX_BINARY_NAME_LENGTH + '[section ]'.length);

/** One recording of one of a member's binaries. */
export const build = z.object({
  id: z.number(),
  repo: z.string(),
  /** The binary's: builds of one name are compared with each other. */
  name: z.string(),
  commit: z.string(),
  committedAt: time,
  subject: z.string(),
  recordedAt: time,
  /** Null for a file of the member's `binaries`. */
  recordedBy: z.string().nullable(),
  format: z.enum(BINARY_FORMATS),
  fileBytes: z.number(),
  /** This binary was recorded again at the same commit, or a force-push took the commit away. */
  isSuperseded: z.boolean(),
  /** The last build of the nearest earlier commit that has one. */
  previous: z.object({ id: z.number(), commit: z.string(), fileBytes: z.number() }).nullable(),
});
export type Build = z.infer<typeof build>;

/** A function at the member's published head. */
const source = z.object({ path: z.string(), line: z.int() });

/** A section, a crate, a generic or a symbol. */
export const buildPart = z.object({
  name: z.string(),
  bytes: z.number(),
  /** 0 for bytes that belong to no symbol. */
  copies: z.number(),
  /** In the build that it is set against. */
  before: z.object({ bytes: z.number(), copies: z.number() }).nullable(),
  /** Of a generic or a symbol that is one function of the member's own. */
  source: source.nullable(),
  /** For a treemap: the largest generics of a large crate, or symbols of a large generic. */
  inside: z.array(z.object({ name: z.string(), bytes: z.number() })),
});
export type BuildPart = z.infer<typeof buildPart>;

const measured = z.object({
  repo: z.string(),
  path: z.string(),
  function: z.string(),
  owner: z.string().nullable(),
  /** With the closures in it. */
  bytes: z.number(),
  copies: z.number(),
  build: build.pick({ id: true, name: true, commit: true }),
  generic: z.string(),
});
export type MeasuredFunction = z.infer<typeof measured>;

/** A build that grew by more than the budget. */
const growth = z.object({
  finding,
  build,
  /** The commit of the first later build that is within the budget again. */
  fixedIn: z.string().nullable(),
});
export type Growth = z.infer<typeof growth>;

export const binaryQueries = {
  /** Every finding of binary_growth, open or fixed. */
  'binaries.growth': { params: nothing, result: z.array(growth) },
  /** By member and name, and then from the newest commit back. With `latest`, only the first of each binary. */
  'binaries.list': {
    params: z.object({
      repo: z.string().optional(),
      name: z.string().optional(),
      latest: z.boolean().default(false),
      limit: z.int().min(1).max(MAX_BUILDS_LISTED).default(1000),
    }),
    result: z.object({ builds: z.array(build), total: z.number() }),
  },
  /** All that is known of a build, as the base64 of each layer that `unpackFacts` takes. */
  'binaries.facts': {
    params: z.object({ id: buildId }),
    result: z.object({ build, layers: z.array(z.string()) }),
  },
  /** What is in a build, largest first. With `against`, the parts whose size differs, largest change first. */
  'binaries.parts': {
    params: z.object({
      id: buildId,
      against: buildId.optional(),
      by: z.enum(BINARY_VIEWS),
      /** These three keep only some symbols. `filter` has words that must each be in the name, in any case. */
      crate: partName.optional(),
      generic: partName.optional(),
      filter: z.string().max(500).optional(),
      limit: z.int().min(1).max(MAX_PARTS_LISTED).default(100),
    }),
    result: z.object({
      parts: z.array(buildPart),
      /** These three count the parts past the limit too; the last two also those that did not change. */
      total: z.number(),
      bytes: z.number(),
      bytesBefore: z.number().nullable(),
      /** Why a build has no symbols, or only some. */
      note: z.string().nullable(),
    }),
  },
  /** The members' generic functions that are in a latest build. Of several binaries, the one in which it is largest. */
  'binaries.measured': {
    params: z.object({ repo: z.string().optional() }),
    result: z.object({ reposWithBuilds: z.array(z.string()), functions: z.array(measured) }),
  },
};

const uploadId = z.string().max(100);

export const binaryRequests = {
  /** Appends to an upload of packed facts. It lasts until it is added, or its connection closes. */
  'binaries.upload': {
    params: z.object({ upload: uploadId, piece: z.base64() }),
    result: nothing,
  },
  /** Records an upload. `commit` is any ref of the member that leads to a commit of its branch. */
  'binaries.add': {
    params: z.object({
      upload: uploadId,
      repo: z.string(),
      name: z.string().trim().min(1).max(MAX_BUILD_NAME_LENGTH),
      commit: z.string().min(1).max(300).default('HEAD'),
    }),
    /** The same facts at the same commit are recorded once. */
    result: z.object({ build, isNew: z.boolean() }),
  },
};

export const binaryEvents = { 'binaries.changed': nothing };
