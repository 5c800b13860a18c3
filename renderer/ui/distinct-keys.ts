/**
 * Makes the keys for one drawing of one list, from what each item stands for. Items that are alike are numbered.
 * Keyed by its index, an element that is redrawn between mouse-down and mouse-up would take the click for another item.
 */
export function distinctKeys(): (identity: unknown) => string {
  const counts = new Map<string, number>();
  return (identity) => {
    const name = JSON.stringify([identity]);
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return name + count;
  };
}
