import { LRUCache } from 'lru-cache';
import type { Acceptance, Finding } from '../../shared/contract/findings.ts';
import { MAX_REASON_LENGTH } from '../../shared/findings.ts';
import type { ObjectReader } from '../git/read-blobs.ts';
import { MAX_FILE_BYTES } from '../republish/skip-rules.ts';
import type { Tree } from './tree.ts';

/** `nornir-allow: RULE reason`, where RULE may be several, with commas between them. */
const ALLOW = /nornir-allow[ \t]*:[ \t]*(\w+(?:[ \t]*,[ \t]*\w+_\w+)*)[ \t:,-]*(.*)/i;
const TRAILER = new RegExp(`^${ALLOW.source}`, 'gim');
const COMMENT_START = /\/\/|\/\*|#|^\s*\*|<!--/;
const COMMENT_END = /\s*(\*\/|-->).*|\s+$/;
/** A comment, an attribute or a decorator: it belongs to the code below it. */
const HEADS_CODE = /^\s*(\/\/|\/\*|\*|#|@|\[[A-Z]|<!--)/;
const OPENS_ARGUMENTS = /^(\s*)(@|#?\[).*[([{]\s*$/;
const CLOSES_ARGUMENTS = /^\s*[)\]}]/;

export interface Allowance {
  rules: string[];
  reason: string;
}

/** By blob: what its comments allow, and on which lines. */
const commentsByBlob = new LRUCache<string, (Allowance & { from: number; to: number })[]>({ max: 20_000 });

function allowanceOf([, rules = '', reason = '']: RegExpMatchArray): Allowance {
  return {
    rules: rules.toLowerCase().split(/[ \t]*,[ \t]*/),
    reason: reason.slice(0, MAX_REASON_LENGTH).replace(COMMENT_END, ''),
  };
}

export function allowancesInMessage(message: string): Allowance[] {
  return Array.from(message.matchAll(TRAILER), allowanceOf);
}

/** The first line from `start` on that is no comment, attribute or decorator. */
function firstCode(lines: readonly string[], start: number): number {
  let at = start;
  while (HEADS_CODE.test(lines[at] ?? '')) {
    // One whose arguments have lines of their own ends at the next line that is indented as it is.
    const indent = OPENS_ARGUMENTS.exec(lines[at++] as string)?.[1];
    if (indent === undefined) continue;
    while (at < lines.length && (lines[at] as string).search(/\S/) > indent.length) at += 1;
    if (CLOSES_ARGUMENTS.test(lines[at] ?? '')) at += 1;
  }
  return at;
}

/** A comment after code holds for its line. One on a line of its own holds for the next code, and for the line above. */
function commentsIn(text: string): (Allowance & { from: number; to: number })[] {
  if (!ALLOW.test(text)) return [];
  const lines = text.split('\n');
  return lines.flatMap((line, at) => {
    const found = ALLOW.exec(line);
    if (!found || !COMMENT_START.test(line.slice(0, found.index))) return [];
    const code = firstCode(lines, at);
    return { ...allowanceOf(found), from: code > at ? at : at + 1, to: code + 1 };
  });
}

function allow(finding: Finding, via: Acceptance['via'], reason: string | undefined): Finding {
  if (reason === undefined || finding.accepted) return finding;
  return { ...finding, accepted: true, acceptance: { via, reason, by: null, at: null, until: null } };
}

export function allowByTrailers(findings: readonly Finding[], trailers: readonly Allowance[]): Finding[] {
  return findings.map((finding) =>
    allow(finding, 'trailer', trailers.find(({ rules }) => rules.includes(finding.rule))?.reason),
  );
}

/** Accepts those of a tree's findings that a comment allows, at their place or at a related one. */
export async function allowByComments(
  findings: readonly Finding[],
  tree: Tree,
  objects: ObjectReader,
): Promise<Finding[]> {
  const placesOf = (finding: Finding): Finding['related'] => [finding, ...finding.related];
  const blobOf = (path: string): string => tree.sources.get(path)?.file.blob ?? '';
  const blobs = new Set(findings.flatMap(placesOf).map(({ path }) => blobOf(path)));
  const comments = new Map([...blobs].map((blob) => [blob, commentsByBlob.get(blob)]));
  const unread = [...blobs].filter((blob) => blob !== '' && !comments.get(blob));
  const pending = unread.values();
  for await (const { content } of objects.read('blob', unread, MAX_FILE_BYTES)) {
    const blob = pending.next().value as string;
    comments.set(blob, commentsIn(String(content)));
    commentsByBlob.set(blob, comments.get(blob));
  }
  return findings.map((finding) => {
    const [comment] = placesOf(finding).flatMap(
      ({ path, line }) =>
        comments
          .get(blobOf(path))
          ?.filter(({ rules, from, to }) => from <= line && line <= to && rules.includes(finding.rule)) ?? [],
    );
    return allow(finding, 'comment', comment?.reason);
  });
}
