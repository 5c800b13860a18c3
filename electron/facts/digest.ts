import { hash } from 'node:crypto';

/** 96 bits of SHA-256: every content id and generation is one of these. */
export function digest(content: string | Uint8Array): string {
  return hash('sha256', content).slice(0, 24);
}
