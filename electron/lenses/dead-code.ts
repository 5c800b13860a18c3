import { posix } from 'node:path';
import { byPath, defineLens } from '../facts/define-fold.ts';
import { foldersAbove } from '../facts/folders.ts';
import { isUnparsed } from '../facts/parse-problem.ts';
import type { File } from '../facts/raw-tables.ts';
import { callGraph } from '../feeds/call-graph.ts';
import { type SourceFile, indexFunctions, labelOf, nameIn } from '../feeds/calls/function-index.ts';
import { FAMILY_OF } from '../languages/languages.ts';
import { isTestPath } from '../languages/test-path.ts';
import { findEntryPoints } from './entry-points.ts';

export const deadCode = defineLens({
  name: 'dead_code',
  version: 4,
  question: 'What can go?',
  howToRead:
    'Each row is a private function that nothing else in the member names, longest first; whatever a trait, a decorator, a macro or an unread file might call is left out.',
  inputs: ['files', 'symbol_facts', 'manifest_deps'],
  feeds: [callGraph],
  columns: { path: 'path', function: 'text', owner: 'text?', line: 'line', lines: 'integer' },
  key: byPath,
  order: ['lines DESC'],
  problem: { means: 'unused functions' },
  fold(input, { fixtures }) {
    const index = indexFunctions(input.symbol_facts);
    const entryPoints = findEntryPoints(index.functions, input.manifest_deps);
    const candidates = index.functions
      .filter((each) => !entryPoints.has(each))
      .filter(
        ({ file, symbol }) =>
          symbol.exposure === 'private' && symbol.kind !== 'value' && !symbol.isTest && !file.isTest,
      );
    const privateNames = new Set(candidates.map(({ symbol }) => symbol.name));
    const called = new Set<string>();
    const mentioned = new Set<string>();
    for (const row of input.call_graph) {
      const itself = labelOf(row.path, row.line ?? 0, row.function ?? '');
      for (const label of row.calls) if (label !== itself) called.add(label);
      const file = index.files.get(row.path);
      for (const pattern of row.ambiguous) {
        const name = nameIn(pattern);
        if (file && privateNames.has(name)) mentioned.add(`${privacyOf(file)} ${name}`);
      }
    }

    const mayBeCalledUnseen = reachOfUnread(input.files);

    const rows = candidates
      .filter(
        ({ file, symbol, label }) =>
          !called.has(label) && !mentioned.has(`${privacyOf(file)} ${symbol.name}`),
      )
      .filter(({ file }) => !mayBeCalledUnseen(file) && !isTestPath(file.path, fixtures))
      .map(({ file, symbol: { name, owner, line, endLine } }) => ({
        path: file.path,
        function: name,
        owner,
        line,
        lines: endLine - line + 1,
      }));
    return { rows, whyEmpty: 'No private function is certainly unused.' };
  },
});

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
    reached.has(`file ${path}`) || reached.has(`${family.name} ${posix.dirname(path)}`);
}

/** The part of the member in which a file's private names can be used. */
function privacyOf({ family, unit }: SourceFile): string {
  return family.traits.privacy === 'unit' ? `${family.name} ${unit}` : family.name;
}
