import type { Mutation } from './mutation.ts';

const ORACLE = 'electron/folding/push-by-push.test.ts';

/** The oracle must notice each of these shortcuts, but for one that is too rare for its few seeds. */
const shortcuts: [rule: string, file: string, find: string, replace: string, tests?: string][] = [
  ['A commit that leaves a window refolds its files', 'folding/fold-input.ts', '...crossed, ', ''],
  ['A file with no revision follows the head', 'folding/fold-input.ts', ', ...history.unrevisedPaths()', ''],
  ['A change that a merge drops still counts', 'folding/fold-input.ts', 'if (atHead) paths.add(path);', ';'],
  [
    'A rewritten history is followed anew',
    'folding/follow-history.ts',
    ' && state.sequence >= rewrittenAt',
    '',
  ],
  [
    'Stays that become one file refold all parts',
    'folding/follow-history.ts',
    'was.file !== now.file',
    'false',
    'electron/folding/fold-cell.test.ts',
  ],
  [
    'A file that is now skipped refolds all parts',
    'folding/follow-history.ts',
    'was.skipped !== now.skipped',
    'false',
  ],
  [
    'New parameters refold all parts',
    'folding/fold-cell.ts',
    'isDeepStrictEqual(before.basis.params, params)',
    'true',
  ],
  ['A newly ignored commit rewrites the history', 'republish/republish-member.ts', ' && !hasNewRules', ''],
  [
    'Addresses that become one person refold all parts',
    'folding/follow-history.ts',
    'if (people.write()) after.rereadAt = sequence;',
    'people.write();',
  ],
  [
    'A merge that moves its first parent rewrites the history',
    'republish/build-history.ts',
    'kept > 0 && keptFolder',
    'false && keptFolder',
  ],
  [
    "An author who has gone changes other files' rows",
    'lenses/ownership.ts',
    'main_author_gone_since !== (goneSince.get(emails[0]) ?? null)',
    'false',
  ],
  ['A new mailmap rewrites the history', 'republish/republish-member.ts', '!hasNewAuthors && ', ''],
  [
    'A redefined name is resolved again',
    'feeds/calls/resolve-calls.ts',
    'index.namesChangedSince(earlier.index)',
    'new Set<string>()',
  ],
  [
    'A changed import is resolved again',
    'feeds/import-graph.ts',
    'isDeepStrictEqual(withoutLines(was.facts), withoutLines(file.facts))',
    'was.facts.length === file.facts.length',
    'electron/folding/fold-cell.test.ts',
  ],
  [
    'An edit of a clone searches anew',
    'lenses/duplicates/follow-clones.ts',
    "touchesRepeat(edited('before'), before, width)",
    'false',
  ],
  [
    'A pasted block searches anew',
    'lenses/duplicates/follow-clones.ts',
    "touchesRepeat(edited('after'), after, width)",
    'false',
  ],
  [
    'A pair that is no longer coupled goes',
    'lenses/change-coupling.ts',
    'alsoReplaces: outdated.map(pairOf),',
    '',
  ],
  ["New key people change other files' rows", 'lenses/ownership.ts', '[...changed, ...outdated]', 'changed'],
];

export const foldingMutations: Mutation[] = shortcuts.map(([rule, file, find, replace, tests = ORACLE]) => ({
  rule: `Folding: ${rule}`,
  file: `electron/${file}`,
  find,
  replace,
  tests,
}));
