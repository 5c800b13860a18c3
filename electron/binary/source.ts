import { formatCount } from '../../shared/describe.ts';
import { Cursor, type Encoding } from './cursor.ts';
import { damaged, pastLimit, unfinished } from './unreadable.ts';

const MAX_TABLE_BYTES = 1e9;
/** Real files are read less than once over. */
const MAX_PASSES = 8;

/** A file, of which readers fetch only the tables. */
export class Source {
  readonly size: number;
  /** A reader sets it once it has seen the file's header. */
  encoding: Encoding = { littleEndian: true, wordBytes: 4 };
  readonly #fetch: (start: number, length: number) => Buffer;
  #allowance: number;

  constructor(size: number, fetch: (start: number, length: number) => Buffer) {
    this.size = size;
    this.#fetch = fetch;
    this.#allowance = MAX_PASSES * size + 1e5;
  }

  static of(bytes: Uint8Array): Source {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return new Source(buffer.length, (start, length) => buffer.subarray(start, start + length));
  }

  /** Entries may all point at the same bytes, so the work is counted, and kept in proportion to the file. */
  spend(bytes: number): void {
    this.#allowance -= bytes;
    if (this.#allowance < 0) throw damaged('its tables point at the same bytes over and over');
  }

  require(start: number, length: number, what: string): void {
    if (start + length <= this.size) return;
    const [end, size] = [start + length, this.size].map(formatCount);
    throw unfinished(`${what} should end at byte ${end}, and it has only ${size}`);
  }

  read(start: number, length: number, what: string): Cursor {
    this.require(start, length, what);
    if (length > MAX_TABLE_BYTES) throw pastLimit(MAX_TABLE_BYTES, `bytes in ${what}`);
    this.spend(length);
    return new Cursor(this.#fetch(start, length), start, what, this.encoding);
  }

  /** The four bytes at `start`, or as many as there are, in hexadecimal. */
  magicAt(start: number): string {
    return this.#fetch(start, Math.max(0, Math.min(4, this.size - start))).toString('hex');
  }

  /** The name at `at` in a table of names that each end in a zero byte, and the bytes that it takes there. */
  nameIn(table: Cursor, at: number): { name: string; start: number; length: number } {
    const name = table.seek(at).textToZero();
    this.spend(table.at - at);
    return { name, start: table.base + at, length: table.at - at };
  }
}
