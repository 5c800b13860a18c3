import type { Callable, SourceFile } from './function-index.ts';

/** Whether code in a file may call a function by its name, going by the language's rules of visibility. */
export function canSee(from: SourceFile, { file, symbol, seenUnder }: Callable): boolean {
  if (from === file) return true;
  if (symbol.parent !== undefined && symbol.kind === 'function') return false;
  // A module's own file stands beside its folder, as `net.rs` does beside `net/`.
  if (seenUnder !== undefined) return from.path.startsWith(seenUnder) || from.stemFolder === seenUnder;
  return symbol.exposure !== 'private' || file.family.traits.privacy !== 'unit' || from.unit === file.unit;
}
