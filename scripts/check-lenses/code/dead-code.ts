import { spawnSync } from 'node:child_process';
import { foldAlone } from '../../../electron/folding/fold-alone.ts';
import { tablesOf } from '../../../electron/languages/source.fixture.ts';
import { deadCode } from '../../../electron/lenses/dead-code.ts';
import { type Check, type Context, type Disagreement, share } from '../check.ts';
import { type Sources, readSources, writeSources } from '../sources.ts';
import { debianCrates, editionOf, rustc } from './debian-crates.ts';
import { PLANTED_PYTHON, PLANTED_RUST } from './planted-dead-code.ts';

/** The share of rustc's findings that the lens must list. It may list no other. */
const BAR = 0.6;

interface Diagnostic {
  message: string;
  code: { code: string } | null;
  spans: { file_name: string; line_start: number; is_primary: boolean }[];
}

// A function is known by its `path:line`.

async function lensFinds(sources: Sources): Promise<Set<string>> {
  const tables = await tablesOf(sources);
  const { rows } = foldAlone(deadCode, tables);
  return new Set(rows.map(({ path, line }) => `${path}:${line}`));
}

function rustcFinds(folder: string, edition: string): Set<string> {
  const options = ['--crate-type', 'lib', '--emit', 'metadata', '--error-format', 'json'];
  const { ok, messages } = rustc(folder, edition, 'src/lib.rs', ...options);
  if (!ok) throw new Error(`rustc cannot build ${folder}:\n${messages}`);
  return new Set(
    (messages.match(/^\{.*/gm) ?? [])
      .map((line) => JSON.parse(line) as Diagnostic)
      .filter(
        ({ code, message }) => code?.code === 'dead_code' && /function|method|associated item/.test(message),
      )
      .flatMap(({ spans }) => spans.filter((span) => span.is_primary))
      .map((span) => `${span.file_name}:${span.line_start}`),
  );
}

/** Without its public functions, which another package may call. It puts a decorated one at its decorator. */
function vultureFinds(folder: string, sources: Sources): Set<string> {
  const { stdout } = spawnSync('vulture', ['.'], { cwd: folder, encoding: 'utf8' });
  return new Set(
    [...stdout.matchAll(/^(.*):(\d+): unused (?:function|method) '(?!total')/gm)].map(
      ([, path = '', line]) => {
        const isDecorated = sources[path]?.split('\n')[Number(line) - 1]?.trim().startsWith('@');
        return `${path}:${Number(line) + Number(isDecorated)}`;
      },
    ),
  );
}

function differences(kind: string, places: ReadonlySet<string>, sources: Sources): Disagreement[] {
  return [...places].map((place) => {
    const [path = '', line] = place.split(':');
    return { kind, example: `${place} ${sources[path]?.split('\n')[Number(line) - 1]?.trim()}` };
  });
}

/** With every `pub fn` made private, a real crate has plenty of dead code for rustc to judge. */
async function judgeRealCrates({
  scratch,
}: Context): Promise<{ ours: number; theirs: number; wrong: Disagreement[] }> {
  const total = { ours: 0, theirs: 0, wrong: [] as Disagreement[] };
  for (const crate of debianCrates()) {
    const sources = readSources(crate.folder, ['src']);
    for (const [path, text] of Object.entries(sources))
      sources[path] = text.replace(/^(\s*)pub ((const |unsafe )*fn )/gm, '$1pub(crate) $2');
    const [ours, theirs] = [
      await lensFinds(sources),
      rustcFinds(writeSources(scratch(), sources), editionOf(crate)),
    ];
    total.ours += ours.size;
    total.theirs += theirs.size;
    total.wrong.push(
      ...differences(`listed in ${crate.name}, but not by rustc`, ours.difference(theirs), sources),
    );
  }
  return total;
}

export const deadCodeCheck: Check = {
  name: 'dead_code',
  against: "rustc's lint and vulture",
  needs: ['rustc', 'vulture'],
  async run(context) {
    const agreement = [];
    const planted: Disagreement[] = [];
    for (const [tool, sources] of Object.entries({ rustc: PLANTED_RUST, vulture: PLANTED_PYTHON })) {
      const folder = writeSources(context.scratch(), sources);
      const theirs = tool === 'rustc' ? rustcFinds(folder, '2021') : vultureFinds(folder, sources);
      if (theirs.size === 0) throw new Error(`${tool} found none of the planted functions.`);
      const ours = await lensFinds(sources);
      const extra = ours.difference(theirs);
      agreement.push(
        `planted: finds ${share(ours.size - extra.size, theirs.size)} of ${tool}'s, and ${extra.size} more`,
      );
      planted.push(
        ...differences(`planted, found only by ${tool}`, theirs.difference(ours), sources),
        ...differences('planted, found only by the lens', extra, sources),
      );
    }
    const { ours, theirs, wrong } = await judgeRealCrates(context);
    agreement.push(
      `real crates made private: rustc confirms ${share(ours - wrong.length, ours)} rows, and lists ${theirs}`,
    );
    // No tool can judge these without building the member.
    const toRead = context.members.flatMap((member) =>
      member.rows(deadCode).map((row) => ({
        kind: 'rows of this workspace, to be read',
        example: `${member.repo} ${row.path}:${row.line} ${row.function}`,
      })),
    );
    return {
      agreement,
      disagreements: [...planted, ...wrong, ...toRead],
      passed: planted.length === 0 && wrong.length === 0 && ours > 0 && ours >= BAR * theirs,
    };
  },
};
