import type { UnreadSource } from '../../shared/contract/changes.ts';
import type { Finding, RuleName } from '../../shared/contract/findings.ts';
import type { SkipReason } from '../facts/raw-tables.ts';
import { remembered } from '../feeds/memoize.ts';
import { kindOf } from '../languages/census.ts';
import { isManifest } from '../languages/manifests.ts';
import type { Difference, Side } from './difference.ts';
import { firstIdOf, toFinding } from './finding-id.ts';
import type { Rule, Spot } from './rule.ts';
import { RULES } from './rules.ts';

/** Of one rule. Past this the oldest are forgotten. */
const MAX_EVENTS = 1000;
/** Of one rule: the moved spots that are gone, and get their ids back if they return. */
const MAX_GONE = 200;

/** Source that is skipped for any other reason is not the member's own work. */
const LOSSES: Partial<Record<SkipReason, string>> = {
  oversized: 'too large to be read',
  binary: 'not UTF-8 text',
};

/** A finding that only its change showed, and that has not been undone. */
interface Event {
  id: string;
  spot: Spot & { undo: unknown };
}

interface OfRule {
  /** By the first id of a spot's key: the id that it has, or had last, where that differs because it has moved. */
  ids: Record<string, string>;
  events: Event[];
}

/** What one change hands to the next, as JSON. */
export type Carried = Partial<Record<RuleName, OfRule>>;

export interface Judgement {
  /** In both, those that gate come first. */
  introduced: Finding[];
  fixed: Finding[];
  /** All of the tree after, but version_skew's. */
  open: Finding[];
  /** The changed files that were not read in full. */
  unread: UnreadSource[];
  carried: Carried;
}

/** What a difference introduces and fixes. With nothing carried, only what a tree shows alone can be fixed. */
export async function judge(
  difference: Difference,
  carried: Carried = {},
  rules = RULES,
): Promise<Judgement> {
  const { before, after } = difference;
  const all: Omit<Judgement, 'unread'> = { introduced: [], fixed: [], open: [], carried: {} };
  for (const rule of rules.filter(({ name }) => after.tree.terms.rules[name].enabled)) {
    const own = await judgeBy(
      rule,
      difference,
      carried[rule.name] ?? { ids: {}, events: [] },
      all.introduced,
    );
    for (const list of ['introduced', 'fixed', 'open'] as const) all[list] = all[list].concat(own[list]);
    all.carried[rule.name] = own.carried;
  }
  const gatingFirst = (a: Finding, b: Finding): number => Number(b.gates) - Number(a.gates);
  return {
    ...all,
    introduced: all.introduced.sort(gatingFirst),
    fixed: all.fixed.sort(gatingFirst),
    unread: [...after.paths].flatMap((path) => {
      const reason = whyUnread(after, path) ?? whyUnread(before, after.pathThere(path));
      return reason === null ? [] : { path, reason };
    }),
  };
}

/** The same, but for what stays open. So it leaves out the rules that the difference cannot concern, and their folds. */
export function judgeDifference(
  difference: Difference,
  carried: Carried,
): Promise<Omit<Judgement, 'open' | 'carried'>> {
  return judge(
    difference,
    carried,
    RULES.filter((rule) => rule.isConcerned?.(difference) ?? true),
  );
}

function whyUnread({ tree }: Side, path = ''): string | null {
  const file = tree.sources.get(path)?.file;
  if (!file || kindOf(path) === 'other') return null;
  if (file.skipped !== null) return LOSSES[file.skipped] ?? null;
  return file.language === null && !isManifest(path) ? 'of a kind that is not read' : file.problem;
}

/** What the other side could not read, it only seems to lack. */
function isHidden(side: Side, other: Side, path: string): boolean {
  return whyUnread(side, path) === null && whyUnread(other, side.pathThere(path)) !== null;
}

/** A cycle or a copy vanishes with any of its files. A file that this side lacks was deleted, and hides nothing. */
function isPartlyHidden(side: Side, other: Side, { path, related }: Pick<Spot, 'path' | 'related'>): boolean {
  return [{ path }, ...related].some(
    (place) => side.tree.sources.has(place.path) && isHidden(side, other, place.path),
  );
}

async function judgeBy(
  rule: Rule,
  difference: Difference,
  carried: OfRule,
  earlier: readonly Finding[],
): Promise<Pick<Judgement, 'introduced' | 'fixed' | 'open'> & { carried: OfRule }> {
  const { before, after } = difference;
  const { repo } = after.tree.terms;
  const firstIds = new Map<string, string>();
  const firstId = (key: string): string => remembered(firstIds, key, () => firstIdOf(repo, rule.name, key));
  const idBefore = (key: string): string => carried.ids[firstId(key)] ?? firstId(key);
  const finding = (id: string, spot: Spot): Finding => toFinding(repo, rule.name, id, spot);
  const verdict = await rule.judge(difference);

  const ids = new Map(verdict.kept?.map(([was, is]) => [is, idBefore(was)]));
  const taken = new Set(ids.values());
  const idAfter = (key: string): string => {
    let id = ids.get(key);
    // One that has moved away may hold the id of this key.
    if (id === undefined) for (id = idBefore(key); taken.has(id);) id = firstId(id);
    ids.set(key, id);
    taken.add(id);
    return id;
  };

  const standing = rule.standing?.(after.tree) ?? [];
  const open = new Map(standing.map((spot) => [idAfter(spot.key), finding(idAfter(spot.key), spot)]));
  const introduced = verdict.introduced.filter(
    ({ path, line, related, yieldsUpTo = 0 }) =>
      !isPartlyHidden(after, before, { path, related }) &&
      !isHidden(before, after, path) &&
      !(
        yieldsUpTo &&
        earlier.some((other) => other.path === path && other.line >= line && other.line <= yieldsUpTo)
      ),
  );
  const fixed = new Map(
    verdict.fixed
      ?.filter((spot) => !isPartlyHidden(before, after, spot))
      .map((spot) => [idBefore(spot.key), finding(idBefore(spot.key), spot)]),
  );

  const events: Event[] = [];
  for (const { id, spot: was } of carried.events) {
    const spot = follow(was, before);
    if (fixed.has(id) || (rule.standing && !open.has(id))) continue;
    if (!isPartlyHidden(before, after, was) && rule.isUndone?.(spot, difference))
      fixed.set(id, finding(id, was));
    else events.push({ id, spot });
  }
  for (const { undo, ...spot } of introduced)
    if (undo !== undefined) events.push({ id: idAfter(spot.key), spot: { ...spot, key: '', undo } });
  for (const { id, spot } of events) if (!open.has(id)) open.set(id, finding(id, spot));

  const moved = standing
    .map(({ key }) => [firstId(key), idAfter(key)] as const)
    .filter(([first, id]) => first !== id);
  const firsts = new Set(standing.map(({ key }) => firstId(key)));
  const gone = Object.entries(carried.ids).filter(([first, id]) => !firsts.has(first) && !open.has(id));
  return {
    introduced: introduced.map((spot) => finding(idAfter(spot.key), spot)),
    fixed: [...fixed.values()],
    open: [...open.values()],
    carried: {
      ids: Object.fromEntries([...gone.slice(-MAX_GONE), ...moved]),
      events: events.slice(-MAX_EVENTS),
    },
  };
}

/** An event stays with its function, if it is about one, and else with its file. */
function follow(spot: Event['spot'], before: Side): Event['spot'] {
  const { path, line, label } = spot;
  const func =
    label === undefined
      ? undefined
      : before.functions.find((each) => each.path === path && each.line === line && each.label === label);
  const there = func && before.functionThere(func);
  return there
    ? { ...spot, path: there.path, line: there.line, label: there.label }
    : { ...spot, path: before.pathThere(path) ?? path };
}
