import { posix } from 'node:path';
import { type Earlier, byPath, defineLens } from '../facts/define-fold.ts';
import { foldersAbove } from '../facts/folders.ts';
import { isUnparsed } from '../facts/parse-problem.ts';
import type { File } from '../facts/raw-tables.ts';
import { type FunctionIndex, type SourceFile, indexFunctions } from '../feeds/calls/function-index.ts';
import { memoize } from '../feeds/memoize.ts';
import { FAMILY_OF } from '../languages/languages.ts';
import { isNamedIn } from '../languages/test-path.ts';
import { findUnreached } from './dead-code/unreached.ts';
import { findEntryPoints } from './entry-points.ts';

export const deadCode = defineLens({
  name: 'dead_code',
  version: 5,
  question: 'What can go?',
  howToRead:
    'Each row is a private function that nothing in the member names, or only other rows do, longest first; whatever a trait, a decorator, a macro or an unread file might call is left out.',
  inputs: ['files', 'symbol_facts', 'call_edges', 'manifest_deps'],
  columns: { path: 'path', function: 'text', owner: 'text?', line: 'line', lines: 'integer' },
  key: byPath,
  order: ['lines DESC'],
  problem: { means: 'unused functions' },
  fold(input, { fixtures }, { memory }: Earlier<unknown, FunctionIndex>) {
    const index = indexFunctions(input.symbol_facts, memory);
    const mayBeCalledUnseen = reachOfUnread(input.files);
    const suspects = [...index.files.values()].flatMap((file) => {
      const own = file.isTest ? [] : privateIn(file);
      return own.length === 0 || mayBeCalledUnseen(file) || isNamedIn(fixtures, file.path) ? [] : own;
    });
    const entryPoints = findEntryPoints(suspects, input.manifest_deps);
    const rows = Array.from(
      findUnreached(
        index,
        input.call_edges,
        suspects.filter((each) => !entryPoints.has(each)),
      ),
      ({ file, symbol: { name, owner, line, endLine } }) => ({
        path: file.path,
        function: name,
        owner,
        line,
        lines: endLine - line + 1,
      }),
    );
    return { rows, whyEmpty: 'No private function is certainly unused.', memory: index };
  },
});

const privateIn = memoize(({ functions }: SourceFile) =>
  functions.filter(
    ({ symbol }) => symbol.exposure === 'private' && symbol.kind !== 'value' && !symbol.isTest,
  ),
);

/** Whether code that was not parsed may use a file's private names: code of its own unit, or generated code below it. */
function reachOfUnread(files: readonly File[]): (file: SourceFile) => boolean {
  const reached = new Set<string>();
  for (const { path, language, skipped, problem } of files) {
    if (!language || !isUnparsed({ skipped, problem })) continue;
    const { name, traits } = FAMILY_OF[language];
    reached.add(`file ${path}`);
    if (traits.unit === 'folder') reached.add(`${name} ${posix.dirname(path)}`);
    if (traits.generatedSeesParents && skipped === 'generated')
      for (const folder of foldersAbove(path)) reached.add(`${name} ${folder}`);
  }
  return ({ path, family }) =>
    reached.size > 0 && (reached.has(`file ${path}`) || reached.has(`${family.name} ${posix.dirname(path)}`));
}
