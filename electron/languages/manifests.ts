import { posix } from 'node:path';
import { TomlError } from 'smol-toml';
import { ZodError, type ZodType } from 'zod';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import { type Format, MAX_TEXT_LENGTH, type Neighbours } from './base/manifest-format.ts';
import { FAMILIES } from './languages.ts';

const FORMATS = FAMILIES.flatMap(({ manifests }) => manifests);

function formatOf(path: string): Format | undefined {
  const name = posix.basename(path);
  return FORMATS.find((format) => format.fileName.test(name));
}

export function isManifest(path: string): boolean {
  return formatOf(path) !== undefined;
}

/** One line that quotes none of the file, which may hold an address with credentials. */
function describeFault(error: unknown): string {
  if (error instanceof TomlError) return `${error.message.split('\n')[0]} (line ${error.line})`;
  if (error instanceof SyntaxError)
    return `Invalid JSON ${/\(line \d+ column \d+\)$/.exec(error.message) ?? ''}`.trim();
  if (error instanceof RangeError) return 'it is nested too deeply';
  if (!(error instanceof ZodError)) return (error as Error).message;
  const [issue] = error.issues;
  return `${issue?.path.join('.') || 'top level'}: ${issue?.message}`;
}

/** Thousands of manifests may inherit from one, whose shape is checked once. */
function neighboursAmong(documents: ReadonlyMap<string, unknown>): Neighbours {
  const checked = new Map<ZodType, Map<string, unknown>>();
  const byFolder = Map.groupBy(documents.keys(), (path) => posix.dirname(path));
  return {
    pathsIn: (folder) => byFolder.get(folder) ?? [],
    documentAt<Shape>(path: string, shape: ZodType<Shape>) {
      const byPath = checked.get(shape) ?? new Map<string, unknown>();
      if (!byPath.has(path)) checked.set(shape, byPath.set(path, shape.safeParse(documents.get(path)).data));
      return byPath.get(path) as Shape | undefined;
    },
  };
}

/** Reads all of a head's manifests together, since some inherit. A broken one gives a problem and no rows. */
export function readManifests(files: readonly { path: string; text: string }[]): {
  deps: ManifestDep[];
  problems: { path: string; problem: string }[];
} {
  const problems = new Map<string, string>();
  const documents = new Map<string, unknown>();
  const deps = new Map<string, ManifestDep>();
  const forEachFile = (step: (format: Format, path: string, text: string) => void): void => {
    for (const { path, text } of files) {
      const format = formatOf(path);
      try {
        if (format && !problems.has(path)) step(format, path, text);
      } catch (error) {
        problems.set(path, describeFault(error));
      }
    }
  };

  forEachFile((format, path, text) => documents.set(path, format.parse(text.replace(/^\uFEFF/, ''))));
  const neighbours = neighboursAmong(documents);
  forEachFile(({ ecosystem, read }, path) => {
    const report = (problem: string): void => void problems.set(path, problem);
    for (const entry of read(documents.get(path), path, neighbours, report)) {
      const dep = { path, ecosystem, ...entry };
      if (Math.max(entry.name.length, entry.requirement.length) > MAX_TEXT_LENGTH)
        report(`a name or a requirement is over ${MAX_TEXT_LENGTH} characters long`);
      else deps.set(JSON.stringify(dep), dep);
    }
  });
  return { deps: [...deps.values()], problems: [...problems].map(([path, problem]) => ({ path, problem })) };
}
