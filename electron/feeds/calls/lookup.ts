/** A list this short is searched sooner than it is grouped. */
const FEW = 16;

const EMPTY: readonly never[] = [];

/** For a list that is kept: one that grew item by item has room for 17, however few it holds. */
export function trimmed<Item>(list: readonly Item[]): readonly Item[] {
  return list.length === 0 ? EMPTY : list.length <= FEW ? list.slice() : list;
}

/**
 * Gives the items of a list that have a key. A long list is grouped on first use, so asking about each of thousands of
 * namesakes does not read them all each time. The list must not change afterwards.
 */
export function lookUpBy<Item, Key>(
  keyOf: (item: Item) => Key,
): (list: readonly Item[], key: Key) => readonly Item[] {
  const grouped = new WeakMap<readonly Item[], Map<Key, Item[]>>();
  return (list, key) => {
    if (list.length <= FEW) return list.filter((item) => keyOf(item) === key);
    if (!grouped.has(list)) grouped.set(list, Map.groupBy(list, keyOf));
    return grouped.get(list)?.get(key) ?? [];
  };
}
