import {
  type BinaryFormat,
  MAX_BINARY_SECTIONS,
  MAX_BINARY_SYMBOLS,
} from '../../shared/contract/binary-facts.ts';
import { Ranges } from './ranges.ts';
import { pastLimit } from './unreadable.ts';

export interface RawSymbol {
  /** As the file spells it. */
  name: string;
  size: number;
  /** Equal for aliases, and for no others. */
  place: number;
}

/** What a reader finds in a file. Its ranges lie inside the file, and may overlap. */
export class Layout {
  readonly format: BinaryFormat;
  /** Which of its symbols the file names. */
  named: 'all' | 'go functions' | 'exports' = 'exports';
  isGo = false;
  readonly sectionNames: string[] = [];
  readonly sections = new Ranges();
  readonly symbols: RawSymbol[] = [];
  /** The bytes that are charged to each of `symbols`. */
  readonly charges = new Ranges();

  constructor(format: BinaryFormat) {
    this.format = format;
  }

  addSection(name: string, start: number, length: number): void {
    if (this.sectionNames.length === MAX_BINARY_SECTIONS) throw pastLimit(MAX_BINARY_SECTIONS, 'sections');
    this.sections.add(this.sectionNames.push(name) - 1, start, length);
  }

  addHeaders(start: number, length: number): void {
    this.addSection('[headers]', start, length);
  }

  addSymbol(symbol: RawSymbol): number {
    if (this.symbols.length === MAX_BINARY_SYMBOLS) throw pastLimit(MAX_BINARY_SYMBOLS, 'symbols');
    return this.symbols.push(symbol) - 1;
  }
}
