import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import { type Entry, type Format, MAX_TEXT_LENGTH, type Neighbours } from '../base/manifest-format.ts';

const dependency = z.union([
  z.string().transform((version) => ({ version, package: undefined, workspace: undefined })),
  z.object({ version: z.string(), package: z.string(), workspace: z.boolean() }).partial(),
]);
const table = z.record(z.string(), dependency).optional();
const tables = z.object({
  dependencies: table,
  'dev-dependencies': table,
  dev_dependencies: table,
  'build-dependencies': table,
  build_dependencies: table,
});
const SCOPES = [
  ['dependencies', 'runtime'],
  ['dev-dependencies', 'dev'],
  ['dev_dependencies', 'dev'],
  ['build-dependencies', 'build'],
  ['build_dependencies', 'build'],
] as const;

const inherited = z.object({ workspace: z.literal(true) });
const publish = z.union([z.boolean(), z.array(z.string()).transform((registries) => registries.length > 0)]);
const workspaceRoot = z.object({
  workspace: z.object({
    package: z.object({ version: z.string(), publish }).partial().optional(),
    dependencies: table,
  }),
});
const manifest = tables.extend({
  package: z
    .object({
      name: z.string(),
      version: z.union([z.string(), inherited]).optional(),
      publish: z.union([publish, inherited]).optional(),
      workspace: z.string().max(MAX_TEXT_LENGTH).optional(),
    })
    .optional(),
  lib: z.object({ name: z.string(), path: z.string() }).partial().optional(),
  target: z.record(z.string(), tables).optional(),
});

type Workspace = z.output<typeof workspaceRoot>['workspace'];

/** The nearest manifest with a `[workspace]`, from `dir` upwards. */
function findWorkspace(dir: string, neighbours: Neighbours): Workspace | undefined {
  for (const folder of foldersAbove(posix.join(dir, 'Cargo.toml'))) {
    const root = neighbours.documentAt(posix.join(folder, 'Cargo.toml'), workspaceRoot);
    if (root) return root.workspace;
  }
  return undefined;
}

export const cargoToml: Format = {
  ecosystem: 'cargo',
  fileName: /^Cargo\.toml$/,
  parse: (text) => parse(text, { integersAsBigInt: 'asNeeded' }),
  read(document, path, neighbours, report) {
    const { package: own, lib, target = {}, ...common } = manifest.parse(document);
    const dir = posix.dirname(path);
    const workspace = findWorkspace(posix.join(dir, own?.workspace ?? '.'), neighbours);
    const entries: Entry[] = [];

    if (own) {
      const version = typeof own.version === 'object' ? workspace?.package?.version : own.version;
      const isPublic = typeof own.publish === 'object' ? workspace?.package?.publish : own.publish;
      const scope = isPublic === false ? 'private' : 'runtime';
      entries.push(
        { role: 'publishes', name: own.name, requirement: version ?? '', scope },
        {
          role: 'maps',
          name: lib?.name ?? own.name.replaceAll('-', '_'),
          requirement: posix.join(dir, lib?.path ?? 'src/lib.rs'),
          scope,
        },
      );
    }

    for (const section of [common, ...Object.values(target)]) {
      for (const [key, scope] of SCOPES) {
        for (const [alias, written] of Object.entries(section[key] ?? {})) {
          const meant = written.workspace ? workspace?.dependencies?.[alias] : written;
          if (!meant)
            report(`"${alias}" is inherited, but no [workspace.dependencies] above it has that name`);
          // A path or git dependency without a version asks nothing of a release.
          else if (meant.version !== undefined)
            entries.push({
              role: 'requires',
              name: meant.package ?? alias,
              requirement: meant.version,
              scope,
            });
        }
      }
    }
    return entries;
  },
};
