import type { Cursor } from './cursor.ts';
import type { Image, Section } from './image.ts';

const OMITTED = 0xff;
const RELATIVE = 0x10;
/** The only form of `.eh_frame_hdr` that linkers write: version 1, and 32-bit distances. */
const INDEX_FORM = [1, 0x1b, 0x03, 0x3b];

/** How the entries that share a common entry (a CIE) write their pointers. */
interface Encodings {
  code: number;
  exceptionTable: number;
}

/** NaN for an encoding that compilers do not use, which is then no symbol's address. */
function readPointer(frames: Cursor, encoding: number, section: Section): number {
  const base = (encoding & 0x70) === RELATIVE ? section.address + frames.at : 0;
  const form = encoding & 0x0f;
  if (form === 0x0) return base + frames.address();
  if (form === 0x3) return base + frames.u32();
  if (form === 0xb) return base + (frames.u32() | 0);
  return form === 0x4 || form === 0xc ? base + frames.address(8) : NaN;
}

function readEncodings(frames: Cursor, section: Section): Encodings {
  const encodings = { code: 0, exceptionTable: OMITTED };
  const version = frames.u8();
  const letters = frames.textToZero();
  if (!letters.startsWith('z')) return encodings;
  // The alignments of code and data, the return address's register, and the length of what follows.
  frames.leb();
  frames.leb();
  if (version === 1) frames.u8();
  else frames.leb();
  frames.leb();
  for (const letter of letters) {
    if (letter === 'R') encodings.code = frames.u8();
    if (letter === 'L') encodings.exceptionTable = frames.u8();
    if (letter === 'P') readPointer(frames, frames.u8(), section);
  }
  return encodings;
}

/** Charges each function its entry in `.eh_frame`, and the part of `exceptions` that the entry points at. */
export function chargeUnwinding(image: Image, section: Section, exceptions: Section | undefined): void {
  const { charges } = image.layout;
  const frames = image.read(section);
  const common = new Map<number, Encodings>();
  const exceptionTables: { symbol: number; at: number }[] = [];
  while (frames.left >= 8) {
    const start = frames.at;
    const length = frames.u32();
    if (length === 0) continue;
    // An entry that cannot be followed leaves the rest to the section.
    if (length > frames.left) break;
    const distance = frames.u32();
    const encodings = common.get(start + 4 - distance);
    if (distance === 0) {
      common.set(start, readEncodings(frames, section));
      image.source.spend(frames.at - start);
    } else if (encodings !== undefined) {
      const symbol = image.symbolAt(readPointer(frames, encodings.code, section));
      charges.add(symbol, section.start + start, 4 + length);
      if (symbol !== undefined && exceptions !== undefined && encodings.exceptionTable !== OMITTED) {
        // The function's length, and that of what follows.
        readPointer(frames, encodings.code, section);
        frames.leb();
        const at = readPointer(frames, encodings.exceptionTable, section) - exceptions.address;
        if (at >= 0 && at < exceptions.length) exceptionTables.push({ symbol, at });
      }
    }
    frames.seek(start + 4 + length);
  }
  if (exceptions === undefined) return;
  exceptionTables.sort((a, b) => a.at - b.at);
  for (const [index, { symbol, at }] of exceptionTables.entries())
    charges.add(symbol, exceptions.start + at, (exceptionTables[index + 1]?.at ?? exceptions.length) - at);
}

/** Charges each function its row of `.eh_frame_hdr`. */
export function chargeUnwindIndex(image: Image, section: Section): void {
  const index = image.read(section);
  if (index.left < 12 || INDEX_FORM.some((byte) => index.u8() !== byte)) return;
  for (index.seek(12); index.left >= 8; index.skip(4)) {
    const start = index.offset;
    image.layout.charges.add(image.symbolAt(section.address + (index.u32() | 0)), start, 8);
  }
}
