import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { copyFile, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from '../findings/tree-reader.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import type { Checkout } from './checkout.ts';

/**
 * A temporary bare repository that borrows all of a checkout's objects. It is read like a mirror, out of reach of the
 * user's configuration, and it takes whatever a check must write.
 */
export async function createScratchRepository(checkout: Checkout): Promise<Repository & AsyncDisposable> {
  await using made = new AsyncDisposableStack();
  const gitDir = await mkdtemp(join(tmpdir(), 'nornir-check-'));
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(gitDir, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on('exit', remove);
  made.defer(remove);

  // The least that gitrepository-layout(5) asks for. Every other git of a check would wait for `git init`.
  for (const folder of ['objects/info', 'refs']) mkdirSync(join(gitDir, folder), { recursive: true });
  const files = {
    HEAD: 'ref: refs/heads/main',
    config: `[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\nobjectFormat = ${checkout.objectFormat}`,
    'objects/info/alternates': checkout.objectDirs.join('\n'),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(gitDir, name), `${text}\n`);
  if (checkout.isShallow) await copyFile(join(checkout.commonDir, 'shallow'), join(gitDir, 'shallow'));
  const objects = made.use(new ObjectReader(gitDir));
  const kept = made.move();
  return { gitDir, objects, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
