import type { BinaryFacts, BinarySymbol } from '../../shared/contract/binary-facts.ts';

export type Sketch = Pick<BinarySymbol, 'name' | 'bytes'> & Partial<BinarySymbol>;

/** The facts of an ELF file with 64 bytes of headers and these symbols. */
export function factsOf(sketches: Sketch[]): BinaryFacts {
  const symbols = sketches.map((sketch) => ({
    generic: sketch.name.replace(/::<.*>$|\(int\).*/, ''),
    crate: /(\w+)::/.exec(sketch.name)?.[1] ?? '[no crate]',
    ownBytes: sketch.bytes,
    copies: 1,
    ...sketch,
  }));
  const bytes = symbols.reduce((sum, symbol) => sum + symbol.bytes, 0);
  const sections = [
    { name: '[headers]', bytes: 64, unclaimedBytes: 64 },
    { name: '.text', bytes, unclaimedBytes: 0 },
  ];
  return { format: 'elf', fileBytes: 64 + bytes, note: null, sections, symbols };
}
