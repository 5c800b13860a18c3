import { formatCount } from '../../../shared/describe.ts';

// What one source file may cost. Each limit counts work and not time, so that every machine gives the same facts.

/** Of its syntax tree. Long unions and `else if` chains reach a few hundred. */
export const MAX_DEPTH = 10_000;
/** This bounds the parser's memory, which it never gives back. 2 MiB of real code takes under half of it. */
export const MAX_PARSER_STEPS = 3_000_000;
/** How often an extractor may look at the tree. Real code needs under 5; far more means a shape that is quadratic. */
export const LOOKS_PER_NODE = 50;

/** The file gets no facts, and is listed with this message. */
export class PastLimit extends Error {}

export const tooDeep = (): string => `nested more than ${formatCount(MAX_DEPTH)} deep`;
export const TOO_INTRICATE = 'too intricate to read';
