import { Option } from 'commander';
import {
  type AuthorKind,
  type Change,
  MAX_CHANGES_LISTED,
  authorKind,
} from '../../shared/contract/changes.ts';
import type { Finding, RuleName } from '../../shared/contract/findings.ts';
import { cutShort, nameSome } from '../../shared/describe-changes.ts';
import { formatCount, plural, shortCommit } from '../../shared/describe.ts';
import { limitOption, ruleOption, timeArgument } from './arguments.ts';
import { describeUnknown, workOutChanges } from './changes-progress.ts';
import { describeFinding } from './finding-text.ts';
import { report } from './terminal.ts';
import { type CommonOptions, type Verb, engineVerb, withEngine } from './verb.ts';

interface Options extends CommonOptions {
  repo?: string;
  rule?: RuleName;
  kind?: AuthorKind;
  since?: string;
  limit: number;
}

function describeChange(change: Change): string {
  const { repo, commit, committedAt, subject, authors, state, why, introduced, fixed, unread, counts } =
    change;
  const who = authors.map(({ name, kind }) => (kind === 'person' ? name : `${name} (${kind})`)).join(', ');
  const listOf = (mark: string, findings: Finding[], count: number): string[] => [
    ...findings.map((finding) => `${mark} ${finding.id} ${finding.rule} ${describeFinding(finding)}`),
    ...(count > findings.length ? [`${mark} and ${formatCount(count - findings.length)} more`] : []),
  ];
  const below = [
    ...(state === 'done' ? [] : [why === null ? 'Not worked out yet.' : `${state}: ${why}`]),
    ...listOf('introduced', introduced, counts.introduced),
    ...listOf('fixed     ', fixed, counts.fixed),
    ...unread.map(({ path, reason }) => `unread     ${path}: ${reason}`),
  ];
  // A line break in a path must not pass for a line of ours.
  return [`${repo} ${shortCommit(commit)} ${committedAt.slice(0, 19)}Z ${who}: ${subject}`, ...below]
    .map((line) => line.replace(/[\r\n]/g, ' '))
    .join('\n  ');
}

export const changesVerb: Verb = (program) =>
  engineVerb(program, 'changes', 'list what each commit introduced and fixed, newest first')
    .option('--repo <member>', "only this member's")
    .addOption(ruleOption())
    .addOption(new Option('--kind <kind>', 'only those by this kind of author').choices(authorKind.options))
    .option(
      '--since <time>',
      'only those committed since, such as "7d ago"; it reaches back past what is listed',
    )
    .addOption(limitOption(50, MAX_CHANGES_LISTED))
    .action((options: Options) =>
      withEngine(options, 'record', async (engine, { clockOffsetMs }) => {
        const { repo, rule, kind, limit } = options;
        const since =
          options.since === undefined
            ? undefined
            : timeArgument('--since', options.since, 'past', clockOffsetMs);
        // Unfiltered, the latest `limit` commits fill the list. A match may be anywhere in the period.
        const commits = since !== undefined && (rule ?? kind) === undefined ? limit : undefined;
        await workOutChanges(engine, { repo, since, commits });
        const result = await engine.request('changes.list', { repo, rule, kind, since, limit });
        const { changes, total, progress } = result;
        const unknown = describeUnknown(progress);
        const cut = changes.length < limit ? cutShort(progress, since).map((member) => member.repo) : [];
        report(options, result, () =>
          [
            ...changes.map(describeChange),
            total === 0 && unknown === null && 'No listed change matches.',
            changes.length < total &&
              `The latest ${formatCount(changes.length)} of ${plural(total, 'change')}.`,
            cut.length > 0 &&
              `Older changes of ${nameSome(cut)} are not listed.${since === undefined ? ' --since goes further back.' : ''}`,
            unknown,
          ]
            .filter(Boolean)
            .join('\n'),
        );
      }),
    );
