import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { type Build, MAX_BUILDS_LISTED, MAX_BUILD_NAME_LENGTH } from '../../shared/contract/binaries.ts';
import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { describeGrowth, formatSize } from '../../shared/describe-size.ts';
import { describeCut, shortCommit } from '../../shared/describe.ts';
import { limitOption, requireLength, wholeNumber } from './arguments.ts';
import { table } from './table.ts';
import { report, warn } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

async function readFile(file: string): Promise<BinaryFacts> {
  const { readBinary } = await import('../binary/read-binary.ts');
  return readBinary(file);
}

/** The facts of a file or, for `#42` or a number that names no file, of that recorded build. */
export async function loadFacts(fileOrId: string, options: CommonOptions): Promise<BinaryFacts> {
  const isId = /^#?[1-9]\d{0,14}$/.test(fileOrId) && (fileOrId.startsWith('#') || !existsSync(fileOrId));
  if (!isId) return readFile(fileOrId);
  const { receiveFacts } = await import('../builds/transfer-facts.ts');
  return withEngine(options, 'read', (engine) => receiveFacts(engine, wholeNumber(fileOrId)));
}

async function add(
  repo: string,
  file: string,
  options: CommonOptions & { commit?: string; name?: string },
): Promise<void> {
  const { commit, name = basename(file) } = options;
  requireLength('--name', name, MAX_BUILD_NAME_LENGTH);
  const facts = await readFile(file);
  const { sendFacts } = await import('../builds/transfer-facts.ts');
  const { build, isNew } = await withEngine(options, 'record', (engine) =>
    sendFacts(engine, facts, { repo, name, commit }),
  );
  const { id, previous, fileBytes } = build;
  report(options, { ...build, isNew }, () =>
    [
      `${isNew ? 'Recorded' : 'Already recorded'} as #${id}: ${build.name} of ${repo} at ${shortCommit(build.commit)}, ${formatSize(fileBytes)}.`,
      previous !== null &&
        `${describeGrowth(previous.fileBytes, fileBytes)} since ${shortCommit(previous.commit)}: see \`nornir-console binary diff ${previous.id} ${id}\`.`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  if (facts.note !== null) warn(`${file}: ${facts.note}`);
}

function buildTable(builds: Build[]): string {
  return table(
    ['id', 'member', 'binary', 'commit', 'bytes', 'change', 'subject'],
    builds.map(({ id, repo, name, commit, fileBytes, previous, isSuperseded, subject }) => [
      id,
      repo,
      name,
      shortCommit(commit),
      fileBytes,
      isSuperseded ? 'superseded' : previous && describeGrowth(previous.fileBytes, fileBytes),
      subject,
    ]),
  );
}

async function list(options: CommonOptions & { repo?: string; name?: string; limit: number }): Promise<void> {
  const { repo, name, limit } = options;
  const { builds, total } = await withEngine(options, 'read', (engine) =>
    engine.request('binaries.list', { repo, name, limit }),
  );
  report(options, { builds, total }, () =>
    total === 0
      ? 'No such build is recorded. `nornir-console binary add` records one.'
      : [buildTable(builds), describeCut(builds.length, total, 'build')].filter(Boolean).join('\n'),
  );
}

/** The verbs under `binary` that record builds and list them. */
export const buildVerbs: Verb = (binary) => {
  engineVerb(binary, 'add', 'record a build; the file is read here, and only its facts are sent and kept')
    .argument('<member>')
    .argument('<file>')
    .option('--commit <ref>', "what it was built from: an id, a tag or HEAD~2 (default: the member's head)")
    .option('--name <name>', "the binary that it is a build of (default: the file's name)")
    .action(add);
  engineVerb(binary, 'list', 'list the recorded builds of each binary, newest commit first')
    .option('--repo <member>', "only this member's")
    .option('--name <name>', "only this binary's")
    .addOption(limitOption(1000, MAX_BUILDS_LISTED))
    .action(list);
};
