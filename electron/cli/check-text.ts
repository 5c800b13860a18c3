import type { CheckResult } from '../../shared/contract/check.ts';
import type { Finding } from '../../shared/contract/findings.ts';
import { formatCount, plural, shortCommit } from '../../shared/describe.ts';
import { failsCheck } from '../../shared/findings.ts';
import { describeFinding } from './finding-text.ts';
import { printable } from './terminal.ts';

/** A runner obeys a line that starts with "::", or has "##[" anywhere, whichever format it is printed in. */
function inert(line: string): string {
  return printable(line)
    .replace(/^(\s*)::/, './$1::')
    .replace(/##(?=(vso)?\[)/gi, '#\\u0023');
}

/** For JSON, in which the escapes mean what they stand for, and for an error that may quote a file's name. */
export function inertLines(text: string): string {
  return text.split('\n').map(inert).join('\n');
}

function summaryOf(result: CheckResult): string[] {
  const { base, baseRef, head, passed, files, introduced, fixed, unread } = result;
  const what = head === null ? 'the working tree' : shortCommit(head);
  const since = base === null ? 'with no commit before it' : `since ${shortCommit(base)} (${baseRef})`;
  if (files === 0) return [`Nothing to check: no file differs in ${what} ${since}.`];
  const failing = introduced.filter(failsCheck);
  const accepted = introduced.filter((finding) => finding.accepted).length;
  const others: [number, string][] = [
    [introduced.length - failing.length - accepted, 'for information'],
    [accepted, 'accepted'],
    [fixed.length, 'fixed'],
  ];
  const counts = [
    passed
      ? `no new finding ${introduced.length > 0 ? 'fails it' : 'was seen'}`
      : plural(failing.length, 'new finding'),
    ...others.flatMap(([count, words]) => (count > 0 ? `${formatCount(count)} ${words}` : [])),
    ...(unread.length > 0 ? [`${plural(unread.length, 'file')} not read in full`] : []),
  ];
  const summary = `${passed ? 'Passed' : 'Failed'}: ${counts.join(', ')}. ${plural(files, 'file')} changed in ${what} ${since}.`;
  const rule = failing[0]?.rule;
  if (rule === undefined) return [summary];
  return [
    summary,
    `To allow one, write the comment "nornir-allow: ${rule} REASON" at its place, or end a commit message with "Nornir-Allow: ${rule} REASON".`,
  ];
}

/** `path:line: message`, which editors follow. A fixed finding's place is in the base, so its line starts otherwise. */
export function describeCheck(result: CheckResult): string {
  const { introduced, fixed, unread, notes } = result;
  const lineOf = (finding: Finding): string =>
    `${describeFinding(finding)} [${finding.rule}${finding.gates ? '' : ', for information'}]`;
  return [
    ...introduced.map(lineOf),
    ...fixed.map(({ path, message, rule }) => `Fixed in ${path}: ${message} [${rule}]`),
    ...unread.map(({ path, reason }) => `Not read in full: ${path}: ${reason}`),
    ...notes,
    ...summaryOf(result),
  ]
    .map(inert)
    .join('\n');
}

/** A workflow command of GitHub Actions. The runner reads no second command in a line that is one. */
function command(level: string, properties: Record<string, string | number>, message: string): string {
  const pairs = Object.entries(properties).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  return `::${level} ${pairs.join()}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}

export function annotateCheck(result: CheckResult): string {
  const { introduced, unread, notes } = result;
  return [
    ...introduced
      .filter(({ accepted }) => !accepted)
      .map(({ gates, path, line, rule, message }) =>
        command(gates ? 'error' : 'notice', { file: path, line, title: rule }, message),
      ),
    ...unread.map(({ path, reason }) =>
      command('warning', { file: path, title: 'Not read in full' }, reason),
    ),
    ...notes.map((note) => command('warning', { title: 'nornir-console check' }, note)),
    ...summaryOf(result).map(inert),
  ].join('\n');
}
