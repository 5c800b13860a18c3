import { plural } from '../../../shared/describe.ts';
import type { Lines } from '../../facts/source-facts.ts';
import { memoize } from '../../feeds/memoize.ts';
import { duplicates } from '../../lenses/duplicates.ts';
import { type Side, isUnchanged } from '../difference.ts';
import { type Func, functionsIn, keyOf } from '../functions.ts';
import { hashOf } from '../pair-up.ts';
import type { Rule, Spot } from '../rule.ts';
import { touchesCopy } from '../touches-copy.ts';
import type { Tree } from '../tree.ts';

const MAX_RELATED = 10;
/** A block is new text if most of its runs of this many tokens occur more often than they did. */
const RUN_TOKENS = 8;
const NEW_SHARE = 0.6;

interface Place extends Lines {
  path: string;
  /** The outermost function round its middle. */
  holder: Func | undefined;
}

/** A block, and its places in product code. */
interface Block {
  key: string;
  tokens: number;
  places: Place[];
}

/** Where a block stands, in words that neither new lines above it nor reformatting change. */
function whereOf(tree: Tree, places: readonly Pick<Place, 'path' | 'holder'>[]): string[] {
  return places.map(({ path, holder }) => (holder ? keyOf(tree, holder) : path)).sort();
}

/** All that the lens has, the longest first. */
const blocksOf = memoize((tree: Tree): Block[] => {
  const rows = tree.rowsOf(duplicates).filter(({ product, path }) => product && tree.isProduct(path));
  const taken = new Map<string, number>();
  return [...Map.groupBy(rows, ({ origin, seed }) => `${seed} ${origin}`).values()]
    .map((same) => ({
      tokens: same[0]?.tokens ?? 0,
      places: same
        .map(({ path, line, lines }) => {
          const middle = line + (lines >> 1);
          const holder = functionsIn(tree, path).find(
            (func) => func.line <= middle && middle <= func.endLine,
          );
          return { path, line, endLine: line + lines - 1, holder };
        })
        .filter(({ holder }) => !holder?.symbol.isTest),
    }))
    .filter(({ places }) => places.length > 1)
    .sort((a, b) => b.tokens - a.tokens)
    .map((block) => {
      const where = whereOf(tree, block.places).join('\n');
      taken.set(where, (taken.get(where) ?? 0) + 1);
      return { ...block, key: `${where}\n${taken.get(where)}` };
    });
});

export function longBlocks(tree: Tree): Block[] {
  return blocksOf(tree).filter(({ tokens }) => tokens >= tree.terms.rules.duplicate_block.min_tokens);
}

function spotOf({ key, places }: Block, at = places.at(-1) as Place): Spot {
  const others = places.filter((place) => place !== at);
  return {
    key,
    path: at.path,
    line: at.line,
    message: `a block of ${plural(at.endLine - at.line + 1, 'line')} stands in ${places.length} places`,
    related: others.slice(0, MAX_RELATED).map(({ path, line }) => ({ path, line })),
    gates: true,
  };
}

/** Where a block's places are on the other side. */
function whereThere(side: Side, other: Side, { places }: Block): string[] {
  return whereOf(
    other.tree,
    places.map(({ path, holder }) =>
      holder
        ? { path: '', holder: side.functionThere(holder) }
        : { path: side.pathThere(path) ?? '', holder },
    ),
  );
}

function covers(all: readonly string[], some: readonly string[]): boolean {
  const left = [...all];
  return some.every((each) => left.includes(each) && left.splice(left.indexOf(each), 1));
}

function runsOf(tokens: Uint32Array): number[] {
  return Array.from({ length: tokens.length - RUN_TOKENS + 1 }, (_, at) =>
    hashOf(tokens, at, at + RUN_TOKENS),
  );
}

/** Those of the blocks whose text is more frequent in this side's changed files than in the other's. Moved text is not. */
function withMoreText(side: Side, other: Side, blocks: readonly Block[]): Block[] {
  if (blocks.length === 0) return [];
  const runsIn = ({ places: [first] }: Block): number[] =>
    first ? runsOf(side.tree.tokensIn(first.path, first)) : [];
  const surplus = new Map<number, number>();
  for (const block of blocks) for (const run of runsIn(block)) surplus.set(run, 0);
  for (const [{ tree, paths }, step] of [
    [side, 1],
    [other, -1],
  ] as const) {
    for (const path of paths) {
      if (!tree.isProduct(path)) continue;
      for (const run of runsOf(tree.tokensIn(path, { line: 1, endLine: Infinity })))
        if (surplus.has(run)) surplus.set(run, (surplus.get(run) as number) + step);
    }
  }
  return blocks.filter((block) => {
    const runs = runsIn(block);
    return runs.filter((run) => (surplus.get(run) as number) > 0).length >= NEW_SHARE * runs.length;
  });
}

/** The blocks that stand in more places on this side than on the other, each at its new place. A place is named once. */
function onlyOn(side: Side, other: Side): Spot[] {
  const touched = (one: Side, blocks: Block[]): Block[] =>
    blocks.filter(({ places }) => places.some(({ path }) => one.paths.has(path)));
  const theirs = touched(other, blocksOf(other.tree)).map((block) => ({
    ...block,
    where: whereOf(other.tree, block.places),
  }));
  // Copies that were edited in step are new text too, but they were copies already.
  const unknown = touched(side, longBlocks(side.tree)).filter((block) => {
    const where = whereThere(side, other, block);
    return (
      where.includes('') || !theirs.some((was) => 2 * was.tokens >= block.tokens && covers(was.where, where))
    );
  });
  const newness = ({ path, holder }: Place): number => {
    if (!side.paths.has(path)) return 0;
    if ((holder ? side.functionThere(holder) : side.pathThere(path)) === undefined) return 3;
    return holder && isUnchanged(side, other, holder) ? 1 : 2;
  };
  const named: Place[] = [];
  return withMoreText(side, other, unknown).flatMap((block) => {
    const at = block.places.reduce((best, place) => (newness(place) >= newness(best) ? place : best));
    const isNamed = (place: Place): boolean =>
      place.path === at.path &&
      ((at.holder !== undefined && place.holder === at.holder) ||
        (place.line <= at.endLine && at.line <= place.endLine));
    if (named.some(isNamed)) return [];
    named.push(at);
    const spot = spotOf(block, at);
    const [{ path, line }] = spot.related as [Place];
    return {
      ...spot,
      message: `${spot.message}: here, and at ${path}:${line}${block.places.length > 2 ? ' among others' : ''}`,
    };
  });
}

export const duplicateBlock: Rule = {
  name: 'duplicate_block',
  isConcerned: (difference) =>
    touchesCopy(difference, difference.after.tree.terms.rules.duplicate_block.min_tokens),
  standing: (tree) => longBlocks(tree).map((block) => spotOf(block)),
  judge({ before, after }) {
    const keys = new Set(longBlocks(after.tree).map(({ key }) => key));
    const kept = longBlocks(before.tree)
      .map((block): [string, string] => [
        block.key,
        whereThere(before, after, block).join('\n') + block.key.slice(block.key.lastIndexOf('\n')),
      ])
      .filter(([, key]) => keys.has(key));
    return { introduced: onlyOn(after, before), fixed: onlyOn(before, after), kept };
  },
};
