import { ConsoleError } from '../../shared/errors.ts';

/** For one connection. Packed facts are about a fiftieth of a binary's size. */
const MAX_HELD_BYTES = 128 * 2 ** 20;
const MAX_UPLOADS = 64;

interface Held {
  pieces: Map<string, Buffer[]>;
  bytes: number;
}

/** Packed facts that are arriving in pieces, by the signal of their connection, which takes them with it. */
export class Uploads {
  readonly #byConnection = new WeakMap<AbortSignal, Held>();

  append(connection: AbortSignal, id: string, piece: Buffer): void {
    const held = this.#byConnection.get(connection) ?? { pieces: new Map<string, Buffer[]>(), bytes: 0 };
    const pieces = held.pieces.get(id) ?? [];
    this.#byConnection.set(connection, held);
    pieces.push(piece);
    held.pieces.set(id, pieces);
    held.bytes += piece.length;
    if (held.bytes <= MAX_HELD_BYTES && held.pieces.size <= MAX_UPLOADS) return;
    this.#byConnection.delete(connection);
    throw new ConsoleError(
      'refused',
      `A connection can have ${MAX_UPLOADS} uploads of ${MAX_HELD_BYTES / 2 ** 20} MiB in all. Nothing was recorded.`,
    );
  }

  take(connection: AbortSignal, id: string): Buffer {
    const held = this.#byConnection.get(connection);
    const pieces = held?.pieces.get(id);
    if (held === undefined || pieces === undefined)
      throw new ConsoleError(
        'usage',
        `This connection has no upload "${id}". Send it with binaries.upload first.`,
      );
    const whole = Buffer.concat(pieces);
    held.pieces.delete(id);
    held.bytes -= whole.length;
    return whole;
  }
}
