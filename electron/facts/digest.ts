import { hash } from 'node:crypto';

/** 96 bits of SHA-256: every content id and generation is one of these. */
export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 24);
}

/** The id of a set of rows: the sum of their digests. It can follow a change, and still equals a fresh build's. */
export class DigestSum {
  #sum: bigint;

  constructor(id = '0') {
    this.#sum = BigInt(`0x${id}`);
  }

  get id(): string {
    return BigInt.asUintN(96, this.#sum).toString(16).padStart(24, '0');
  }

  add(row: unknown): void {
    this.#sum += BigInt(`0x${digest(JSON.stringify(row))}`);
  }

  remove(row: unknown): void {
    this.#sum -= BigInt(`0x${digest(JSON.stringify(row))}`);
  }
}

/** 32 quick bits for a stretch of text. */
export function fnv1a(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}
