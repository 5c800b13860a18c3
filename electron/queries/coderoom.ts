import {
  type Finding,
  type Folder,
  MAX_LISTED,
  type SourceFile,
  type coderoomRequests,
} from '../../shared/contract/coderoom.ts';
import type { Handlers } from '../../shared/contract/define.ts';
import type { Row } from '../../shared/contract/lenses.ts';
import { type Fold, columnsOf } from '../facts/define-fold.ts';
import type { File, SkipReason } from '../facts/raw-tables.ts';
import type { SymbolFact } from '../facts/source-facts.ts';
import { readBlob } from '../git/read-blobs.ts';
import { kindOf, readingOf } from '../languages/census.ts';
import { judge } from '../lenses/coverage.ts';
import { FOLDS } from '../lenses/folds.ts';
import { MAX_FILE_BYTES } from '../republish/skip-rules.ts';
import type { Database } from '../sqlite/database.ts';
import { decodeRows, selectList } from '../warehouse/derived-rows.ts';
import { orderOf } from '../warehouse/derived-tables.ts';
import { readStoredFiles } from '../warehouse/stored-files.ts';
import { mirrorDir } from '../workspace/mirror.ts';
import { requireMember } from '../workspace/workspace.ts';
import { readCalls } from './coderoom-calls.ts';
import { readCommitDiff, readCommitFiles, readRenamed } from './coderoom-commit.ts';
import { readCopies, readCycle } from './coderoom-leads.ts';
import { search } from './coderoom-search.ts';
import type { QueryContext } from './query-context.ts';

const MAX_FOLDER_ENTRIES = 5000;
const UNREADABLE: readonly (SkipReason | null)[] = [
  'binary',
  'minified',
  'oversized',
  'symlink',
  'submodule',
];

function readFolder(db: Database, repo: string, path: string): Folder {
  // No byte of UTF-8 is as high as FF, so the range holds exactly the paths under the folder.
  const entries = db
    .prepare<{ repo: string; path: string }, Folder['entries'][number]>(
      `SELECT iif(instr(rest, '/'), substr(rest, 1, instr(rest, '/')), rest) AS name,
              iif(count(skipped) = count(*), min(skipped), NULL) AS skipped
       FROM (SELECT substr(path, length(@path) + 1) AS rest, skipped FROM files
             WHERE repo = @repo AND path > @path AND path < @path || CAST(x'FF' AS TEXT))
       GROUP BY name ORDER BY name NOT LIKE '%/', rtrim(name, '/') COLLATE NOCASE`,
    )
    .all({ repo, path });
  return { repo, path, total: entries.length, entries: entries.slice(0, MAX_FOLDER_ENTRIES) };
}

async function readFile(
  { warehouse, dataDir }: QueryContext,
  repo: string,
  path: string,
): Promise<SourceFile | null> {
  const stored = warehouse
    .prepare<[string, string], Omit<File, 'path'> & { facts: string | null }>(
      `SELECT blob, bytes, lines, language, skipped, files.problem, facts
       FROM files LEFT JOIN parses ON key = parse_key LEFT JOIN symbol_facts ON parse = id
       WHERE repo = ? AND path = ?`,
    )
    .get(repo, path);
  if (stored === undefined) return null;
  const { blob, facts, ...file } = stored;
  // A vendored or excluded file is shown too, but nothing has yet looked at its size or for binary content.
  const readable = !UNREADABLE.includes(file.skipped) && (file.bytes ?? Infinity) <= MAX_FILE_BYTES;
  const text = readable ? new TextDecoder().decode(await readBlob(mirrorDir(dataDir, repo), blob)) : null;
  const symbols = JSON.parse(facts ?? '[]') as SymbolFact[];
  return {
    ...file,
    text: file.skipped !== null && text?.includes('\0') ? null : text,
    functions: symbols.map(({ name, owner, line, endLine, ccn }) => ({ name, owner, line, endLine, ccn })),
  };
}

function readFinding(
  { warehouse: db, workspace }: QueryContext,
  lens: Fold,
  repo: string,
  path: string,
): Finding[] {
  const names = columnsOf(lens).flatMap(({ name, type }) => {
    if (type === 'path') return `"${name}" = @path`;
    return name === 'paths' ? '@path IN (SELECT value FROM json_each(paths))' : [];
  });
  if (names.length === 0) return [];
  const rows = db
    .prepare<{ repo: string; path: string }, Row>(
      `SELECT repo, ${selectList(lens)} FROM "${lens.name}" WHERE repo = @repo AND (${names.join(' OR ')}) ORDER BY ${orderOf(lens)}`,
    )
    .all({ repo, path });
  const [file] = readStoredFiles(db, repo, [path]);
  const state = (file && judge(lens, kindOf(path), readingOf(file))?.state) ?? null;
  const reading = state && lens.passesOver?.(path, workspace.fixtures?.get(repo)) ? 'passed over' : state;
  return [
    { lens: lens.name, reading, total: rows.length, rows: decodeRows(lens, rows.slice(0, MAX_LISTED)) },
  ];
}

export const coderoomQueries: Handlers<typeof coderoomRequests, QueryContext> = {
  'coderoom.folders': ({ folders }, context) =>
    folders.map(({ repo, path }) => {
      requireMember(context.workspace, repo);
      return readFolder(context.warehouse, repo, path);
    }),

  'coderoom.search': ({ query }, context) => search(query, context),

  'coderoom.file'({ repo, path }, context) {
    requireMember(context.workspace, repo);
    return readFile(context, repo, path);
  },

  'coderoom.renamed'({ repo, path }, context) {
    requireMember(context.workspace, repo);
    return context.warehouse.transaction(readRenamed)(context.warehouse, repo, path);
  },

  'coderoom.calls'({ repo, ...of }, context) {
    requireMember(context.workspace, repo);
    return readCalls(context.warehouse, repo, of);
  },

  'coderoom.findings'({ repo, path }, context) {
    requireMember(context.workspace, repo);
    return FOLDS.filter(({ kind }) => kind === 'lens').flatMap((lens) =>
      readFinding(context, lens, repo, path),
    );
  },

  'coderoom.copies'({ repo, path, line }, context) {
    requireMember(context.workspace, repo);
    return readCopies(context.warehouse, repo, path, line);
  },

  'coderoom.cycle'({ repo, path }, context) {
    requireMember(context.workspace, repo);
    return context.warehouse.transaction(readCycle)(context.warehouse, repo, path);
  },

  'coderoom.diff'({ repo, commit, paths }, context) {
    requireMember(context.workspace, repo);
    return readCommitDiff(context, repo, commit, paths);
  },

  'coderoom.commit'({ repo, commit }, context) {
    requireMember(context.workspace, repo);
    return context.warehouse.transaction(readCommitFiles)(context.warehouse, repo, commit);
  },
};
