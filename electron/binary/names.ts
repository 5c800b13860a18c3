import { type BinarySymbol, MAX_BINARY_NAME_LENGTH } from '../../shared/contract/binary-facts.ts';
import { demangle } from './demangle.ts';
import type { RawSymbol } from './layout.ts';

export function shorten(name: string): string {
  if (name.length <= MAX_BINARY_NAME_LENGTH) return name;
  return `${name.slice(0, MAX_BINARY_NAME_LENGTH - 1).toWellFormed()}…`;
}

function withoutTypeArguments(name: string): string {
  let [kept, depth] = ['', 0];
  for (const token of name.split(/(->|(?:::)?<|>)/)) {
    if (token.endsWith('<') && (depth > 0 || /\w$/.test(kept))) depth += 1;
    else if (depth === 0) kept += token;
    else if (token === '>') depth -= 1;
  }
  return kept;
}

export function nameSymbol(raw: RawSymbol): Pick<BinarySymbol, 'name' | 'generic' | 'crate'> {
  const name = shorten(demangle(raw.name));
  const generic = withoutTypeArguments(name);
  return { name, generic, crate: /\b(\w+)::/.exec(generic)?.[1] ?? '[no crate]' };
}
