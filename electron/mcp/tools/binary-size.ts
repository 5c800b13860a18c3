import { z } from 'zod';
import { MAX_BUILDS_LISTED, build, buildPart } from '../../../shared/contract/binaries.ts';
import { BINARY_VIEWS } from '../../../shared/contract/binary-facts.ts';
import { shortCommit } from '../../../shared/describe.ts';
import { ConsoleError } from '../../../shared/errors.ts';
import type { NotCurrent } from '../../../shared/not-current.ts';
import { currency, currencyOf } from '../currency.ts';
import { defineTool, limitInput, memberInput } from '../define-tool.ts';

const RECENT_BUILDS = 20;
const buildId = z.int().min(1);

export const binarySizeTool = defineTool({
  name: 'binary_size',
  title: 'What is in a build, and what made it grow',
  description:
    "Gives the largest parts of a member's compiled binary in bytes, or with `against` the parts that changed in size between two builds. Only builds that CI or an operator has recorded are known; nothing is built.",
  input: z.object({
    member: memberInput,
    binary: z
      .string()
      .max(200)
      .optional()
      .describe('One of `binaries`. By default that of `build`, or the first.'),
    build: buildId.optional().describe('An id from `builds`. By default the latest.'),
    against: z
      .union([z.literal('previous'), buildId])
      .optional()
      .describe('The build to compare with: an id, or "previous" for that of the commit before.'),
    by: z.enum(BINARY_VIEWS).default('generic').describe("`generic` joins one function's instantiations."),
    filter: z.string().max(500).optional().describe("Words that a symbol's name must hold."),
    limit: limitInput(20),
  }),
  output: currency.extend({
    binaries: z.array(z.string()),
    build,
    builds: z
      .array(build.pick({ id: true, commit: true, subject: true, fileBytes: true }))
      .describe('Newest first.'),
    bytes: z.number().describe('Of all that the filter keeps.'),
    bytesBefore: z.number().nullable(),
    total: z.number(),
    parts: z.array(buildPart.omit({ inside: true })),
    note: z.string().nullable().describe('Why it has no symbols, or only some.'),
  }),
  run: ({ member: repo, binary, build: id, against, ...selection }, { withEngine }) =>
    withEngine(async (engine) => {
      const ledger = await engine.request('ledger.get', {});
      const latest = (await engine.request('binaries.list', { repo, latest: true })).builds;
      const binaries = latest.map(({ name }) => name);
      // An id says which binary is meant.
      const name = binary ?? (id === undefined ? binaries[0] : undefined);
      const listed = (await engine.request('binaries.list', { repo, name, limit: MAX_BUILDS_LISTED })).builds;
      const chosen = listed.find((each) => each.id === (id ?? each.id));
      const builds = listed.filter((each) => each.name === chosen?.name);
      const [newest] = builds;
      if (newest === undefined || chosen === undefined)
        throw new ConsoleError(
          'usage',
          `No such build of ${repo} is recorded. Its binaries: ${binaries.join(', ') || 'none'}.`,
        );
      if (against === 'previous' && chosen.previous === null)
        throw new ConsoleError('usage', `No build before #${chosen.id} is recorded.`);
      const { parts, ...totals } = await engine.request('binaries.parts', {
        ...selection,
        id: chosen.id,
        against: against === 'previous' ? chosen.previous?.id : against,
      });
      const member = ledger.members.find(({ name }) => name === repo);
      const behind =
        member?.head === newest.commit
          ? null
          : `Its latest build is of ${shortCommit(newest.commit)}, which is not its head.`;
      const reason = behind ?? member?.error ?? null;
      const stale: NotCurrent[] =
        reason === null ? [] : [{ repo, state: behind ? 'stale' : 'unknown', since: null, reason }];
      return {
        ...currencyOf(ledger, stale, repo),
        binaries,
        build: chosen,
        builds: builds
          .slice(0, RECENT_BUILDS)
          .map(({ id, commit, subject, fileBytes }) => ({ id, commit, subject, fileBytes })),
        ...totals,
        parts: parts.map(({ name, bytes, copies, before, source }) => ({
          name,
          bytes,
          copies,
          before,
          source,
        })),
      };
    }),
});
