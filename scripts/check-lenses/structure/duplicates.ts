import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { duplicates } from '../../../electron/lenses/duplicates.ts';
import { type Check, type Disagreement, share } from '../check.ts';

const BAR = 0.9;
const NEAR = 1.4;
const FORMATS = 'rust,typescript,tsx,javascript,jsx,python,go';

interface Place {
  name: string;
  start: number;
  end: number;
}

function runJscpd(
  folder: string,
  output: string,
  minTokens: number,
  minLines: number,
): { tokens: number; firstFile: Place; secondFile: Place }[] {
  const thresholds = ['--min-tokens', `${minTokens}`, '--min-lines', `${minLines}`, '--mode', 'weak'];
  const report = ['--reporters', 'json', '--output', output, '--silent'];
  // Run from the empty output folder, so that no configuration of the member applies.
  execFileSync('jscpd', [folder, '--format', FORMATS, '--no-gitignore', ...thresholds, ...report], {
    cwd: output,
    stdio: 'pipe',
  });
  return (JSON.parse(readFileSync(join(output, 'jscpd-report.json'), 'utf8')) as { duplicates: [] })
    .duplicates;
}

function linesOf(path: string, first: number, last: number): string[] {
  return Array.from({ length: last - first + 1 }, (_, index) => `${path}:${first + index}`);
}

export const duplicatesCheck: Check = {
  name: 'duplicates',
  against: 'jscpd',
  needs: ['jscpd'],
  run({ members, params, scratch }) {
    const { min_tokens, min_lines } = params(duplicates);
    const disagreements: Disagreement[] = [];
    const total = { ours: 0, theirs: 0, both: 0 };
    for (const member of members) {
      const sources = new Set(member.table('tokens').map(({ path }) => path));
      const ours = new Set(
        member.rows(duplicates).flatMap(({ path, line, lines }) => linesOf(path, line, line + lines - 1)),
      );
      const theirs = new Set<string>();
      for (const { tokens, firstFile, secondFile } of runJscpd(
        member.checkout(),
        scratch(),
        min_tokens,
        min_lines,
      )) {
        for (const { name, start, end } of [firstFile, secondFile]) {
          // jscpd also reads the code blocks of Markdown.
          if (!sources.has(name)) continue;
          const lines = linesOf(name, start, end);
          for (const line of lines) theirs.add(line);
          if (lines.filter((line) => ours.has(line)).length >= lines.length / 2) continue;
          disagreements.push({
            kind:
              tokens < NEAR * min_tokens
                ? `missed place near the threshold (jscpd splits such tokens as :: and ->)`
                : 'missed place well over the threshold',
            example: `${member.repo} ${name}:${start}-${end}, ${tokens} tokens, like ${firstFile.name}:${firstFile.start} ${secondFile.name}:${secondFile.start}`,
          });
        }
      }
      total.ours += ours.size;
      total.theirs += theirs.size;
      total.both += ours.intersection(theirs).size;
    }
    return {
      agreement: [
        `${share(total.both, total.theirs)} of jscpd's lines are covered`,
        `${share(total.both, total.ours)} of the lens's lines are in jscpd's report`,
      ],
      disagreements,
      passed: total.both >= BAR * total.theirs,
    };
  },
};
