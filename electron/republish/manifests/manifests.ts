import { posix } from 'node:path';
import { TomlError } from 'smol-toml';
import { ZodError } from 'zod';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import type { Format, ManifestDep, Neighbours } from './manifest-dep.ts';
import { npm } from './npm.ts';
import { python } from './python.ts';
import { tsconfig } from './tsconfig.ts';

const FORMATS = [cargo, npm, tsconfig, python, go];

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
  if (!(error instanceof ZodError)) return (error as Error).message;
  const [issue] = error.issues;
  return `${issue?.path.join('.') || 'top level'}: ${issue?.message}`;
}

/** Reads all of a head's manifests together, since some inherit. A broken one gives a problem and no rows. */
export function readManifests(files: readonly { path: string; text: string }[]): {
  deps: ManifestDep[];
  problems: { path: string; problem: string }[];
} {
  const problems = new Map<string, string>();
  const documents = new Map<string, unknown>();
  const neighbours: Neighbours = { documentAt: (path) => documents.get(path) };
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
  forEachFile(({ ecosystem, read }, path) => {
    for (const entry of read(documents.get(path), path, neighbours, (problem) =>
      problems.set(path, problem),
    )) {
      const dep = { path, ecosystem, ...entry };
      deps.set(JSON.stringify(dep), dep);
    }
  });
  return { deps: [...deps.values()], problems: [...problems].map(([path, problem]) => ({ path, problem })) };
}
