import type { Finding } from '../../shared/contract/findings.ts';
import type { RuleSettings } from '../workspace/finding-settings.ts';
import type { Difference } from './difference.ts';
import { type Func, keyOf } from './functions.ts';
import type { Tree } from './tree.ts';

/** A finding in one tree, before it has its lasting id. */
export interface Spot<Undo = unknown> extends Pick<
  Finding,
  'path' | 'line' | 'message' | 'related' | 'gates'
> {
  /** What tells it from the rule's other spots in that tree. */
  key: string;
  /** Of the function that it is about. */
  label?: string;
  /** Set on what only a change shows, such as a downgrade. It is stored as JSON, and the spot is open until it is undone. */
  undo?: Undo;
  /** It says nothing new if the change has a finding that gates between its line and this one. */
  yieldsUpTo?: number;
}

export interface Verdict<Undo = unknown> {
  introduced: Spot<Undo>[];
  /** Of the tree before. */
  fixed?: Spot<Undo>[];
  /** The keys of the spots that stand on both sides. */
  kept?: [before: string, after: string][];
}

export interface Rule<Undo = unknown> {
  name: keyof RuleSettings;
  /** False only if the difference can neither introduce nor fix any of its findings. It must need no fold. */
  isConcerned?(difference: Difference): boolean;
  /** What can be seen in a tree alone. */
  standing?(tree: Tree): readonly Spot<Undo>[];
  judge(difference: Difference): Verdict<Undo> | Promise<Verdict<Undo>>;
  /** Whether this difference undoes an earlier change's spot, which has followed its function or its file. */
  isUndone?(spot: Spot<Undo> & { undo: Undo }, difference: Difference): boolean;
}

export function spotAt<Undo>(tree: Tree, func: Func, message: string, gates = true): Spot<Undo> {
  return {
    key: keyOf(tree, func),
    path: func.path,
    line: func.line,
    label: func.label,
    message,
    related: [],
    gates,
  };
}

/** The verdict of a rule whose spots are functions. */
export function judgeFunctions<Undo>(
  { before, after }: Difference,
  spotsOf: (tree: Tree) => ReadonlyMap<Func, Spot<Undo>>,
): Required<Verdict<Undo>> {
  const [was, is] = [spotsOf(before.tree), new Map(spotsOf(after.tree))];
  const fixed: Spot<Undo>[] = [];
  const kept: [string, string][] = [];
  for (const [func, spot] of was) {
    const there = before.functionThere(func);
    const now = there && is.get(there);
    if (now && is.delete(there)) kept.push([spot.key, now.key]);
    else fixed.push(spot);
  }
  return { introduced: [...is.values()], fixed, kept };
}
