import { type BigIntStats, closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { ConsoleError, messageOf } from '../../shared/errors.ts';
import { label } from './label.ts';
import { readLayout } from './read-layout.ts';
import { Source } from './source.ts';
import { Unreadable, pastLimit, unfinished } from './unreadable.ts';

export const MAX_BINARY_BYTES = 4e9;
/** A file counts as finished once it has not changed for this long. */
const QUIET_MS = 200;

function refusal(name: string, error: unknown): unknown {
  if (error instanceof Unreadable) return new ConsoleError('usage', `${name} ${error.message}`);
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (syscall === undefined) return error;
  const reason = code === 'ENOENT' ? 'there is no such file.' : messageOf(error);
  return new ConsoleError('usage', `Cannot read ${name}: ${reason}`);
}

/** The facts of a binary that is in memory. `name` is for a refusal. */
export function readBinaryBytes(name: string, bytes: Uint8Array): BinaryFacts {
  try {
    return label(readLayout(Source.of(bytes)), bytes.length);
  } catch (error) {
    throw refusal(name, error);
  }
}

function sourceOf(file: number, stats: BigIntStats): Source {
  if (!stats.isFile()) throw new Unreadable(stats.isDirectory() ? 'is a folder.' : 'is not a plain file.');
  if (stats.size > MAX_BINARY_BYTES) throw pastLimit(MAX_BINARY_BYTES, 'bytes');
  return new Source(Number(stats.size), (start, length) => {
    const bytes = Buffer.allocUnsafe(length);
    if (length > 0 && readSync(file, bytes, 0, length, start) < length)
      throw unfinished('it shrank while it was read');
    return bytes;
  });
}

/** Blocks its thread for as long as the reading takes, so an engine calls it on another. */
export async function readBinary(path: string): Promise<BinaryFacts> {
  let file: number | undefined;
  try {
    // Without the flag, opening a named pipe waits for a writer.
    file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const before = fstatSync(file, { bigint: true });
    const source = sourceOf(file, before);
    const facts = label(readLayout(source), source.size);
    const ageMs = Math.abs(Date.now() - Number(before.mtimeMs));
    if (ageMs < QUIET_MS) await sleep(QUIET_MS - ageMs);
    const after = fstatSync(file, { bigint: true });
    if (after.size !== before.size || after.mtimeNs !== before.mtimeNs)
      throw new Unreadable('is still being written: it changed while it was read.');
    return facts;
  } catch (error) {
    throw refusal(path, error);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
