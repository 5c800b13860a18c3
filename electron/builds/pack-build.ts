import type { BinaryFacts } from '../../shared/contract/binary-facts.ts';
import { DigestSum } from '../facts/digest.ts';
import type { Packed } from './build-rows.ts';
import { packOnto } from './layers.ts';

export function packBuild(facts: BinaryFacts, stack: readonly Uint8Array[]): Packed {
  const { format, fileBytes, note, sections, symbols } = facts;
  const sum = new DigestSum();
  sum.add([format, note, sections.map(({ name, bytes, unclaimedBytes }) => [name, bytes, unclaimedBytes])]);
  for (const { name, generic, crate, bytes, ownBytes, copies } of symbols)
    sum.add([name, generic, crate, bytes, ownBytes, copies]);
  return { format, fileBytes, digest: sum.id, ...packOnto(facts, stack) };
}
