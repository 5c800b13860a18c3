import { posix } from 'node:path';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import type { Entry, Format, KeyPath, Neighbours } from '../base/manifest-format.ts';
import { YAML_SYNTAX } from '../base/manifest-syntax.ts';

/** A YAML key with nothing under it has the empty text as its value. */
const tableOf = <Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value> | null | undefined> =>
  z.preprocess((table) => (table === '' ? null : table), z.record(z.string(), value).nullish());
const catalogs = z.object({ catalog: tableOf(z.string()), catalogs: tableOf(tableOf(z.string())) }).partial();
const underWorkspaces = z.object({ workspaces: catalogs }).transform(({ workspaces }) => workspaces);

/** Those of pnpm, of Yarn, and Bun's two. */
const PLACES: [file: string, at: KeyPath, shape: z.ZodType<z.output<typeof catalogs>>][] = [
  ['pnpm-workspace.yaml', [], catalogs],
  ['.yarnrc.yml', [], catalogs],
  ['package.json', ['workspaces'], underWorkspaces],
  ['package.json', [], catalogs],
];

/** What `catalog:NAME` means for a dependency of the manifest at `from`. Only the nearest workspace has a say. */
export function findInCatalog(
  catalog: string,
  dependency: string,
  from: string,
  neighbours: Neighbours,
): ({ written: string } & Pick<Entry, 'inherited'>) | undefined {
  const name = catalog || 'default';
  for (const folder of foldersAbove(from)) {
    let isRoot = neighbours.pathsIn(folder).includes(posix.join(folder, 'pnpm-workspace.yaml'));
    for (const [file, at, shape] of PLACES) {
      const path = posix.join(folder, file);
      const found = neighbours.documentAt(path, shape);
      isRoot ||= Boolean(found?.catalog ?? found?.catalogs);
      const isDefault = name === 'default' && found?.catalog;
      const written = (isDefault || found?.catalogs?.[name])?.[dependency];
      if (typeof written !== 'string') continue;
      const line = neighbours.lineOf(path, [
        ...at,
        ...(isDefault ? ['catalog'] : ['catalogs', name]),
        dependency,
      ]);
      return { written, inherited: { path, line } };
    }
    if (isRoot) break;
  }
  return undefined;
}

/** Read by the packages that name its catalogs. */
export const catalogFile: Format = {
  ecosystem: 'npm',
  fileName: /\/(pnpm-workspace\.yaml|\.yarnrc\.yml)$/,
  ...YAML_SYNTAX,
  read(document) {
    catalogs.parse(document);
    return [];
  },
};
