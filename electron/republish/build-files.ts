import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import { matchGlobs } from '../facts/match-globs.ts';
import type { Language } from '../facts/raw-tables.ts';
import { readLinguistAttributes, type Linguist } from '../git/read-attributes.ts';
import type { TreeEntry } from '../git/read-tree.ts';
import { languageOf } from '../languages/languages.ts';
import { asUtf8, isManifest, readManifests } from '../languages/manifests.ts';
import type { Database } from '../sqlite/database.ts';
import { type StoredFile, readAttributeFiles } from '../warehouse/stored-files.ts';
import { pinParses } from '../warehouse/stored-parses.ts';
import { type Comparison, isAttributeFile } from './compare-files.ts';
import type { Reusable } from './fingerprint.ts';
import { createParser, parseKeyOf } from './parser.ts';
import { inspectContent, skipByEntry, MAX_FILE_BYTES } from './skip-rules.ts';
import type { Source } from './source.ts';
import { findMisjudged, isParsedAsTest } from './test-modules.ts';

export interface BuiltFiles {
  /** A stored row that still holds is given back as the same object. */
  files: Map<string, StoredFile>;
  /** The comparison's stored rows, with those of any file that another one turned into test code or back. */
  stored: Comparison['stored'];
  /** Null if no manifest changed. */
  deps: ManifestDep[] | null;
}

/** The rows of the compared files, with their parses stored. Only those whose stored row is out of date are read. */
export async function buildFiles(
  db: Database,
  { repo, mirrorDir, objects, spareThread }: Source,
  exclude: readonly string[],
  compared: Comparison,
  { sameSkipping, sameReaders }: Reusable,
): Promise<BuiltFiles> {
  const { isWhole, tree, stored } = compared;
  const entries = [...tree.values()];
  const changed = new Set([
    ...entries.filter((entry) => !isStored(entry, stored.get(entry.path))).map(({ path }) => path),
    ...[...stored.keys()].filter((path) => !tree.has(path)),
  ]);
  const redoAll = !sameSkipping || [...changed].some(isAttributeFile);
  const redoManifests = redoAll || !sameReaders || [...changed].some(isManifest);
  const redone = entries.filter(
    ({ path }) => redoAll || changed.has(path) || (redoManifests && isManifest(path)),
  );

  // What the attributes say of a path holds until they change.
  const unknown = redone.map(({ path }) => path).filter((path) => redoAll || !stored.has(path));
  const attributeFiles = (): { path: string; blob: string }[] =>
    isWhole
      ? entries.filter(({ path, kind }) => kind === 'file' && isAttributeFile(path))
      : readAttributeFiles(db, repo);
  const asked =
    unknown.length === 0 ? null : await readLinguistAttributes(mirrorDir, attributeFiles(), unknown);
  const linguistOf = (path: string): Linguist =>
    asked?.get(path) ?? (JSON.parse((redoAll ? undefined : stored.get(path))?.linguist ?? '{}') as Linguist);

  const isExcluded = matchGlobs(exclude);
  const rows = new Map<string, StoredFile>();
  for (const entry of redone) {
    const { path, blob, bytes } = entry;
    const linguist = linguistOf(path);
    const skipped = skipByEntry(entry, isExcluded(path), linguist);
    const nothingRead = { lines: null, problem: null, parseKey: null };
    rows.set(path, {
      path,
      blob,
      bytes,
      language: languageOfEntry(entry),
      skipped,
      linguist: JSON.stringify(linguist),
      ...nothingRead,
    });
  }

  // A difference of two trees gives no sizes, so there a skipped file is read for its size.
  const toRead = [...rows.values()].filter(
    ({ skipped, bytes }) => skipped === null || (bytes === null && skipped !== 'submodule'),
  );
  const toPin = toRead.flatMap(({ path, blob, language, skipped }) =>
    language && !skipped ? parseKeyOf(blob, language, isParsedAsTest(stored.get(path))) : [],
  );
  if (toPin.length > 0) pinParses(db, repo, toPin);
  const parser = createParser(db, spareThread);
  const manifests: { path: string; text: string }[] = [];
  const unread = toRead.values();
  for await (const { bytes, content: saved } of objects.read(
    'blob',
    toRead.map(({ blob }) => blob),
    MAX_FILE_BYTES,
  )) {
    const file = unread.next().value as StoredFile;
    const content = saved && asUtf8(file.path, saved);
    file.bytes = bytes;
    if (content === null) file.skipped ??= 'oversized';
    else if (file.skipped === null)
      Object.assign(file, inspectContent(file.path, content, linguistOf(file.path)));
    if (content === null || file.skipped !== null) continue;
    if (file.language !== null) await parser.add(file, content, isParsedAsTest(stored.get(file.path)));
    if (isManifest(file.path)) manifests.push({ path: file.path, text: new TextDecoder().decode(content) });
    // Other members share this thread, and git's log is waiting to be read.
    await setImmediate();
  }
  await parser.finish();

  const read = redoManifests ? readManifests(manifests) : null;
  for (const { path, problem } of read?.problems ?? []) Object.assign(rows.get(path) ?? {}, { problem });

  const files = new Map<string, StoredFile>();
  for (const { path } of entries) {
    const [before, after] = [stored.get(path), rows.get(path)];
    files.set(path, (after === undefined || isDeepStrictEqual(before, after) ? before : after) as StoredFile);
  }

  const misjudged = findMisjudged(db, repo, compared, files, sameReaders);
  if (misjudged.length === 0) return { files, stored, deps: read?.deps ?? null };
  const flipped = misjudged.map((file) =>
    parseKeyOf(file.blob, file.language as Language, !isParsedAsTest(file)),
  );
  pinParses(db, repo, [...toPin, ...flipped]);
  const widened = new Map(stored);
  const pending = misjudged.values();
  for await (const { content } of objects.read(
    'blob',
    misjudged.map(({ blob }) => blob),
    MAX_FILE_BYTES,
  )) {
    const file = pending.next().value as StoredFile;
    if (!files.has(file.path)) widened.set(file.path, file);
    const anew = { ...file };
    files.set(file.path, anew);
    await parser.add(anew, content as Buffer, !isParsedAsTest(file));
  }
  await parser.finish();
  return { files, stored: widened, deps: read?.deps ?? null };
}

function languageOfEntry({ kind, path }: TreeEntry): Language | null {
  return kind === 'file' ? languageOf(path) : null;
}

/** A new language or extractor outdates the rows of its own files, and no others. */
function isStored(entry: TreeEntry, row: StoredFile | undefined): boolean {
  const language = languageOfEntry(entry);
  return (
    row?.blob === entry.blob &&
    (row.skipped === 'symlink') === (entry.kind === 'symlink') &&
    row.language === language &&
    (language === null ||
      row.parseKey === null ||
      row.parseKey === parseKeyOf(row.blob, language, isParsedAsTest(row)))
  );
}
