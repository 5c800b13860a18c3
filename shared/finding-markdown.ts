import type { Finding, RuleName } from './contract/findings.ts';
import { listSome, shortCommit } from './describe.ts';
import { code } from './markdown.ts';

export const RULE_TITLES: Record<RuleName, string> = {
  complex_function: 'Complex function',
  duplicate_block: 'Duplicate block',
  import_cycle: 'Import cycle',
  dead_function: 'Dead function',
  version_skew: 'Version skew',
  dependency_downgrade: 'Downgrade',
  tests_removed: 'Tests removed',
  untested_function: 'Untested function',
  binary_growth: 'Binary growth',
};

const spot = ({ path, line }: Finding['related'][number]): string => code(`${path}:${line}`);

/** One line, for a list. Whatever a repository wrote stands in a code span, so it can link and mention nothing. */
export function findingLine(finding: Finding): string {
  const { rule, repo, message, acceptance } = finding;
  const accepted = acceptance === null ? '' : ` (accepted: ${code(acceptance.reason)})`;
  return `**${RULE_TITLES[rule]}** in ${code(repo)} at ${spot(finding)}: ${code(message)}${accepted}`;
}

/** A finding by itself, for a ticket or a chat. */
export function findingMarkdown(
  finding: Finding,
  change?: { commit: string; subject: string; verb: 'Introduced' | 'Fixed' },
): string {
  const { related, id } = finding;
  const details = [
    change && `${change.verb} in ${code(shortCommit(change.commit))} ${code(change.subject)}`,
    related.length > 0 && `See also ${listSome(related.map(spot))}`,
    `Finding ${code(id)}`,
  ];
  return `${findingLine(finding)}\n\n${details.flatMap((line) => (line ? `- ${line}\n` : [])).join('')}`;
}
