import type { Readable } from 'node:stream';
import split from 'split2';
import { z } from 'zod';
import { formatCount } from '../../shared/describe.ts';
import { ConsoleError, ERROR_CODES, messageOf } from '../../shared/errors.ts';
import { SECOND_MS } from '../../shared/time.ts';

// The control socket carries one JSON value a line.

export const MAX_REQUEST_LENGTH = 2 ** 20;
export const MAX_REPLY_LENGTH = 2 ** 27;
/** An engine sends something at least this often, so that a connection which died in silence is noticed. */
export const HEARTBEAT_MS = 5 * SECOND_MS;

export const clientMessage = z.object({
  id: z.int(),
  method: z.string().max(100),
  params: z.unknown().default({}),
});

export const engineMessage = z.union([
  z.object({ id: z.int(), ok: z.literal(true), value: z.unknown() }),
  z.object({
    id: z.int(),
    ok: z.literal(false),
    failure: z.object({ code: z.enum(ERROR_CODES), message: z.string() }),
  }),
  z.object({ event: z.string(), payload: z.unknown() }),
]);

export function encode(message: z.input<typeof clientMessage | typeof engineMessage>): string {
  return `${JSON.stringify(message)}\n`;
}

export function tooLong(maxLength: number): ConsoleError {
  return new ConsoleError(
    'usage',
    `A message on the control socket can have ${formatCount(maxLength)} characters at most.`,
  );
}

/** The messages of a stream. It ends with an error at one that is too long or not of the schema. */
export async function* decode<Schema extends z.ZodType>(
  input: Readable,
  schema: Schema,
  maxLength: number,
): AsyncGenerator<z.output<Schema>> {
  const parse = (line: string): unknown => {
    if (line.length > maxLength) throw tooLong(maxLength);
    try {
      return schema.parse(JSON.parse(line));
    } catch {
      throw new Error(`This is not a Nornir Console message: ${JSON.stringify(line.slice(0, 80))}`);
    }
  };
  const messages = input.pipe(split(parse, { maxLength }));
  input.on('error', (error) => messages.destroy(error)).on('close', () => messages.end());
  try {
    yield* messages;
  } catch (error) {
    // split2's words for a line that has passed the limit and not ended.
    throw messageOf(error) === 'maximum buffer reached' ? tooLong(maxLength) : error;
  }
}
