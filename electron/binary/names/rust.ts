import { dropGroups } from './brackets.ts';
import type { Origin } from './name-symbols.ts';

const ANGLES = /->|[<>]/g;
const STANDARD_CRATES = ['core', 'alloc', 'std'];
/** In a v0 name, what comes before the first crate: type arguments (I), nested names (N) and impls (M, X). */
const V0_TO_CRATE = /^_R(?:I|N[a-zA-Z]|[MX](?:s[\da-zA-Z]*_)?)*C/;
const V0_IMPL = /^_R(?:I|N[a-zA-Z])*(?=[MX](?:s[\da-zA-Z]*_)?((?:N[a-zA-Z])*)C)/;
/** A method that its trait provides. */
const V0_PROVIDED = /^_R(?:I|N[a-zA-Z])*Y/;
const V0_IDENTIFIER = /(?:s[\da-zA-Z]*_)?u?(\d+)_?/y;
/** What an impl may be for, beside one named type, and how the source would write it. */
const SHAPES = [
  ['&mut ', '&mut T'],
  ['&', '&T'],
  ['*const ', '*const T'],
  ['*mut ', '*mut T'],
  ['[', '[T]'],
  ['(', '(T, ..)'],
] as const;

/** `<Type as Trait>::method`, or `<Type>::method`. */
interface Qualified {
  type: string;
  trait: string | null;
  rest: string;
}

function splitQualified(path: string): Qualified | null {
  if (!path.startsWith('<')) return null;
  let [depth, as] = [0, -1];
  for (const { 0: token, index } of path.matchAll(/->|[<>]| as /g)) {
    if (token === '<') depth += 1;
    if (token === ' as ' && depth === 1) as = index;
    if (token !== '>' || --depth > 0) continue;
    const trait = as < 0 ? null : path.slice(as + 4, index);
    return { type: path.slice(1, as < 0 ? index : as), trait, rest: path.slice(index + 1) };
  }
  return null;
}

function joinQualified({ type, trait, rest }: Qualified): string {
  if (trait !== null) return `<${type} as ${trait}>${rest}`;
  return type.includes('::') && /^[\w<]/.test(type) && !type.startsWith('dyn ')
    ? type + rest
    : `<${type}>${rest}`;
}

function withoutArguments(name: string): string {
  const path = name.replaceAll(/::<(?!impl )/g, '<');
  // Type arguments follow a name. The other brackets are those of `<Type as Trait>` and `module::<impl Type>`.
  return dropGroups(path, ANGLES, (at) => !' <&([:'.includes(path[at - 1] ?? ' '));
}

/** The identifier at `at` in a v0 name, and where it ends. */
function identifierAt(mangled: string, at: number): { text: string; end: number } {
  V0_IDENTIFIER.lastIndex = at;
  const length = Number(V0_IDENTIFIER.exec(mangled)?.[1] ?? 0);
  const start = V0_IDENTIFIER.lastIndex || at;
  return { text: mangled.slice(start, start + length), end: start + length };
}

const firstCrate = (path: string | null): string | undefined => /(?<![\w:])(\w+)::/.exec(path ?? '')?.[1];

/** Legacy names do not say where an impl is. Only a crate outside the standard ones can join their items to its own. */
function guessCrate(generic: string, qualified: Qualified | null): string | undefined {
  if (qualified === null) return firstCrate(generic);
  const crates = [qualified.type, qualified.trait].flatMap((path) => firstCrate(path) ?? []);
  return crates.find((crate) => !STANDARD_CRATES.includes(crate)) ?? crates[0] ?? 'core';
}

export function rustOrigin(name: string, mangled: string): Origin {
  const plain = name.includes('<') ? withoutArguments(name) : name;
  const qualified = splitQualified(plain);
  if (qualified?.trait && V0_PROVIDED.test(mangled))
    return { generic: qualified.trait + qualified.rest, crate: firstCrate(qualified.trait) };
  const generic = qualified === null ? plain : joinQualified(qualified);
  const crateAt = V0_TO_CRATE.exec(mangled)?.[0].length;
  if (crateAt === undefined) return { generic, crate: guessCrate(generic, qualified) };

  const crate = identifierAt(mangled, crateAt);
  const impl = V0_IMPL.exec(mangled);
  if (impl === null || qualified === null) return { generic, crate: crate.text };
  let { end } = crate;
  for (let modules = (impl[1]?.length ?? 0) / 2; modules > 0; modules--)
    ({ end } = identifierAt(mangled, end));
  return { generic, crate: crate.text, impl: { id: mangled.slice(impl[0].length, end), ...qualified } };
}

/** The impl that a v0 name's function is written in. */
export interface Impl extends Qualified {
  id: string;
}

/** v0 writes `impl<T> Debug for &T` with each real type in the place of `T`. Where an impl shows several, `T` is put back. */
export function joinBlanketImpls(origins: readonly Origin[]): void {
  for (const [id, members] of Map.groupBy(origins, ({ impl }) => impl?.id)) {
    const types = id === undefined ? [] : members.map(({ impl }) => impl?.type ?? '');
    if (types.every((type) => type === types[0])) continue;
    const type = SHAPES.find(([start]) => types.every((each) => each.startsWith(start)))?.[1] ?? 'T';
    for (const origin of members) if (origin.impl) origin.generic = joinQualified({ ...origin.impl, type });
  }
}
