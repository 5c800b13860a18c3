import { MAX_FINDINGS_LISTED, MAX_REASON_LENGTH, type RuleName } from '../../shared/contract/findings.ts';
import { describeCut, shortCommit } from '../../shared/describe.ts';
import { ConsoleError } from '../../shared/errors.ts';
import { limitOption, requireLength, ruleOption, timeArgument } from './arguments.ts';
import { describeUnknown, workOutChanges } from './changes-progress.ts';
import { describeFinding } from './finding-text.ts';
import { table } from './table.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface ListOptions extends CommonOptions {
  repo?: string;
  rule?: RuleName;
  path?: string;
  limit: number;
}

function list(options: ListOptions): Promise<void> {
  const { repo, rule, path, limit } = options;
  return withEngine(options, 'record', async (engine) => {
    await workOutChanges(engine, { repo });
    const result = await engine.request('findings.list', { repo, rule, path, limit });
    const { findings, total, progress } = result;
    const unknown = describeUnknown(progress);
    const rows = findings.map((finding) => [
      finding.id,
      finding.repo,
      finding.rule,
      finding.introducedIn && shortCommit(finding.introducedIn.commit),
      describeFinding(finding),
    ]);
    report(options, result, () =>
      [
        total > 0 && table(['id', 'repo', 'rule', 'since', 'finding'], rows),
        total === 0 &&
          unknown === null &&
          'No open finding matches, in what was read. `nornir-console skipped` lists what was not.',
        describeCut(findings.length, total, 'finding'),
        unknown,
      ]
        .filter(Boolean)
        .join('\n'),
    );
  });
}

async function accept(
  id: string,
  words: string[],
  options: CommonOptions & { until?: string },
): Promise<void> {
  const reason = words.join(' ').trim();
  if (reason === '') throw new ConsoleError('usage', 'The reason is empty. Say why the finding may stay.');
  requireLength('The reason', reason, MAX_REASON_LENGTH);
  const finding = await withEngine(options, 'record', (engine, { clockOffsetMs }) => {
    const until =
      options.until === undefined
        ? undefined
        : timeArgument('--until', options.until, 'future', clockOffsetMs);
    return engine.request('findings.accept', { id, reason, until });
  });
  const until = finding.acceptance?.until;
  report(
    options,
    finding,
    () => `Accepted ${until ? `until ${until}` : 'for good'}: ${describeFinding(finding)}`,
  );
}

async function reopen(id: string, options: CommonOptions): Promise<void> {
  await withEngine(options, 'record', (engine) => engine.request('findings.reopen', { id }));
  report(options, { id, accepted: false }, () => `${id} is not accepted.`);
}

export const findingsVerb: Verb = (program) => {
  const findings = engineVerb(program, 'findings', 'list the findings that are open now, or accept one')
    .option('--repo <member>', "only this member's")
    .addOption(ruleOption())
    .option('--path <glob>', 'only those in these files')
    .addOption(limitOption(200, MAX_FINDINGS_LISTED))
    .action(list);
  // Commander gives an option that both know to the verb, wherever on the line it stands.
  engineVerb(findings, 'accept', 'let a finding stay')
    .argument('<id>')
    .argument('<reason...>')
    .option('--until <time>', 'when it is open again, such as 30d (default: never)')
    .action((id: string, reason: string[], own: { until?: string }) =>
      accept(id, reason, { ...own, ...findings.opts() }),
    );
  engineVerb(findings, 'reopen', 'take an acceptance back')
    .argument('<id>')
    .action((id: string) => reopen(id, findings.opts()));
};
