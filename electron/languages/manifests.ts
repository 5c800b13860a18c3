import { posix } from 'node:path';
import { TomlError } from 'smol-toml';
import { ZodError, type ZodType } from 'zod';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import { type Format, MAX_TEXT_LENGTH, type Neighbours } from './base/manifest-format.ts';
import { FAMILIES } from './languages.ts';
import { isInSampleFolder } from './test-path.ts';

const FORMATS = FAMILIES.flatMap(({ manifests }) => manifests);
const ANY_FORMAT = new RegExp(FORMATS.map(({ fileName }) => fileName.source).join('|'));

function formatOf(path: string): Format | undefined {
  const name = `/${path}`;
  return ANY_FORMAT.test(name) ? FORMATS.find((format) => format.fileName.test(name)) : undefined;
}

export function isManifest(path: string): boolean {
  return formatOf(path) !== undefined;
}

/** pip reads UTF-16 that starts with its mark, which is what `pip freeze > requirements.txt` writes in PowerShell. */
export function asUtf8(path: string, content: Buffer): Buffer {
  const isUtf16 = content[0] === 0xff && content[1] === 0xfe && isManifest(path);
  return isUtf16 ? Buffer.from(content.toString('utf16le')) : content;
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

/** By key path. A line is a convenience: where the stricter parser that finds them gives up, the rest have none. */
function linesIn(path: string, text: string): Map<string, number> {
  const lines = new Map<string, number>();
  try {
    formatOf(path)?.findLines?.(text, (at, line) => {
      const key = at.join('\0');
      if (!lines.has(key)) lines.set(key, line);
    });
  } catch {
    return lines;
  }
  return lines;
}

/** Thousands of manifests may inherit from one, whose shape is checked and whose lines are found once. */
function neighboursAmong(
  documents: ReadonlyMap<string, unknown>,
  texts: ReadonlyMap<string, string>,
): Neighbours {
  const lines = new Map<string, Map<string, number>>();
  const checked = new Map<ZodType, Map<string, unknown>>();
  const byFolder = Map.groupBy(documents.keys(), (path) => posix.dirname(path));
  return {
    paths: [...documents.keys()],
    lineOf(path, at) {
      // No row leads to these, and they may be most of a member's manifests.
      if (isInSampleFolder(path)) return undefined;
      if (!lines.has(path)) lines.set(path, linesIn(path, texts.get(path) ?? ''));
      return lines.get(path)?.get(at.join('\0'));
    },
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
  const deps: string[] = [];
  const texts = new Map(files.map(({ path, text }) => [path, text.replace(/^\uFEFF/, '')]));
  const forEachFile = (step: (format: Format, path: string, text: string) => void): void => {
    for (const [path, text] of texts) {
      const format = formatOf(path);
      try {
        if (format && !problems.has(path)) step(format, path, text);
      } catch (error) {
        problems.set(path, describeFault(error));
      }
    }
  };

  forEachFile((format, path, text) => documents.set(path, format.parse(text)));
  const neighbours = neighboursAmong(documents, texts);
  forEachFile(({ ecosystem, read }, path) => {
    const report = (problem: string): void => void problems.set(path, problem);
    for (const entry of read(documents.get(path), path, neighbours, report)) {
      const dep = { path, ecosystem, ...entry };
      const { name, requirement, marker = '', python = '', registries = [] } = entry;
      if (
        [name, requirement, marker, python, registries.join()].some(({ length }) => length > MAX_TEXT_LENGTH)
      )
        report(`a name or a requirement is over ${MAX_TEXT_LENGTH} characters long`);
      else deps.push(JSON.stringify(dep));
    }
  });
  return {
    deps: Array.from(new Set(deps), (dep) => JSON.parse(dep) as ManifestDep),
    problems: [...problems].map(([path, problem]) => ({ path, problem })),
  };
}
