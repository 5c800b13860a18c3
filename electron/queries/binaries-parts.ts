import { type SizeRow, diffRows, viewOf } from '../../shared/binary-views.ts';
import type { Result } from '../../shared/contract.ts';
import type { BuildPart } from '../../shared/contract/binaries.ts';
import type { BinaryFacts, BinarySymbol, BinaryView } from '../../shared/contract/binary-facts.ts';
import type { FindSource } from './binaries-sources.ts';
import { wordsOf } from './lenses-selection.ts';

/** A treemap has room to show what is inside a part of this share, and for this many of its pieces. */
const LEAST_SHARE_OPENED = 0.05;
const MAX_INSIDE = 16;

const BELOW = { crate: 'generic', generic: 'symbol' } as const;

interface Selection {
  by: BinaryView;
  crate?: string;
  generic?: string;
  filter?: string;
  limit: number;
}

const totalOf = (rows: SizeRow[]): number => rows.reduce((total, { bytes }) => total + bytes, 0);

function narrow(facts: BinaryFacts, { crate, generic, filter = '' }: Selection): BinaryFacts {
  const words = wordsOf(filter.toLowerCase());
  const matches = ({ name }: { name: string }): boolean =>
    words.every((word) => name.toLowerCase().includes(word));
  const isInside = (symbol: BinarySymbol): boolean =>
    symbol.crate === (crate ?? symbol.crate) && symbol.generic === (generic ?? symbol.generic);
  return {
    ...facts,
    sections: (crate ?? generic) === undefined ? facts.sections.filter(matches) : [],
    symbols: facts.symbols.filter((symbol) => isInside(symbol) && matches(symbol)),
  };
}

/** One view of a build, or of how it differs from the one `before`. */
export function partsOf(
  whole: BinaryFacts,
  wholeBefore: BinaryFacts | null,
  selection: Selection,
  openFinder: () => FindSource,
): Result<'binaries.parts'> {
  const { by, limit } = selection;
  const [facts, before] = [narrow(whole, selection), wholeBefore && narrow(wholeBefore, selection)];
  const [rows, rowsBefore] = [viewOf(facts, by), before && viewOf(before, by)];
  const bytes = totalOf(rows);
  const sized =
    rowsBefore === null
      ? rows.map((row) => ({ ...row, before: null }))
      : diffRows(rowsBefore, rows).map((change) => ({
          name: change.name,
          bytes: change.after,
          copies: change.copiesAfter,
          before: { bytes: change.before, copies: change.copiesBefore },
        }));

  // A part that is gone has its symbols only in the build before.
  const joined = Map.groupBy(
    by === 'section' ? [] : facts.symbols.concat(before?.symbols ?? []),
    (symbol) => symbol[by === 'crate' || by === 'generic' ? by : 'name'],
  );
  const findSource = by === 'generic' || by === 'symbol' ? openFinder() : null;
  const describe = (row: (typeof sized)[number]): BuildPart => {
    const symbols = joined.get(row.name) ?? [];
    const found = (symbols[0] && findSource?.(symbols[0])) ?? null;
    const isOpened =
      before === null && (by === 'crate' || by === 'generic') && row.bytes >= LEAST_SHARE_OPENED * bytes;
    const inside = isOpened
      ? viewOf({ ...facts, sections: [], symbols }, BELOW[by]).slice(0, MAX_INSIDE)
      : [];
    return {
      ...row,
      source: found && { path: found.path, line: found.symbol.line },
      inside: inside.map((piece) => ({ name: piece.name, bytes: piece.bytes })),
    };
  };
  return {
    parts: sized.slice(0, limit).map(describe),
    total: sized.length,
    bytes,
    bytesBefore: rowsBefore && totalOf(rowsBefore),
    note: whole.note ?? wholeBefore?.note ?? null,
  };
}
