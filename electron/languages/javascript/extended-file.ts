import { posix } from 'node:path';
import { z } from 'zod';
import type { Neighbours } from '../base/manifest-format.ts';

const namedPackage = z.object({
  name: z.string(),
  exports: z.record(z.string(), z.unknown()).optional().catch(undefined),
});
const packageFiles = new WeakMap<Neighbours, Map<string | undefined, string[]>>();

/** The file that a tsconfig's `extends` names, by its path or through one of the member's own packages. */
export function extendedFile(dir: string, written: string, neighbours: Neighbours): string {
  const asJson = (path: string): string => (path.endsWith('.json') ? path : `${path}.json`);
  const [, name, rest] = /^((?:@[^/]+\/)?[^./][^/]*)(\/.*)?$/.exec(written) ?? [];
  if (name === undefined) return asJson(posix.join(dir, written));
  const byName =
    packageFiles.get(neighbours) ??
    Map.groupBy(
      neighbours.paths.filter((path) => posix.basename(path) === 'package.json'),
      (path) => neighbours.documentAt(path, namedPackage)?.name,
    );
  packageFiles.set(neighbours, byName);
  const [manifest] = byName.get(name) ?? [];
  if (manifest === undefined) return written;
  const exported = neighbours.documentAt(manifest, namedPackage)?.exports?.[`.${rest ?? ''}`];
  return asJson(posix.join(manifest, '..', typeof exported === 'string' ? exported : (rest ?? 'tsconfig')));
}
