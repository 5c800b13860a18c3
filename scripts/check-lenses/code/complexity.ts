import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ANONYMOUS } from '../../../electron/facts/source-facts.ts';
import { complexity } from '../../../electron/lenses/complexity.ts';
import { type Check, type Disagreement, UNEXPLAINED, share } from '../check.ts';

const BAR = 0.95;
const LANGUAGES = { rs: 'Rust', py: 'Python', go: 'Go' } as const;

interface Measured {
  path: string;
  name: string;
  ccn: number;
  line: number;
  endLine: number;
}

function runLizard(folder: string): Measured[] {
  const languages = ['rust', 'python', 'go'].flatMap((language) => ['--languages', language]);
  const csv = execFileSync('lizard', ['--csv', '--ignore_warnings', '-1', ...languages, '.'], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return [...csv.matchAll(/^\d+,(\d+),\d+,\d+,\d+,"([^@]*)@(\d+)-(\d+)@\.\/([^"]*)"/gm)].map(
    ([, ccn, name = '', line, endLine, path = '']) => ({
      path,
      name: name.slice(name.lastIndexOf('.') + 1),
      ccn: Number(ccn),
      line: Number(line),
      endLine: Number(endLine),
    }),
  );
}

/** Counted on the bare text, so that the allowances owe nothing to the lens's parser. */
function rustAllowances(text: string): { stated: number; others: Record<string, number> } {
  const code = text.replace(/\/\/.*|\/\*[^]*?\*\/|\br(#*)"[^]*?"\1|'(\\.|[^'\\])'|"(\\[^]|[^"\\])*"/g, ' x ');
  const count = (pattern: RegExp): number => code.match(pattern)?.length ?? 0;
  const matches = count(/\bmatch\b/g);
  return {
    // Lizard adds 1 a `match` and 1 a `where`. The lens adds a match's arms less one.
    stated: (matches > 0 ? count(/=>/g) - 2 * matches : 0) - count(/\bwhere\b/g),
    others: {
      'lizard counts the `||` of a closure': -count(/([(,={;>]|\bmove)\s*\|\|/g),
      'lizard does not count `loop`': count(/\bloop\b/g),
      'lizard does not count `let ... else`': count(/(?<!\}\s*)\belse\b/g),
      'lizard counts the `?` of `?Sized` and of log fields': -count(/[(,=:+]\s*\?/g),
      'lizard counts the `for` of an impl or a bound': -count(/\bimpl\b[^{;]*\bfor\b|\bfor\s*</g),
    },
  };
}

export const complexityCheck: Check = {
  name: 'complexity',
  against: 'lizard',
  needs: ['lizard'],
  run({ members, cached }) {
    const totals = Object.values(LANGUAGES).map((language) => ({
      language,
      ours: 0,
      theirs: 0,
      both: 0,
      equal: 0,
      explained: 0,
    }));
    const totalOf = (path: string): (typeof totals)[number] | undefined =>
      totals.find(({ language }) => language === LANGUAGES[path.slice(-2) as keyof typeof LANGUAGES]);
    const disagreements: Disagreement[] = [];

    for (const member of members) {
      const rows = member.rows(complexity);
      const rowsByPath = Map.groupBy(rows, ({ path }) => path);
      for (const total of rows.map(({ path }) => totalOf(path))) if (total) total.ours++;
      const key = `lizard ${member
        .table('symbol_facts')
        .map(({ path }) => path)
        .join()} ${member.head}`;
      const measured = cached(key, () => runLizard(member.checkout()));

      for (const [path, functions] of Map.groupBy(measured, (each) => each.path)) {
        const total = totalOf(path);
        if (!total) continue;
        const lines = readFileSync(join(member.checkout(), path), 'utf8').split('\n');
        const ours = rowsByPath.get(path) ?? [];
        for (const { name, line, endLine, ccn } of functions) {
          total.theirs++;
          const row = ours.find((each) => each.line === line && each.function === (name || ANONYMOUS));
          if (!row) continue;
          total.both++;
          const last = line + row.lines - 1;
          const nested = ours.filter((each) => each.line > line && each.line <= last);
          const text = lines
            .slice(line - 1, last)
            .filter(
              (_, at) => !nested.some((each) => line + at >= each.line && line + at < each.line + each.lines),
            )
            .join('\n');
          const { stated, others } =
            total.language === 'Rust'
              ? rustAllowances(text)
              : {
                  stated: 0,
                  others: { 'lizard counts `finally`': -(text.match(/^\s*finally:/gm)?.length ?? 0) },
                };
          if (row.ccn === ccn + stated) {
            total.equal++;
            continue;
          }
          const causes = Object.entries(others).filter(([, by]) => by !== 0);
          let kind = endLine === last ? UNEXPLAINED : 'lizard ends the function elsewhere';
          if (row.ccn === causes.reduce((sum, [, by]) => sum + by, ccn + stated)) {
            total.explained++;
            kind = causes.length > 1 ? 'several of these at once' : (causes[0]?.[0] ?? kind);
          }
          disagreements.push({
            kind,
            example: `${member.repo} ${path}:${line} ${name}: ${row.ccn}, lizard ${ccn + stated}`,
          });
        }
      }
    }
    return {
      agreement: totals.flatMap(({ language, ours, theirs, both, equal, explained }) => [
        `${language}: ${share(equal, both)} are equal${language === 'Rust' ? ', allowing for match and where' : ''}; ${share(equal + explained, both)} with lizard's other counting rules`,
        `${language}: the lens lists ${ours} functions, and lizard ${theirs}`,
      ]),
      disagreements,
      passed: totals.every(({ both, equal, explained }) => equal + explained >= BAR * both),
    };
  },
};
