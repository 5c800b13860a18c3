import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../shared/errors.ts';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { Language } from '../facts/raw-tables.ts';
import { readLinguistAttributes } from '../git/read-attributes.ts';
import { readBlobs } from '../git/read-blobs.ts';
import type { TreeEntry } from '../git/read-tree.ts';
import { extract } from '../languages/extract.ts';
import { FAMILY_OF, languageOf } from '../languages/languages.ts';
import { isManifest, readManifests } from '../languages/manifests.ts';
import type { Database } from '../sqlite/database.ts';
import type { StoredFile } from '../warehouse/stored-files.ts';
import { type EncodedParse, encodeParse, pinParses, writeParses } from '../warehouse/stored-parses.ts';
import type { WorkspaceMember } from '../workspace/workspace.ts';
import type { Reusable } from './fingerprint.ts';
import { inspectContent, matchExcluded, skipByEntry } from './skip-rules.ts';

// Parses are stored as they come, so memory stays bounded and a killed republish keeps its work.
const BATCH_SOURCE_BYTES = 2 ** 20;

export interface BuiltFiles {
  /** A stored row that still holds is given back as the same object. */
  files: Map<string, StoredFile>;
  /** Null if no manifest changed. */
  deps: ManifestDep[] | null;
}

/** The head's files, with their parses stored. Only those whose row in `stored` is out of date are read. */
export async function buildFiles(
  db: Database,
  { member, mirrorDir }: { member: WorkspaceMember; mirrorDir: string },
  tree: ReadonlyMap<string, TreeEntry>,
  stored: ReadonlyMap<string, StoredFile>,
  { sameSkipping, sameReaders }: Reusable,
): Promise<BuiltFiles> {
  const entries = [...tree.values()];
  const changed = new Set([
    ...entries.filter((entry) => !isStored(entry, stored.get(entry.path))).map(({ path }) => path),
    ...[...stored.keys()].filter((path) => !tree.has(path)),
  ]);
  // An attribute can apply to any file, and a manifest can inherit from any other.
  const redoAll = !sameSkipping || [...changed].some(isAttributeFile);
  const redoManifests = redoAll || !sameReaders || [...changed].some(isManifest);
  const redone = entries.filter(
    ({ path }) => redoAll || changed.has(path) || (redoManifests && isManifest(path)),
  );

  const attributes = await readLinguistAttributes(
    mirrorDir,
    entries.filter(({ path, kind }) => kind === 'file' && isAttributeFile(path)),
    redone.map(({ path }) => path),
  );
  const isExcluded = matchExcluded(member.exclude);
  const rows = new Map<string, StoredFile>();
  for (const entry of redone) {
    const { path, blob, bytes } = entry;
    const skipped = skipByEntry(entry, isExcluded(path), attributes.get(path) ?? {});
    const language = languageOfEntry(entry);
    rows.set(path, { path, blob, bytes, lines: null, language, skipped, problem: null, parseKey: null });
  }

  const toRead = [...rows.values()].filter(({ skipped }) => skipped === null);
  pinParses(
    db,
    member.name,
    toRead.flatMap(({ blob, language }) => (language ? [parseKeyOf(blob, language)] : [])),
  );
  const parser = createParser(db);
  const manifests: { path: string; text: string }[] = [];
  for await (const [file, content] of readBlobs(mirrorDir, toRead)) {
    Object.assign(file, inspectContent(file.path, content, attributes.get(file.path) ?? {}));
    if (file.skipped !== null) continue;
    if (file.language !== null) Object.assign(file, await parser.parse(file, file.language, content));
    if (isManifest(file.path)) manifests.push({ path: file.path, text: decoder.decode(content) });
    // Other members share this thread, and git's log is waiting to be read.
    await setImmediate();
  }
  parser.flush();

  const read = redoManifests ? readManifests(manifests) : null;
  for (const { path, problem } of read?.problems ?? []) Object.assign(rows.get(path) ?? {}, { problem });

  const files = new Map<string, StoredFile>();
  for (const { path } of entries) {
    const [before, after] = [stored.get(path), rows.get(path)];
    files.set(path, (after === undefined || isDeepStrictEqual(before, after) ? before : after) as StoredFile);
  }
  return { files, deps: read?.deps ?? null };
}

function isAttributeFile(path: string): boolean {
  return path === '.gitattributes' || path.endsWith('/.gitattributes');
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
    (language === null || row.parseKey === null || row.parseKey === parseKeyOf(row.blob, language))
  );
}

function parseKeyOf(blob: string, language: Language): string {
  return `${blob}:${language}:${FAMILY_OF[language].extractorVersion}`;
}

const decoder = new TextDecoder();

interface Parser {
  /** Parses the file unless its blob has been parsed before, by any member. */
  parse(
    file: StoredFile,
    language: Language,
    content: Buffer,
  ): Promise<Pick<StoredFile, 'parseKey' | 'problem'>>;
  flush(): void;
}

function createParser(db: Database): Parser {
  const findStored = db.prepare<[string], Pick<EncodedParse, 'problem'>>(
    'SELECT problem FROM parses WHERE key = ?',
  );
  const batch = new Map<string, EncodedParse>();
  let batchBytes = 0;

  function flush(): void {
    writeParses(db, [...batch.values()]);
    batch.clear();
    batchBytes = 0;
  }

  return {
    flush,
    async parse({ path, blob }, language, content) {
      const parseKey = parseKeyOf(blob, language);
      const known = batch.get(parseKey) ?? findStored.get(parseKey);
      if (known) return { parseKey, problem: known.problem };

      const parsed = await extract(language, decoder.decode(content)).catch((cause: unknown) => {
        throw new Error(`${path} could not be parsed: ${messageOf(cause)}`, { cause });
      });
      const encoded = encodeParse(parseKey, parsed);
      batch.set(parseKey, encoded);
      batchBytes += content.length;
      if (batchBytes >= BATCH_SOURCE_BYTES) flush();
      return { parseKey, problem: encoded.problem };
    },
  };
}
