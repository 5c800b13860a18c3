import { dropGroups } from './brackets.ts';
import type { Origin } from './name-symbols.ts';

const BRACKETS = /\boperator ?(?:<=>|<<=?|>>=?|[<>]=?|\(\))|->|\(anonymous namespace\)|[<>()]/g;
/** The demangler writes these in a way of its own. */
const TABLE = /^\{(vtable|vtt)\((.*)\)\}$/;
const THUNK = /^\{virtual override thunk\((?:\{[^}]*\}, )+(.*)\)\}$/;

/** As c++filt spells it. */
export function respellCpp(name: string): string {
  return name.startsWith('{') ? name.replace(TABLE, '$1 for $2').replace(THUNK, 'thunk to $1') : name;
}

/** Parameters go with the template's arguments, since they repeat them. So overloads are joined too. */
export function cppOrigin(name: string): Origin {
  const generic = dropGroups(name, BRACKETS, () => true)
    .replaceAll(/ (?:const|volatile|&&?)(?= |::|$)|\[abi:\w+\]/g, '')
    .trim();
  // A wasm linker writes a template's return type before its name.
  const [, path = generic] = /^(?!.* (?:for|to) |.*operator)[^(]* ([^ ]+)$/.exec(generic) ?? [];
  return { generic: path || name, crate: /^(?:[a-zA-Z ]* (?:for|to) )?(\w+)::/.exec(path)?.[1] };
}
