import type { Language } from '../facts/raw-tables.ts';
import { FAMILY_OF } from '../languages/languages.ts';
import type { Database } from '../sqlite/database.ts';
import { statement } from '../sqlite/statement.ts';
import { type ThreadPool, openThreadPool } from '../threads/thread-pool.ts';
import type { StoredFile } from '../warehouse/stored-files.ts';
import { type EncodedParse, writeParses } from '../warehouse/stored-parses.ts';
import { parseFile } from './parse-file.ts';
import type { ParseTasks } from './parse-thread.ts';
import { AS_TEST } from './test-modules.ts';

/** Parses are stored as they come, so memory stays bounded and a killed republish keeps its work. */
const BATCH_SOURCE_BYTES = 2 ** 20;
/** Less than this is parsed before a thread would have started. */
const OWN_BYTES = 2 ** 18;
/** Enough to keep the spare thread busy while this one parses a large file. */
const MAX_HANDED_BYTES = 2 ** 17;

export type SpareThread = ThreadPool<ParseTasks>;

/** It starts only when it is first handed a file. */
export function openSpareThread(): SpareThread & AsyncDisposable {
  const pool = openThreadPool<ParseTasks>({
    entry: 'republish/parse-thread',
    threads: 1,
    tasksPerThread: Infinity,
  });
  return { ...pool, [Symbol.asyncDispose]: () => pool.close() };
}

export function parseKeyOf(blob: string, language: Language, asTest: boolean): string {
  return `${blob}:${language}:${FAMILY_OF[language].extractorVersion}${asTest ? AS_TEST : ''}`;
}

export interface Parser {
  /** Takes a file that has a language. A blob that any member has a parse of is not parsed again. */
  add(file: StoredFile, content: Buffer, asTest: boolean): Promise<void>;
  /** Afterwards each file has its `parseKey` and `problem`, and each parse is stored. */
  finish(): Promise<void>;
}

const decoder = new TextDecoder();

export function createParser(db: Database, spareThread?: SpareThread): Parser {
  const findStored = statement<Pick<EncodedParse, 'problem'>>(db, 'SELECT problem FROM parses WHERE key = ?');
  const batch = new Map<string, EncodedParse>();
  const handed: Promise<void>[] = [];
  const bytes = { batch: 0, own: 0, handed: 0 };

  function flush(): void {
    writeParses(db, [...batch.values()]);
    batch.clear();
    bytes.batch = 0;
  }

  return {
    async add(file, content, asTest) {
      const language = file.language as Language;
      const key = (file.parseKey = parseKeyOf(file.blob, language, asTest));
      const known = batch.get(key) ?? findStored.get(key);
      if (known) {
        file.problem = known.problem;
        return;
      }
      const keep = (parse: EncodedParse): void => {
        file.problem = parse.problem;
        batch.set(key, parse);
        bytes.batch += content.length;
      };
      const task = { key, path: file.path, language, text: decoder.decode(content), asTest };
      if (spareThread && bytes.own > OWN_BYTES && bytes.handed < MAX_HANDED_BYTES) {
        bytes.handed += content.length;
        const kept = spareThread.run('parseFile', task).then((parse) => {
          bytes.handed -= content.length;
          keep(parse);
        });
        // `finish` throws it.
        kept.catch(() => undefined);
        handed.push(kept);
      } else {
        bytes.own += content.length;
        keep(await parseFile(task));
      }
      if (bytes.batch >= BATCH_SOURCE_BYTES) flush();
    },
    async finish() {
      await Promise.all(handed.splice(0));
      flush();
    },
  };
}
