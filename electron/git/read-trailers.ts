import { TRAILERS, type Trailer } from '../facts/authors.ts';

/** A trailer, and whom it names as `Name <email>`. A tool often has no address, and then the brackets are empty. */
export type Credit = [trailer: Trailer, contact: string];

const TAIL_BYTES = 32_000;
const MAX_CREDITS = 100;
const MAX_VALUE_CHARS = 500;

const ANY_CREDIT = new RegExp(TRAILERS.join('|'), 'i');
const CREDIT = new RegExp(`^(${TRAILERS.join('|')})[ \\t]*:(.*(?:\\n[ \\t].*)*)`, 'gim');
const ANY_TRAILER = /^([\w-]+[ \t]*:|\(cherry picked from )/m;
const BRACKETED = /([^<>]*)<([^<>]*)>/g;
const BARE_ADDRESS = /^([^<>]*?)([^\s<>]+@[^\s<>]+\.\w+)$/g;

/**
 * Those whom the trailers of a message's body name, once each. Git's own `%(trailers)` reads the last paragraph alone,
 * and not even that if it has a line such as "Fixes #12". This reads back until a paragraph has no trailer.
 */
export function readCredits(body: Buffer): Credit[] {
  const text = body.toString('utf8', Math.max(0, body.length - TAIL_BYTES));
  if (!ANY_CREDIT.test(text)) return [];
  const paragraphs = text
    .replaceAll('\r', '')
    .trim()
    .split(/\n\s*\n/);
  const ending = paragraphs.slice(paragraphs.findLastIndex((paragraph) => !ANY_TRAILER.test(paragraph)) + 1);
  const credits = new Map<string, Credit>();
  for (const [, key = '', value = ''] of ending.join('\n\n').matchAll(CREDIT)) {
    const trailer = key.toLowerCase() as Trailer;
    for (const contact of contactsIn(trailer, value)) credits.set(trailer + contact, [trailer, contact]);
  }
  return [...credits.values()].slice(0, MAX_CREDITS);
}

function contactsIn(trailer: Trailer, written: string): string[] {
  const value = written
    .slice(0, MAX_VALUE_CHARS)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const contacts = Array.from(value.matchAll(value.includes('<') ? BRACKETED : BARE_ADDRESS))
    .filter(([, , email]) => email?.includes('@'))
    .map(([, name = '', email = '']) => `${name.replace(/^[ ,;"]+|[ "]+$/g, '')} <${email.trim()}>`.trim());
  // As on GitHub, a co-author needs an address. A bare "Copilot" would otherwise count as a person.
  if (contacts.length > 0 || trailer === 'co-authored-by') return contacts;
  const tool = value.replace(/<.*|>/g, '').trim();
  return tool === '' ? [] : [`${tool} <>`];
}
