import { damaged } from './unreadable.ts';

export interface Encoding {
  littleEndian: boolean;
  wordBytes: number;
}

/** The longest that rustc's demangler prints. */
const MAX_TEXT_BYTES = 1e6;

/** Reads fields from one table of a file, and refuses to read outside it. */
export class Cursor {
  /** Where the table starts in the file. */
  readonly base: number;
  readonly wordBytes: number;
  at = 0;
  readonly #bytes: Buffer;
  readonly #what: string;
  readonly #littleEndian: boolean;

  constructor(bytes: Buffer, base: number, what: string, { littleEndian, wordBytes }: Encoding) {
    this.base = base;
    this.wordBytes = wordBytes;
    this.#bytes = bytes;
    this.#what = what;
    this.#littleEndian = littleEndian;
  }

  get left(): number {
    return this.#bytes.length - this.at;
  }

  /** The place in the file. */
  get offset(): number {
    return this.base + this.at;
  }

  seek(at: number): this {
    this.at = at;
    return this;
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    const { at } = this;
    if (at < 0 || length < 0 || length > this.left) throw damaged(`an entry lies outside ${this.#what}`);
    this.at += length;
    return at;
  }

  /** The next bytes, as a table of their own. */
  take(length: number): Cursor {
    const at = this.skip(length);
    const encoding = { littleEndian: this.#littleEndian, wordBytes: this.wordBytes };
    return new Cursor(this.#bytes.subarray(at, this.at), this.base + at, this.#what, encoding);
  }

  u8(): number {
    return this.#bytes[this.skip(1)] ?? 0;
  }

  u16(): number {
    const at = this.skip(2);
    return this.#littleEndian ? this.#bytes.readUInt16LE(at) : this.#bytes.readUInt16BE(at);
  }

  u32(): number {
    const at = this.skip(4);
    return this.#littleEndian ? this.#bytes.readUInt32LE(at) : this.#bytes.readUInt32BE(at);
  }

  /** A size or an offset. One too large to be exact lies outside any file. */
  word(bytes = this.wordBytes): number {
    return this.#wide(bytes, 0);
  }

  /** Signed and of 52 bits, so that a kernel's addresses and backward distances are both exact. */
  address(bytes = this.wordBytes): number {
    return this.#wide(bytes, 12);
  }

  #wide(bytes: number, droppedBits: number): number {
    const first = this.u32();
    if (bytes === 4) return first;
    const second = this.u32();
    const high = this.#littleEndian ? second : first;
    const kept = droppedBits === 0 ? high : (high << droppedBits) >> droppedBits;
    return kept * 2 ** 32 + (this.#littleEndian ? first : second);
  }

  /** An unsigned LEB128. */
  leb(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.u8();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw damaged(`a number in ${this.#what} does not end`);
  }

  text(length: number): string {
    const at = this.skip(length);
    return this.#bytes.toString('utf8', at, at + Math.min(length, MAX_TEXT_BYTES));
  }

  /** A field of fixed length that is filled up with zeros. */
  paddedText(length: number): string {
    return this.text(length).split('\0', 1).join('');
  }

  textToZero(): string {
    const text = this.text(this.#bytes.indexOf(0, this.at) - this.at);
    this.at += 1;
    return text;
  }
}
