// A file for each member: a TreeReader as it was saved, and a checksum. A file is only ever replaced whole, so checks
// that run at once need no lock. Its rows go by the ids of blobs, so it is right for any clone, and at any commit.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';
import { VERSION } from '../../shared/version.ts';
import { digest } from '../facts/digest.ts';
import { fingerprintOf } from '../republish/fingerprint.ts';
import { WAREHOUSE_MIGRATIONS } from '../warehouse/warehouse.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';

const MAX_CACHE_BYTES = 512 * 2 ** 20;
const CHECKSUM_BYTES = 4;
/** Also one that a killed check left half written. */
const OWN_FILE = /\.parses(\.[\w-]+)?$/;

export function cacheFileOf(member: WorkspaceMember): string {
  const folder = process.env.NORNIR_CACHE || envPaths('nornir-console', { suffix: '' }).cache;
  const fingerprint = fingerprintOf(member, { head: null, branch: null, boundary: null });
  const key = digest(JSON.stringify([VERSION, WAREHOUSE_MIGRATIONS, member.name, fingerprint]));
  return join(folder, 'check', `${key}.parses`);
}

/** Marks it as used. Undefined if it is missing, unreadable or damaged. */
export async function readCache(file: string): Promise<Buffer | undefined> {
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  const now = new Date();
  await utimes(file, now, now).catch(() => undefined);
  const saved = bytes.subarray(0, -CHECKSUM_BYTES);
  return checksumOf(saved).equals(bytes.subarray(-CHECKSUM_BYTES)) ? saved : undefined;
}

/** Then it removes the files that were used longest ago, until the rest fit. */
export async function writeCache(file: string, saved: Buffer, maxBytes = MAX_CACHE_BYTES): Promise<void> {
  if (saved.length + CHECKSUM_BYTES > maxBytes) throw new Error('they are larger than the whole cache');
  const folder = dirname(file);
  const fresh = `${file}.${randomUUID()}`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  try {
    await writeFile(fresh, [saved, checksumOf(saved)]);
    await rename(fresh, file);
  } finally {
    await rm(fresh, { force: true });
  }

  const paths = (await readdir(folder))
    .filter((name) => OWN_FILE.test(name))
    .map((name) => join(folder, name));
  // Another check may be removing them too.
  const files = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ size, mtimeMs }) => [{ path, size, mtimeMs }],
        () => [],
      ),
    ),
  );
  let total = 0;
  for (const { path, size } of files.flat().sort((a, b) => b.mtimeMs - a.mtimeMs))
    if ((total += size) > maxBytes) await rm(path, { force: true });
}

function checksumOf(saved: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(saved));
  return checksum;
}
