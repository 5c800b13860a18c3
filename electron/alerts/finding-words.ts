import type { Finding } from '../../shared/contract/findings.ts';
import { formatCount } from '../../shared/describe.ts';
import { clip } from './message.ts';

export type ToldFinding = Pick<
  Finding,
  'id' | 'rule' | 'repo' | 'path' | 'line' | 'message' | 'gates' | 'accepted'
>;

// These keep an alert's text within its 1,500 characters, and a webhook's body within 20 kB.
const MOST_LINES = 6;
const MOST_LISTED_BYTES = 12_000;
const LINE_LIMIT = 180;
const MESSAGE_LIMIT = 300;

/** A repository's text, which can neither start a line of its own nor reorder this one. */
export function inOneLine(text: string, limit: number): string {
  return clip(text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ').trim(), limit).toWellFormed();
}

/** For people. `unlisted` more are known only by their number. */
export function findingLines(findings: ToldFinding[], unlisted: number, { withRepo = false } = {}): string[] {
  const lines = findings
    .slice(0, MOST_LINES)
    .map(({ repo, path, line, message }) =>
      inOneLine(`• ${withRepo ? `${repo} ` : ''}${path}:${line}: ${message}`, LINE_LIMIT),
    );
  const more = findings.length - lines.length + unlisted;
  return more > 0 ? [...lines, `and ${formatCount(more)} more`] : lines;
}

/** For programs. */
export function findingDetails(findings: ToldFinding[], unlisted: number): object {
  const listed: object[] = [];
  let bytes = 0;
  for (const { id, rule, repo, path, line, message, gates } of findings) {
    const one = {
      id,
      rule,
      repo,
      path: path.toWellFormed(),
      line,
      message: inOneLine(message, MESSAGE_LIMIT),
      gates,
    };
    bytes += Buffer.byteLength(JSON.stringify(one));
    if (bytes > MOST_LISTED_BYTES) break;
    listed.push(one);
  }
  return { findings: listed, moreFindings: findings.length - listed.length + unlisted };
}
