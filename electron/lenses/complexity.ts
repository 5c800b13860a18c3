import { defineLens } from '../chain/define-fold.ts';
import { isTestPath } from '../feeds/test-path.ts';

export const complexity = defineLens({
  name: 'complexity',
  version: 1,
  question: 'Which functions are hard?',
  howToRead:
    'ccn is 1 plus each branch, loop, catch and short-circuit operator, and so about the number of tests that a function needs: over 10 is hard to follow, over 20 hard to change safely.',
  inputs: ['symbol_facts'],
  columns: {
    path: 'path',
    function: 'text',
    owner: 'text?',
    line: 'line',
    ccn: 'integer',
    lines: 'integer',
    params: 'integer',
    is_test: 'boolean',
  },
  fold(input) {
    const rows = input.symbol_facts.flatMap(({ path, facts }) => {
      const inTestFile = isTestPath(path);
      return facts.map(({ name, owner, line, endLine, ccn, params, isTest }) => ({
        path,
        function: name,
        owner,
        line,
        ccn,
        lines: endLine - line + 1,
        params,
        is_test: isTest || inTestFile,
      }));
    });
    rows.sort((a, b) => b.ccn - a.ccn || b.lines - a.lines);
    return { rows, whyEmpty: 'This member has no functions in Rust, TypeScript, JavaScript, Python or Go.' };
  },
});
