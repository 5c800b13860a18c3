import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ANONYMOUS } from '../../../electron/facts/source-facts.ts';
import { languageOf } from '../../../electron/languages/languages.ts';
import { complexity } from '../../../electron/lenses/complexity.ts';
import { type Check, type Disagreement, UNEXPLAINED, share } from '../check.ts';

const BAR = 0.95;
/** By our name of a language, its name in the report and lizard's. */
const LANGUAGES = [
  ['rust', 'Rust', 'rust'],
  ['python', 'Python', 'python'],
  ['go', 'Go', 'go'],
  ['java', 'Java', 'java'],
  ['csharp', 'C#', 'csharp'],
  ['c', 'C', 'cpp'],
  ['cpp', 'C++', 'cpp'],
] as const;
/** Lizard names their functions otherwise, with class and namespace, so these are paired by line alone. */
const BY_LINE = new Set(['Java', 'C#', 'C', 'C++']);

interface Measured {
  path: string;
  name: string;
  ccn: number;
  line: number;
  endLine: number;
}

/** What to add to lizard's figure to get ours: by the lens's stated rules, and by each other cause. */
interface Allowances {
  stated: number;
  others: Record<string, number>;
}

function runLizard(folder: string): Measured[] {
  const languages = LANGUAGES.flatMap(([, , language]) => ['--languages', language]);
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
function rustAllowances(text: string): Allowances {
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

function braceAllowances(language: string, text: string): Allowances {
  const code = text.replace(/\/\/.*|\/\*[^]*?\*\/|'(\\.|[^'\\])'|@"(""|[^"])*"|"(\\[^]|[^"\\])*"/g, ' x ');
  const count = (pattern: RegExp, within = code): number => within.match(pattern)?.length ?? 0;
  const others: Record<string, number> = { 'lizard does not count `#ifndef`': count(/^\s*#\s*ifndef\b/gm) };
  const initializers = /^[^{]*?\)\s*:(?!:)([^{]*)\{/.exec(code)?.[1] ?? '';
  others["lizard does not read a constructor's initializers"] = count(/ (\?\??|&&|\|\|)\s/g, initializers);
  if (language === 'Java')
    others["lizard counts the `?` of a type's wildcard"] = -count(
      /[<,]\s*\?/g,
      code.slice(code.indexOf('{')),
    );
  if (language === 'C#') {
    const body = code.slice(code.search(/\{|=>/));
    const holes = (text.match(/\$@?"(\\.|[^"\\])*"/g) ?? []).join().match(/\{[^{}]*\}/g) ?? [];
    const switches = body.match(/\bswitch\s*\{[^]*?^\s*\}[;,)]/gm)?.join() ?? '';
    Object.assign(others, {
      'lizard does not count `foreach`': count(/\bforeach\b/g),
      'lizard counts the `?` of `?.` and of a nullable type': -count(/(?<=[\w)\]>])\?(?!\?)|\s\?\./g, body),
      'lizard does not count the arms of a switch expression': count(/(?<!\b_\s*)=>/g, switches),
      'lizard does not read the code in an interpolated string': count(/ (\?\??|&&|\|\|) /g, holes.join()),
    });
  }
  return { stated: 0, others };
}

function allowancesFor(language: string, text: string): Allowances {
  if (language === 'Rust') return rustAllowances(text);
  if (BY_LINE.has(language)) return braceAllowances(language, text);
  return { stated: 0, others: { 'lizard counts `finally`': -(text.match(/^\s*finally:/gm)?.length ?? 0) } };
}

export const complexityCheck: Check = {
  name: 'complexity',
  against: 'lizard',
  needs: ['lizard'],
  run({ members, cached }) {
    const totals = LANGUAGES.map(([id, language]) => ({
      id,
      language,
      ours: 0,
      theirs: 0,
      both: 0,
      equal: 0,
      explained: 0,
    }));
    const totalOf = (path: string): (typeof totals)[number] | undefined =>
      totals.find(({ id }) => id === languageOf(path));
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
          const row = ours.find(
            (each) =>
              each.line === line && (BY_LINE.has(total.language) || each.function === (name || ANONYMOUS)),
          );
          if (!row) continue;
          total.both++;
          const last = line + row.lines - 1;
          const inside = ours.filter((each) => each.line > line && each.line <= last);
          // Lizard does not always see a local function, or the methods of a local class.
          const merged = BY_LINE.has(total.language)
            ? inside.filter((each) => !functions.some((theirs) => theirs.line === each.line))
            : [];
          const nested = inside.filter((each) => !merged.includes(each));
          const text = lines
            .slice(line - 1, last)
            .filter(
              (_, at) => !nested.some((each) => line + at >= each.line && line + at < each.line + each.lines),
            )
            .join('\n');
          const { stated, others } = allowancesFor(total.language, text);
          others['lizard counts a nested function in the one round it'] = -merged.reduce(
            (sum, each) => sum + each.ccn - 1,
            0,
          );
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
      agreement: totals
        .filter(({ ours, theirs }) => ours + theirs > 0)
        .flatMap(({ language, ours, theirs, both, equal, explained }) => [
          `${language}: ${share(equal, both)} are equal${language === 'Rust' ? ', allowing for match and where' : ''}; ${share(equal + explained, both)} with lizard's other counting rules`,
          `${language}: the lens lists ${ours} functions, and lizard ${theirs}`,
        ]),
      disagreements,
      passed: totals.every(({ both, equal, explained }) => equal + explained >= BAR * both),
    };
  },
};
