import { z } from 'zod';
import { openFinding } from '../../../shared/contract/findings.ts';
import { impact } from '../../../shared/contract/impact.ts';
import { type Row, row } from '../../../shared/contract/lenses.ts';
import { ConsoleError } from '../../../shared/errors.ts';
import { listNotCurrent } from '../../../shared/not-current.ts';
import { readsImportsOf } from '../../languages/languages.ts';
import { currency, currencyOf, listBehind } from '../currency.ts';
import { defineTool, limitInput, memberInput, pathInput } from '../define-tool.ts';

export const fileContextTool = defineTool({
  name: 'file_context',
  title: 'Before you edit a file',
  description:
    "What to know before editing a file: its open findings, the files that usually change with it, who knows it, how often it changes, who imports it in any member, and the tests that reach it. It is about the tracked branch's head, not your working tree.",
  input: z.object({
    member: memberInput,
    path: pathInput.describe("The file, from the repository's root."),
    limit: limitInput(15),
  }),
  output: currency.extend({
    notRead: z.string().nullable().describe('Why its code was not read, or not in full.'),
    findings: z.array(openFinding),
    changesWith: z
      .array(z.object({ path: z.string(), commits: z.number(), degree: z.number() }))
      .describe('`degree` is the percentage of their commits that the two share.'),
    ownership: row.nullable(),
    hotspot: row.nullable(),
    importers: impact.shape.callers.nullable().describe('Null if no code was read there.'),
    tests: impact.shape.tests.nullable().describe('A static estimate.'),
    totals: z.object({
      findings: z.number(),
      changesWith: z.number(),
      importers: z.number(),
      tests: z.number(),
    }),
    gaps: impact.shape.gaps,
  }),
  run: ({ member: repo, path, limit }, { withEngine }) =>
    withEngine(async (engine) => {
      const ledger = await engine.request('ledger.get', {});
      const file = await engine.request('coderoom.file', { repo, path });
      if (file === null) {
        const renamed = await engine.request('coderoom.renamed', { repo, path });
        const hint =
          renamed === null ? 'A file that is not pushed yet has no history here.' : `It is now ${renamed}.`;
        throw new ConsoleError('usage', `What was read of ${repo} has no file "${path}". ${hint}`);
      }
      const rowsOf = (name: string): Promise<{ total: number; rows: Row[] }> =>
        engine.request('lenses.rows', { name, repo, path, limit });
      const [coupled, owned, hot] = await Promise.all([
        rowsOf('change_coupling'),
        rowsOf('ownership'),
        rowsOf('hotspots'),
      ]);
      const isCode = readsImportsOf(path) && file.skipped === null;
      const uses = isCode ? await engine.request('impact.of', { repo, name: path, limit }) : null;
      const glob = `/${path.replace(/[*?[\]{}()!+@|\\]/g, '\\$&')}`;
      const { findings, total, progress } = await engine.request('findings.list', {
        repo,
        path: glob,
        limit,
      });
      // Its importers may be in any member.
      const cells = ledger.cells.filter((cell) => cell.repo === repo || cell.name === 'import_graph');
      return {
        ...currencyOf(ledger, [...listNotCurrent(cells, ledger), ...listBehind(progress)]),
        notRead: file.skipped ?? file.problem ?? (isCode ? null : 'in no language whose imports are read'),
        findings,
        changesWith: coupled.rows.map(({ path_a, path_b, shared, degree }) => ({
          path: String(path_a === path ? path_b : path_a),
          commits: Number(shared),
          degree: Number(degree),
        })),
        ownership: owned.rows[0] ?? null,
        hotspot: hot.rows[0] ?? null,
        importers: uses?.callers ?? null,
        tests: uses?.tests ?? null,
        totals: {
          findings: total,
          changesWith: coupled.total,
          importers: uses?.totals.callers ?? 0,
          tests: uses?.totals.tests ?? 0,
        },
        gaps: uses?.gaps ?? [],
      };
    }),
});
