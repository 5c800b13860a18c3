import { posix } from 'node:path';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import {
  type Entry,
  type Format,
  MAX_TEXT_LENGTH,
  type Neighbours,
  type Wanted,
  passOver,
} from '../base/manifest-format.ts';
import { TOML_SYNTAX } from '../base/manifest-syntax.ts';

const folder = z.string().max(MAX_TEXT_LENGTH);
const detailed = z
  .object({
    version: z.string(),
    package: z.string(),
    workspace: z.boolean(),
    optional: z.boolean(),
    path: folder,
    git: z.string(),
    registry: z.string(),
    'registry-index': z.string(),
  })
  .partial();
const dependency = z.union([
  z.string().transform((version): z.output<typeof detailed> => ({ version })),
  detailed,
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
const publish = z.union([z.boolean(), z.array(z.string())]);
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
      workspace: folder.optional(),
    })
    .optional(),
  target: z.record(z.string(), tables).optional(),
});
const library = z.object({
  package: z.object({ name: z.string().max(MAX_TEXT_LENGTH) }),
  lib: z
    .object({ name: z.string().max(MAX_TEXT_LENGTH), path: folder })
    .partial()
    .optional(),
});
/** By package: the folder that `[patch]` puts in its place. */
const patches = z.object({ patch: z.record(z.string(), table) }).transform(
  ({ patch }) =>
    new Map(
      Object.values(patch)
        .flatMap((source) => Object.entries(source ?? {}))
        .map(([alias, { package: name = alias, path }]) => [name, path]),
    ),
);

type Dependency = z.output<typeof dependency>;
type Workspace = z.output<typeof workspaceRoot> & { path: string };

const inFolder = (dir: string, path: string): string => posix.join(dir, path.replaceAll('\\', '/'));
const asIdentifier = (name: string): string => name.replaceAll('-', '_');

/** The nearest manifest with a `[workspace]`, from `dir` upwards. */
function findWorkspace(dir: string, neighbours: Neighbours): Workspace | undefined {
  for (const above of foldersAbove(posix.join(dir, 'Cargo.toml'))) {
    const path = posix.join(above, 'Cargo.toml');
    const root = neighbours.documentAt(path, workspaceRoot);
    if (root) return { ...root, path };
  }
  return undefined;
}

/** What the source calls the library in `dir`, and its root file. */
function libraryIn(dir: string, neighbours: Neighbours): { name: string; file: string } | undefined {
  const found = neighbours.documentAt(posix.join(dir, 'Cargo.toml'), library);
  if (!found) return undefined;
  const { name = asIdentifier(found.package.name), path = 'src/lib.rs' } = found.lib ?? {};
  return { name, file: inFolder(dir, path) };
}

/** A version beside a path or a git address is not what the build takes. */
function wantedBy({ version, path, git, registry, 'registry-index': index }: Dependency): Wanted {
  if (path !== undefined) return passOver('from a path');
  if (git !== undefined) return passOver('from git');
  if (index !== undefined) return passOver('from another registry');
  if (version === undefined) return passOver('with an unreadable range');
  return { requirement: version, ...(registry && registry !== 'crates-io' && { registries: [registry] }) };
}

export const cargoToml: Format = {
  ecosystem: 'cargo',
  fileName: /\/Cargo\.toml$/,
  ...TOML_SYNTAX,
  read(document, path, neighbours, report) {
    const { package: own, target = {}, ...common } = manifest.parse(document);
    const dir = posix.dirname(path);
    const root = findWorkspace(posix.join(dir, own?.workspace ?? '.'), neighbours);
    const rootPath = root?.path ?? path;
    const rootDir = posix.dirname(rootPath);
    const patchedTo = neighbours.documentAt(rootPath, patches);
    const entries: Entry[] = [];

    if (own) {
      const shared = root?.workspace.package;
      const version = typeof own.version === 'object' ? shared?.version : own.version;
      const allowed = inherited.safeParse(own.publish).success ? shared?.publish : own.publish;
      const registries = Array.isArray(allowed) ? allowed : undefined;
      const scope = allowed === false || registries?.length === 0 ? 'private' : 'runtime';
      entries.push({ role: 'publishes', name: own.name, requirement: version ?? '', scope, registries });
      const lib = libraryIn(dir, neighbours);
      if (lib) entries.push({ role: 'maps', name: lib.name, requirement: lib.file, scope });
    }

    function entryOf(alias: string, written: Dependency): Omit<Entry, 'role' | 'scope'> {
      const meant = written.workspace ? root?.workspace.dependencies?.[alias] : written;
      if (!meant) {
        report(`"${alias}" is inherited, but no [workspace.dependencies] above it has that name`);
        return { name: alias, ...passOver('from an unresolved workspace') };
      }
      const name = meant.package ?? alias;
      const patch = meant.path === undefined ? patchedTo?.get(name) : undefined;
      const local = meant.path ?? patch;
      const lib =
        local === undefined
          ? undefined
          : libraryIn(inFolder(written === meant && !patch ? dir : rootDir, local), neighbours);
      const line =
        written === meant ? undefined : neighbours.lineOf(rootPath, ['workspace', 'dependencies', alias]);
      return {
        name,
        ...wantedBy({ ...meant, path: local }),
        ...(written !== meant && { inherited: { path: rootPath, line } }),
        imported: {
          as: lib && meant.package === undefined ? lib.name : asIdentifier(alias),
          from: lib?.file ?? null,
        },
      };
    }

    const sections = Object.entries(target).map(([cfg, section]) => [['target', cfg], section] as const);
    for (const [at, section] of [[[], common] as const, ...sections]) {
      for (const [key, scope] of SCOPES) {
        for (const [alias, written] of Object.entries(section[key] ?? {})) {
          const line = neighbours.lineOf(path, [...at, key, alias]);
          const entry = entryOf(alias, written);
          // `tokio_01` serves those who ask for it. Without a new name, a default feature often turns it on.
          const isOptional = scope === 'runtime' && written.optional && entry.name !== alias;
          entries.push({ role: 'requires', scope: isOptional ? 'optional' : scope, line, ...entry });
        }
      }
    }
    return entries;
  },
};
