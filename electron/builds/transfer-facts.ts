import { randomUUID } from 'node:crypto';
import type { Connection, Params, Result } from '../../shared/contract.ts';
import { UPLOAD_PIECE_BYTES } from '../../shared/contract/binaries.ts';
import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { packFacts, unpackFacts } from './layers.ts';

// A client's side of the contract. A binary is read where it lies, and only its packed facts travel.

type Engine = Pick<Connection, 'request'>;

export async function sendFacts(
  engine: Engine,
  facts: BinaryFacts,
  as: Omit<Params<'binaries.add'>, 'upload'>,
): Promise<Result<'binaries.add'>> {
  const [upload, packed] = [randomUUID(), packFacts(facts)];
  for (let at = 0; at < packed.length; at += UPLOAD_PIECE_BYTES)
    await engine.request('binaries.upload', {
      upload,
      piece: packed.toString('base64', at, at + UPLOAD_PIECE_BYTES),
    });
  return engine.request('binaries.add', { ...as, upload });
}

export async function receiveFacts(engine: Engine, id: number): Promise<BinaryFacts> {
  const { layers } = await engine.request('binaries.facts', { id });
  return unpackFacts(layers.map((layer) => Buffer.from(layer, 'base64')));
}
