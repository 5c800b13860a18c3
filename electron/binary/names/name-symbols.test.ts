import { expect, test } from 'vitest';
import { MAX_BINARY_NAME_LENGTH } from '../../../shared/contract/binary-facts.ts';
import { Layout } from '../layout.ts';
import { nameSymbols } from './name-symbols.ts';

function named(names: string[], isGo = false) {
  const layout = Object.assign(new Layout('elf'), { isGo });
  for (const [place, name] of names.entries()) layout.addSymbol({ name, size: 1, place });
  return nameSymbols(layout);
}

const legacy = (...parts: string[]) =>
  `_ZN${parts.map((part) => part.length + part).join('')}17h0123456789abcdefE`;

test.each([
  [`${legacy('app', 'show')}.llvm.123`, 'app::show', 'app::show', 'app'],
  [legacy('app', 'Stack$LT$T$GT$', 'push'), 'app::Stack<T>::push', 'app::Stack::push', 'app'],
  [
    legacy('core', 'ptr', 'drop_in_place$LT$app..Cart$GT$'),
    'core::ptr::drop_in_place<app::Cart>',
    'core::ptr::drop_in_place',
    'core',
  ],
  [
    legacy('_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$app..Show$GT$', 'show'),
    '<alloc::vec::Vec<T> as app::Show>::show',
    '<alloc::vec::Vec as app::Show>::show',
    'app',
  ],
  [
    legacy('app', 'fmt', '_$LT$impl$u20$app..Show$u20$for$u20$app..Id$LT$T$GT$$GT$', 'show'),
    'app::fmt::<impl app::Show for app::Id<T>>::show',
    'app::fmt::<impl app::Show for app::Id>::show',
    'app',
  ],
  ['_RINvCs1_3app4showFhEmEB2_', 'app::show::<fn(u8) -> u32>', 'app::show', 'app'],
  ['_RNvMCs1_3appINtB2_5StackhE4pushB2_', '<app::Stack<u8>>::push', 'app::Stack::push', 'app'],
  [
    '_RNvYNtCs1_3app4CartNtCs2_4shop4Show4showB4_',
    '<app::Cart as shop::Show>::show',
    'shop::Show::show',
    'shop',
  ],
  ['_ZN3app5twiceIiEET_S1_.isra.0', 'app::twice<int>(int)', 'app::twice', 'app'],
  ['_ZNK3app3BoxIiEclEv', 'app::Box<int>::operator()() const', 'app::Box::operator()', 'app'],
  ['_ZN3app3BoxIiElsEi', 'app::Box<int>::operator<<(int)', 'app::Box::operator<<', 'app'],
  ['_ZN3app3BoxIiEptEv', 'app::Box<int>::operator->()', 'app::Box::operator->', 'app'],
  ['_ZN12_GLOBAL__N_14workEv', '(anonymous namespace)::work()', '(anonymous namespace)::work', '[no crate]'],
  ['_ZTVN3app3BoxIiEE', 'vtable for app::Box<int>', 'vtable for app::Box', 'app'],
  ['_ZThn8_N3app3Box4areaEv', 'thunk to app::Box::area()', 'thunk to app::Box::area', 'app'],
  [
    'unsigned int app::twice<unsigned int>(unsigned int)',
    'unsigned int app::twice<unsigned int>(unsigned int)',
    'app::twice',
    'app',
  ],
  ['app::show::h0123456789abcdef', 'app::show', 'app::show', 'app'],
  ['memcpy@@GLIBC_2.14', 'memcpy', 'memcpy', '[no crate]'],
  ['anon.0123456789abcdef0123456789abcdef.12.llvm.34', 'anon', 'anon', '[no crate]'],
  ['GCC_except_table12', 'GCC_except_table', 'GCC_except_table', '[no crate]'],
  ['_Znonsense', '_Znonsense', '_Znonsense', '[no crate]'],
])('%s', (raw, name, generic, crate) => {
  expect(named([raw])).toEqual([{ name, generic, crate, isPiece: false }]);
});

test.each([
  ['main.Show[go.shape.struct { a []int }]', 'main.Show', 'main'],
  ['internal/sync.(*Map[go.shape.int]).Load.func1.2', 'internal/sync.(*Map).Load.func1.2', 'internal/sync'],
  ['gopkg.in/yaml%2ev2.Marshal', 'gopkg.in/yaml%2ev2.Marshal', 'gopkg.in/yaml.v2'],
  ['runtime.memmove.abi0', 'runtime.memmove', 'runtime'],
  ['type:.eq.[2]go/ast.Comment', 'type:.eq.[2]go/ast.Comment', 'go/ast'],
  ['go:func.*', 'go:func.*', '[no crate]'],
  ['x_cgo_init.cold', 'x_cgo_init', '[no crate]'],
])('Go: %s', (raw, generic, crate) => {
  expect(named([raw], true)).toMatchObject([{ generic, crate }]);
});

test("an impl for any type is one generic, in the impl's crate, and two impls stay apart", () => {
  const show = (impl: string, type: string) => `_RNvX${impl}Cs1_3app${type}NtCs2_4shop4Show4show`;
  const names = named([show('', 'Rh'), show('', 'RNtCs3_5other4Cart'), show('s_', 'm')]);
  expect(names.map(({ generic, crate }) => `${crate}: ${generic}`)).toEqual([
    'app: <&T as shop::Show>::show',
    'app: <&T as shop::Show>::show',
    'app: <u32 as shop::Show>::show',
  ]);
});

test('a part that was split off a function is no copy of it', () => {
  expect(named(['work.cold', 'work.part.0', 'work.constprop.0']).map(({ isPiece }) => isPiece)).toEqual([
    true,
    true,
    false,
  ]);
});

test('a name that stands for terabytes stays mangled, a long one is cut, and the next is read', () => {
  const doubling = Array.from(
    { length: 40 },
    (_, n) => `S_IS${n.toString(36).toUpperCase()}_S${n.toString(36).toUpperCase()}_E`,
  );
  const bomb = `_Z1f1AIiiE${doubling.join('')}`;
  const [first, long, next] = named([bomb, 'x'.repeat(5000), '_ZN3app4workEv']);
  expect(first!.name).toBe(bomb);
  expect(long!.name).toBe(`${'x'.repeat(MAX_BINARY_NAME_LENGTH - 1)}…`);
  expect(next!.name).toBe('app::work()');
});
