import type { AST } from 'toml-eslint-parser';

/** An item as it is written, with what lies around it but for commas. */
interface Item {
  value: unknown;
  written: string;
  /** From the line end before it: lines of comment and its indent. Empty if it does not start a line. */
  above: string;
  /** The rest of its line, if it ends one. */
  beside: string;
}

const withoutComma = (gap: string): string => gap.replace(/(#.*)|,/g, '$1');

/** Up to the first line end, and from there. A gap within one line has neither. */
function splitGap(gap: string): [string, string] {
  const at = gap.search(/\r?\n/);
  return at === -1 ? ['', ''] : [gap.slice(0, at), gap.slice(at)];
}

/** The text of `array` with these values. Its layout and all its comments stay, and a comment moves with its item. */
export function editArray(text: string, array: AST.TOMLArray, values: readonly string[]): string {
  const { elements, range } = array;
  const edges = [range[0] + 1, ...elements.flatMap((element) => element.range), range[1] - 1];
  const gaps = Array.from({ length: elements.length + 1 }, (_, at) =>
    text.slice(edges[2 * at], edges[2 * at + 1]),
  );
  const halves = gaps.map((gap) => splitGap(withoutComma(gap)));
  const old = elements.map((element, at): Item => ({
    value: element.type === 'TOMLValue' ? element.value : null,
    written: text.slice(...element.range),
    above: halves[at]?.[1] ?? '',
    beside: halves[at + 1]?.[0] ?? '',
  }));

  const [first = '', last = ''] = [gaps[0], gaps.at(-1)];
  const lineBreak = /\r?\n/.exec(gaps.join())?.[0] ?? '';
  const indent = /\n([ \t]*)$/.exec(old.findLast(({ above }) => above !== '')?.above ?? '')?.[1];
  const newLine = lineBreak + (indent ?? '  ');
  const onePerLine =
    old.every(({ above }) => above !== '') || gaps.slice(1, -1).some((gap) => gap.includes('\n'));
  const { items, dropped } = arrange(old, values, onePerLine ? newLine : '');
  const endsWithComma = old.length === 0 ? lineBreak !== '' : withoutComma(last) !== last;

  let edited = `[${halves[0]?.[0] ?? ''}`;
  let inComment = edited.includes('#');
  const keepComments = (gone: Item[] = []): void => {
    for (const { above, beside } of gone) {
      for (const [comment] of `${above}\n${beside}`.matchAll(/#.*/g)) {
        edited += newLine + comment;
        inComment = true;
      }
    }
  };
  items.forEach((item, at) => {
    keepComments(dropped.get(item));
    const space = at > 0 ? ' ' : (/^[ \t]*$/.exec(first)?.[0] ?? '');
    const comma = at < items.length - 1 || endsWithComma ? ',' : '';
    edited += (item.above || (inComment ? newLine : space)) + item.written + comma + item.beside;
    inComment = item.beside.includes('#');
  });
  keepComments(dropped.get(null));
  const closing = halves.at(-1)?.[1] || (inComment ? lineBreak : withoutComma(last));
  return `${edited}${closing}]`;
}

/** `dropped` lists the items that are gone, by the one that followed them. A new value in a gone one's place is its edit. */
function arrange(
  old: Item[],
  values: readonly string[],
  above: string,
): { items: Item[]; dropped: Map<Item | null, Item[]> } {
  const unused = new Set(old);
  const take = (item: Item | undefined): Item | undefined => (item && unused.delete(item) ? item : undefined);
  const kept = values.map((value) => take([...unused].find((item) => item.value === value)));
  let next = 0;
  const items = values.map((value, at) => {
    const item = kept[at] ?? take(old[next]);
    if (item === undefined) return { value, written: JSON.stringify(value), above, beside: '' };
    next = old.indexOf(item) + 1;
    if (item.value !== value) item.written = JSON.stringify(value);
    return item;
  });
  const followerOf = (item: Item): Item | null =>
    old.slice(old.indexOf(item)).find((later) => !unused.has(later)) ?? null;
  return { items, dropped: Map.groupBy(unused, followerOf) };
}
