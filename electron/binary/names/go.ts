import { dropGroups } from './brackets.ts';
import type { Origin } from './name-symbols.ts';

const SQUARE = /[[\]]/g;
/** What the compiler makes for a type is put down to the type's package. */
const MADE_FOR_TYPE = /^(?:type[:.]\.(?:eq|hash)\.|go[:.]itab\.)(?:\*|\[\d*\])*/;
const MADE_BY_LINKER = /^(?:go:|type:|\$)/;
/** The linker escapes the dots in a path's last part, so the first dot after that ends the package. */
const PACKAGE = /^(?:[\w.~%+-]+\/)*[\w~%+-]+(?=\.)/;

export function goOrigin(name: string): Origin {
  const generic = dropGroups(name, SQUARE, (at) => /[\p{L}\d_]/u.test(name[at - 1] ?? ''));
  const path = generic.replace(MADE_FOR_TYPE, '');
  const crate = MADE_BY_LINKER.test(path) ? undefined : PACKAGE.exec(path)?.[0].replaceAll('%2e', '.');
  return { generic, crate };
}
