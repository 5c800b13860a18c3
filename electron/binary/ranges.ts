import { pastLimit } from './unreadable.ts';

const MAX_RANGES = 30_000_000;

/** Ranges of bytes, each with the number of its owner. */
export class Ranges {
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly owners: number[] = [];

  /** Bytes with no owner are left out. */
  add(owner: number | undefined, start: number, length: number): void {
    if (owner === undefined || length <= 0) return;
    const last = this.owners.length - 1;
    if (last >= 0 && this.owners[last] === owner && this.ends[last] === start) {
      this.ends[last] = start + length;
      return;
    }
    if (last === MAX_RANGES) throw pastLimit(MAX_RANGES, 'entries in its tables');
    this.starts.push(start);
    this.ends.push(start + length);
    this.owners.push(owner);
  }

  /** The same bytes in order, each with one owner: that of the innermost range, and of equal ranges the first. */
  flatten(): Ranges {
    const { starts, ends, owners } = this;
    const order = starts
      .map((_, index) => index)
      .sort((a, b) => (starts[a] ?? 0) - (starts[b] ?? 0) || (ends[b] ?? 0) - (ends[a] ?? 0) || b - a);
    const flat = new Ranges();
    const open: number[] = [];
    let at = 0;
    const advance = (to: number): void => {
      for (let top = open.at(-1); top !== undefined && at < to; top = open.at(-1)) {
        const end = ends[top] ?? 0;
        const reached = Math.max(at, Math.min(end, to));
        flat.add(owners[top], at, reached - at);
        at = reached;
        if (end <= to) open.pop();
      }
      at = to;
    };
    for (const index of order) {
      advance(starts[index] ?? 0);
      open.push(index);
    }
    advance(Infinity);
    return flat;
  }

  /** Only for ranges that `flatten` gave. */
  ownerAt(place: number): number | undefined {
    let [low, high] = [0, this.ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.ends[middle] ?? 0) > place) high = middle;
      else low = middle + 1;
    }
    return (this.starts[low] ?? Infinity) <= place ? this.owners[low] : undefined;
  }
}
