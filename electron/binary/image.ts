import type { Cursor } from './cursor.ts';
import type { Layout } from './layout.ts';
import { Ranges } from './ranges.ts';
import type { Source } from './source.ts';

export interface Section {
  name: string;
  address: number;
  start: number;
  /** In the file: 0 for zeroed data. */
  length: number;
}

/** One program as it lies in memory. Unwind entries, relocations and Go's table name a symbol by its address. */
export class Image {
  readonly source: Source;
  readonly layout: Layout;
  /** Where Go's code starts, if a symbol says so. */
  goTextAddress: number | undefined;
  readonly #addresses = new Ranges();
  #flat: Ranges | undefined;

  constructor(source: Source, layout: Layout) {
    this.source = source;
    this.layout = layout;
  }

  read({ name, start, length }: Section): Cursor {
    return this.source.read(start, length, `section ${name}`);
  }

  /** Adds a symbol, and charges it those of its own bytes that lie in its section. */
  define(name: string, section: Section, address: number, size: number): number {
    const inside = address - section.address;
    const isInFile = inside >= 0 && inside < section.length;
    const start = section.start + inside;
    const place = isInFile ? start : -1 - Math.abs(start);
    const symbol = this.layout.addSymbol({ name, size, place });
    if (name === 'runtime.text') this.goTextAddress = address;
    if (!isInFile) return symbol;
    const length = Math.min(size, section.length - inside);
    this.layout.charges.add(symbol, start, length);
    // A section that is not loaded has no addresses.
    if (section.address !== 0) this.#addresses.add(symbol, address, length);
    this.#flat = undefined;
    return symbol;
  }

  symbolAt(address: number): number | undefined {
    this.#flat ??= this.#addresses.flatten();
    return this.#flat.ownerAt(address);
  }
}
