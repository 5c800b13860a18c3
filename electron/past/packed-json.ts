import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// The main thread packs, so speed counts for more than the last few bytes.
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };

export function pack(json: string): Buffer {
  return brotliCompressSync(json, QUICK);
}

export function unpack(packed: Buffer): unknown {
  return JSON.parse(brotliDecompressSync(packed).toString());
}
