import { posix } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import type { Entry, Format, Neighbours } from './manifest-dep.ts';

const config = z.object({
  extends: z.union([z.string().transform((one) => [one]), z.array(z.string())]).nullish(),
  compilerOptions: z
    .object({ baseUrl: z.string().nullish(), paths: z.record(z.string(), z.array(z.string())).nullish() })
    .nullish(),
});

interface Aliases {
  baseDir?: string;
  paths?: { dir: string; targets: Record<string, string[]> };
}

/** A relative setting counts from the file that holds it, not from the one that extends that file. */
function aliasesOf(path: string, neighbours: Neighbours, seen: Set<string>): Aliases {
  const own = seen.has(path) ? undefined : config.safeParse(neighbours.documentAt(path)).data;
  seen.add(path);
  const dir = posix.dirname(path);
  const aliases: Aliases = {};
  for (const base of own?.extends ?? []) {
    const file = posix.join(dir, base.endsWith('.json') ? base : `${base}.json`);
    Object.assign(aliases, aliasesOf(file, neighbours, seen));
  }
  const { baseUrl, paths } = own?.compilerOptions ?? {};
  if (typeof baseUrl === 'string') aliases.baseDir = posix.join(dir, baseUrl);
  if (paths) aliases.paths = { dir, targets: paths };
  return aliases;
}

/** Read only for its import aliases. */
export const tsconfig: Format = {
  ecosystem: 'npm',
  fileName: /^[tj]sconfig([.-].+)?\.json$/,
  parse(text): unknown {
    const errors: ParseError[] = [];
    const document: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return document ?? {};
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`Invalid JSON: ${printParseErrorCode(first.error)} (line ${line})`);
  },
  read(document, path, neighbours) {
    config.parse(document);
    const { baseDir, paths } = aliasesOf(path, neighbours, new Set());
    const entries: Entry[] = [];
    const map = (name: string, dir: string, target: string): void => {
      entries.push({ role: 'maps', name, requirement: posix.join(dir, target), scope: 'runtime' });
    };
    if (paths)
      for (const [name, targets] of Object.entries(paths.targets))
        for (const target of targets) map(name, baseDir ?? paths.dir, target);
    if (baseDir !== undefined) map('*', baseDir, '*');
    return entries;
  },
};
