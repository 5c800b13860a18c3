import { readFile } from 'node:fs/promises';
import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { label } from './label.ts';
import { Source, Unreadable } from './source.ts';
import { readWasm } from './wasm.ts';

/** The facts of a binary that is in memory. `name` is for the refusal. */
export function readBinaryBytes(name: string, bytes: Uint8Array): BinaryFacts {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const source = new Source(buffer.length, (start, length) => buffer.subarray(start, start + length));
  try {
    if (buffer.toString('latin1', 0, 4) !== '\0asm') throw new Unreadable('is not a wasm module.');
    return label(readWasm(source), source.size);
  } catch (error) {
    throw error instanceof Unreadable ? new ConsoleError('usage', `${name} ${error.message}`) : error;
  }
}

/** Blocks its thread for as long as the reading takes, so an engine calls it on another. */
export async function readBinary(path: string): Promise<BinaryFacts> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new ConsoleError('usage', `Cannot read ${path}: ${messageOf(error)}`);
  });
  return readBinaryBytes(path, bytes);
}
