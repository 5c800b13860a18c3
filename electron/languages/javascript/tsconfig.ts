import { posix } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { foldersAbove } from '../../facts/folders.ts';
import { type Format, MAX_TEXT_LENGTH, type Neighbours } from '../base/manifest-format.ts';
import { readEmitOptions } from './emit-options.ts';
import { extendedFile } from './extended-file.ts';

const config = z.object({
  extends: z.union([z.string().transform((one) => [one]), z.array(z.string())]).nullish(),
  compilerOptions: z
    .object({
      baseUrl: z.string().max(MAX_TEXT_LENGTH).nullish(),
      paths: z.record(z.string(), z.array(z.string())).nullish(),
    })
    .nullish(),
});

const FILE_NAME = /^[tj]sconfig([.-].+)?\.json$/;
/** A monorepo keeps the configs that its packages extend in a package of their own, under any name. */
const SHARED = /\/(tsconfigs?|ts-config|typescript-config|config-typescript)\/[^/]+\.json$/;
const CONFIG_DIR = /^\$\{configDir\}/i;
const MAX_EXTENDED = 100;

interface Aliases {
  /** The config that first has them all. */
  setBy: string;
  baseUrl?: { dir: string; written: string };
  paths?: { dir: string; targets: Record<string, string[]> };
}

/** A relative setting counts from the file that holds it, not from the one that extends that file. */
function aliasesOf(path: string, neighbours: Neighbours, seen = new Set<string>()): Aliases | undefined {
  const own = seen.has(path) ? undefined : neighbours.documentAt(path, config);
  if (seen.add(path).size > MAX_EXTENDED + 1) throw new Error(`it extends over ${MAX_EXTENDED} files`);
  const dir = posix.dirname(path);
  const layers = (own?.extends ?? []).flatMap(
    (base) => aliasesOf(extendedFile(dir, base, neighbours), neighbours, seen) ?? [],
  );
  const { baseUrl, paths } = own?.compilerOptions ?? {};
  if (typeof baseUrl === 'string') layers.push({ setBy: path, baseUrl: { dir, written: baseUrl } });
  if (paths) layers.push({ setBy: path, paths: { dir, targets: paths } });
  // What counts from `${configDir}` is another folder for each config that inherits it.
  return layers.length < 2 && !layers.some(usesConfigDir)
    ? layers[0]
    : { ...layers.reduce((below, layer) => ({ ...below, ...layer })), setBy: path };
}

function usesConfigDir({ baseUrl, paths }: Aliases): boolean {
  return [baseUrl?.written ?? '', ...Object.values(paths?.targets ?? {}).flat()].some((path) =>
    CONFIG_DIR.test(path),
  );
}

/**
 * Aliases hold in all folders below their own, unless another config on the way sets others. Were they listed again for
 * each config that only inherits them, a monorepo would have as many rows as its packages squared.
 */
function holdAlready({ setBy }: Aliases, path: string, neighbours: Neighbours): boolean {
  const folders = foldersAbove(path);
  const levels = folders.indexOf(posix.dirname(setBy));
  const agrees = (other: string): boolean =>
    !FILE_NAME.test(posix.basename(other)) || (aliasesOf(other, neighbours)?.setBy ?? setBy) === setBy;
  return (
    levels > 0 && folders.slice(0, levels + 1).every((folder) => neighbours.pathsIn(folder).every(agrees))
  );
}

/** Read only for its import aliases. */
export const tsconfig: Format = {
  ecosystem: 'npm',
  fileName: new RegExp(`/${FILE_NAME.source.slice(1)}|${SHARED.source}`),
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
    const aliases = aliasesOf(path, neighbours);
    const entries = readEmitOptions(path, neighbours, FILE_NAME);
    if (!aliases || holdAlready(aliases, path, neighbours)) return entries;
    const { baseUrl, paths } = aliases;
    const locate = (dir: string, written: string): string =>
      CONFIG_DIR.test(written)
        ? posix.join(path, '..', written.replace(CONFIG_DIR, '.'))
        : posix.join(dir, written);
    const baseDir = baseUrl && locate(baseUrl.dir, baseUrl.written);
    const map = (name: string, dir: string, target: string): void => {
      entries.push({ role: 'maps', name, requirement: locate(dir, target), scope: 'runtime' });
    };
    if (paths)
      for (const [name, targets] of Object.entries(paths.targets))
        for (const target of targets) map(name, baseDir ?? paths.dir, target);
    if (baseDir !== undefined) map('*', baseDir, '*');
    return entries;
  },
};
