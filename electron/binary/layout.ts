import { type BinaryFormat, MAX_BINARY_SYMBOLS } from '../../shared/contract/binary-facts.ts';
import { formatCount } from '../../shared/describe.ts';
import { Ranges } from './ranges.ts';
import { Unreadable } from './source.ts';

export interface RawSymbol {
  /** As the file spells it. */
  name: string;
  size: number;
}

/** What a reader finds in a file. Its ranges may overlap. */
export class Layout {
  readonly format: BinaryFormat;
  note: string | null = null;
  readonly sectionNames: string[] = [];
  readonly sections = new Ranges();
  readonly symbols: RawSymbol[] = [];
  /** The bytes that are charged to each of `symbols`. */
  readonly charges = new Ranges();

  constructor(format: BinaryFormat) {
    this.format = format;
  }

  addSection(name: string, start: number, length: number): void {
    this.sections.add(this.sectionNames.push(name) - 1, start, length);
  }

  addHeaders(start: number, length: number): void {
    this.addSection('[headers]', start, length);
  }

  addSymbol(symbol: RawSymbol): number {
    if (this.symbols.length === MAX_BINARY_SYMBOLS)
      throw new Unreadable(`has more than ${formatCount(MAX_BINARY_SYMBOLS)} symbols, which is the limit.`);
    return this.symbols.push(symbol) - 1;
  }
}
