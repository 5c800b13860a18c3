import { byPath, defineLens } from '../facts/define-fold.ts';
import { callGraph } from '../feeds/call-graph.ts';
import { type SourceFile, indexFunctions } from '../feeds/calls/function-index.ts';
import { gitHeat } from '../feeds/git-heat.ts';
import { importGraph } from '../feeds/import-graph.ts';
import { memoize } from '../feeds/memoize.ts';
import { isNamedIn, isSidePath } from '../languages/test-path.ts';
import { reachedByTests } from './test-gaps/reach.ts';

const isShipped = memoize(({ path, isTest }: SourceFile) => !isTest && !isSidePath(path));

export const testGaps = defineLens({
  name: 'test_gaps',
  version: 4,
  question: 'What risky code does no test reach?',
  howToRead:
    "A static estimate, not coverage: no chain of calls leads from a test to these functions. The score is ccn times one more than the file's commits of the last 90 days.",
  estimate: true,
  inputs: ['symbol_facts'],
  feeds: [callGraph, importGraph, gitHeat],
  columns: {
    path: 'path',
    function: 'text',
    owner: 'text?',
    line: 'line',
    score: 'integer',
    ccn: 'integer',
    lines: 'integer',
    commits_90d: 'integer',
  },
  key: byPath,
  order: ['score DESC', 'lines DESC'],
  problem: {
    means: 'unreached functions with a score of 10 or more',
    threshold: { column: 'score', from: 10, severeFrom: 50 },
  },
  fold(input, { fixtures }) {
    const index = indexFunctions(input.symbol_facts);
    const reached = reachedByTests(index, input.call_graph, input.import_graph);
    const heat = new Map(input.git_heat.map((row) => [row.path, row.commits_90d]));
    const rows = [];
    for (const file of index.files.values()) {
      const { path, functions } = file;
      if (!isShipped(file) || isNamedIn(fixtures, path)) continue;
      const commits = heat.get(path) ?? 0;
      for (const each of functions) {
        if (reached.has(each)) continue;
        const { name, owner, line, endLine, ccn, kind, parent } = each.symbol;
        // A callback is reached with the function that it stands in, whose row speaks for both.
        if (kind === 'value' && parent !== undefined) continue;
        const [score, lines] = [ccn * (1 + commits), endLine - line + 1];
        rows.push({ path, function: name, owner, line, score, ccn, lines, commits_90d: commits });
      }
    }
    const whyEmpty =
      index.functions.length > 0
        ? 'A chain of calls leads from a test to every function.'
        : 'This member has no functions in a language whose calls are read.';
    return { rows, whyEmpty };
  },
});
