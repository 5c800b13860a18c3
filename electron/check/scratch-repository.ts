import { rmSync } from 'node:fs';
import { copyFile, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repository } from '../findings/tree-reader.ts';
import { ObjectReader } from '../git/read-blobs.ts';
import { runGit } from '../git/run-git.ts';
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

  await runGit(gitDir, ['init', '--bare', '--template=', `--object-format=${checkout.objectFormat}`]);
  await writeFile(join(gitDir, 'objects/info/alternates'), `${checkout.objectDirs.join('\n')}\n`);
  if (checkout.isShallow) await copyFile(join(checkout.commonDir, 'shallow'), join(gitDir, 'shallow'));
  const objects = made.use(new ObjectReader(gitDir));
  const kept = made.move();
  return { gitDir, objects, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
