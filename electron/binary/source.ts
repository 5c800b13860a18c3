import { formatCount } from '../../shared/describe.ts';

/** Why a file cannot be read. The message follows the file's name: "is cut short: …". */
export class Unreadable extends Error {}

export function damaged(what: string): Unreadable {
  return new Unreadable(`is damaged: ${what}.`);
}

/** A file, or one architecture of it. Readers fetch only its tables, never its code. */
export class Source {
  readonly size: number;
  readonly #fetch: (start: number, length: number) => Buffer;

  constructor(size: number, fetch: (start: number, length: number) => Buffer) {
    this.size = size;
    this.#fetch = fetch;
  }

  require(start: number, length: number, what: string): void {
    if (start >= 0 && length >= 0 && start + length <= this.size) return;
    const [end, size] = [start + length, this.size].map(formatCount);
    throw new Unreadable(
      `is cut short or still being written: ${what} should end at byte ${end}, and there are only ${size}.`,
    );
  }

  read(start: number, length: number, what: string, littleEndian = true): Cursor {
    this.require(start, length, what);
    return new Cursor(this.#fetch(start, length), start, what, littleEndian);
  }
}

/** Reads fields from one table of a file, and refuses to read outside it. */
export class Cursor {
  readonly bytes: Buffer;
  /** Where `bytes` start in the file. */
  readonly base: number;
  at = 0;
  readonly #view: DataView;
  readonly #what: string;
  readonly #little: boolean;

  constructor(bytes: Buffer, base: number, what: string, littleEndian: boolean) {
    this.bytes = bytes;
    this.base = base;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#what = what;
    this.#little = littleEndian;
  }

  get left(): number {
    return this.bytes.length - this.at;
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
    if (!(at >= 0 && length >= 0 && length <= this.left))
      throw damaged(`an entry lies outside ${this.#what}`);
    this.at += length;
    return at;
  }

  take(length: number): Cursor {
    const at = this.skip(length);
    return new Cursor(this.bytes.subarray(at, this.at), this.base + at, this.#what, this.#little);
  }

  u8(): number {
    return this.#view.getUint8(this.skip(1));
  }

  u16(): number {
    return this.#view.getUint16(this.skip(2), this.#little);
  }

  u32(): number {
    return this.#view.getUint32(this.skip(4), this.#little);
  }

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
    return this.bytes.toString('utf8', this.skip(length), this.at);
  }
}
