import {
  type Dependant,
  type Impact,
  MAX_IMPACT_LISTED,
  type Subject,
  type Test,
  type Use,
} from '../../shared/contract/impact.ts';
import { MAX_PATH_LENGTH } from '../../shared/contract/lenses.ts';
import { describeRequirement, remarksOn } from '../../shared/describe-impact.ts';
import { formatCount, listSome, plural } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { describeNotCurrent, listNotCurrentForImpact } from '../../shared/not-current.ts';
import { limitOption, requireLength } from './arguments.ts';
import { table } from './table.ts';
import { printable, report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  limit: number;
}

function dependantRow({
  stage,
  repo,
  through,
  development,
  cycle,
  requirements,
}: Dependant): (string | number)[] {
  const requires =
    through === null
      ? listSome([...new Set(requirements.map(describeRequirement))], { separator: '; ' })
      : `through ${through}`;
  const notes = [
    development && 'for development only',
    cycle.length > 0 && `in a cycle with ${listSome(cycle)}`,
  ];
  return [stage, repo, requires, notes.filter(Boolean).join('; ')];
}

function describeMembers({ repo, members }: Impact): string {
  if (members.length === 0)
    return `No manifest that was read of another member requires a package of ${repo}.`;
  const rows = table(['stage', 'member', 'requires', 'note'], members.map(dependantRow));
  return `Members that depend on ${repo}, in build order:\n${rows}`;
}

function describeSubject(subject: Subject): string {
  if (subject.kind === 'path') return `Importers of ${subject.path}`;
  const named = subject.functions.map(
    ({ owner, name, path, line }) => `${owner ? `${owner}::` : ''}${name} (${path}:${line})`,
  );
  return `Callers of ${listSome(named, { total: subject.total })}`;
}

function describeUses(heading: string, uses: (Use | Test)[], total: number): string {
  if (total === 0) return `${heading}: none found.`;
  const rows = uses.map((use) => [
    use.repo,
    `${use.path}:${use.line}`,
    use.function,
    remarksOn(use).join('; '),
  ]);
  const rest =
    uses.length < total
      ? `\nThe first ${formatCount(uses.length)} of ${formatCount(total)}; --limit shows more.`
      : '';
  return `${heading}:\n${table(['member', 'place', 'function', 'note'], rows)}${rest}`;
}

function describeImpact(impact: Impact): string[] {
  const { subject, callers, tests, totals } = impact;
  if (subject === null) return [describeMembers(impact)];
  const guesses = plural(totals.callers - totals.certainCallers, 'guess', 'guesses');
  const counts = totals.callers > 0 ? `, ${formatCount(totals.certainCallers)} certain and ${guesses}` : '';
  return [
    describeMembers(impact),
    describeUses(printable(describeSubject(subject)) + counts, callers, totals.callers),
    describeUses('Tests that reach it, by a static estimate', tests, totals.tests),
  ];
}

export const impactVerb: Verb = (program) =>
  engineVerb(program, 'impact', 'list the members that depend on one, and who calls or imports a part of it')
    .argument('<member>')
    .argument('[name]', 'a function, Type::method, FILE:LINE, a file or a folder')
    .addOption(limitOption(1000, MAX_IMPACT_LISTED))
    .action((repo: string, name: string | undefined, options: Options) => {
      if (name === '')
        throw new ConsoleError('usage', 'The name is empty. Name a function or a path, or leave it out.');
      requireLength('The name', name ?? '', MAX_PATH_LENGTH);
      return withEngine(options, 'read', async (engine) => {
        // Read before the answer, which can then only be newer than it says.
        const notCurrent = listNotCurrentForImpact(await engine.request('ledger.get', {}));
        const impact = await engine.request('impact.of', { repo, name, limit: options.limit });
        const doubts = [...impact.gaps, ...(notCurrent.length > 0 ? [describeNotCurrent(notCurrent)] : [])];
        report(options, { ...impact, notCurrent }, () =>
          [...describeImpact(impact), doubts.join('\n')].filter(Boolean).join('\n\n'),
        );
      });
    });
