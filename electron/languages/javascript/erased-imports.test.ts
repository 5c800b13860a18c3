import { expect, test } from 'vitest';
import { importGraph } from '../../feeds/import-graph.ts';
import { foldAlone } from '../../folding/fold-alone.ts';
import { isManifest, readManifests } from '../manifests.ts';
import { tablesOf } from '../source.fixture.ts';

const LIBRARY = {
  'src/order.ts': `export interface Order {}
    export class Cart {}
    export const rate = 1;
    export const Schema = {};
    export type Schema = typeof Schema;
    type Local = 1;
    export { Local as Id };
    export default interface Main {}`,
  'src/index.ts': "export * from './order'; export { Order as Sale, Cart as Basket } from './order';",
};

/** The kind of the one import in `path`. */
async function kindOf(source: string, others: Record<string, string> = {}, path = 'src/main.ts') {
  const all = Object.entries({ ...LIBRARY, ...others, [path]: source });
  const { imports } = await tablesOf(Object.fromEntries(all.filter(([each]) => !isManifest(each))));
  const manifest_deps = readManifests(all.map(([each, text]) => ({ path: each, text }))).deps;
  const { rows } = foldAlone(importGraph, { imports, manifest_deps });
  return rows
    .filter((row) => row.path === path)
    .map(({ kind }) => kind)
    .join();
}

const options = (compilerOptions: object) => JSON.stringify({ compilerOptions });

test.each([
  "import { Order } from './order'; export const f = (o: Order) => o;",
  "import { type Order } from './order';",
  "import { Cart } from './order'; export class A implements Cart { b = c as Cart; d = e<Cart>(); }",
  "import { Cart } from './order'; export interface A extends Cart {} declare class B extends Cart {}",
  "import { rate } from './order'; export type R = typeof rate; export const f = (rate: R) => rate;",
  "import * as all from './order'; export let a: all.Order;",
  "import all = require('./order'); export let a: all.Order;",
  "import { rate } from './order';",
  "import {} from './order';",
  "export { Order, Id, default } from './order';",
  "export { Order, Sale } from './index';",
  "import { Order } from './order'; export { Order }; export default Order;",
  "import { Cart } from './order'; export type { Cart };",
  "import { Cart } from './order'; @Service() export class A { constructor(cart: Cart) {} }",
])('the compiler drops %s', async (source) => expect(await kindOf(source)).toBe('type'));

test.each([
  "import './order';",
  "export * from './order';",
  "export * as all from './order';",
  "import { Order, rate } from './order'; export const f = (o: Order) => ({ rate });",
  "export const a = new Cart(); import { Cart } from './order';",
  "import { Cart } from './order'; export class A extends Cart<number> {}",
  "import { Cart } from './order'; export const f = (a: unknown) => a instanceof Cart;",
  "import { rate } from './order'; export const f = (a: number = rate) => typeof a;",
  "import { rate } from './order'; export class A { @rate b = 1 }",
  "import { rate } from './order'; export = rate;",
  "import * as all from './order'; export const a = all.rate;",
  "import * as all from './order'; export { all };",
  "import { Cart } from './order'; export default Cart;",
  "export { Order, Cart } from './order';",
  "export { Schema } from './order';",
  "export { Basket } from './index';",
])('the compiler keeps %s', async (source) => expect(await kindOf(source)).toBe('static'));

test('JSX uses its tags and its factory, JavaScript keeps an unused import, and a declaration file loads nothing', async () => {
  expect(await kindOf("import { Cart } from './order'; <Cart />;", {}, 'src/a.tsx')).toBe('static');
  expect(await kindOf("/** @jsx el */ import { el } from './order'; <p />;", {}, 'src/a.tsx')).toBe('static');
  expect(await kindOf("import { rate } from './order';", {}, 'src/a.js')).toBe('static');
  expect(await kindOf("export * from './order';", {}, 'src/a.d.ts')).toBe('type');
});

test('under verbatimModuleSyntax only `import type` is dropped', async () => {
  const verbatim = {
    'base.tsconfig/tsconfig.json': options({ verbatimModuleSyntax: true }),
    'tsconfig.json': '{ "extends": "./base.tsconfig/tsconfig" }',
  };
  const plain = "import { Order } from './order'; let a: Order;";
  expect(await kindOf(plain, verbatim)).toBe('static');
  expect(await kindOf("import { type Order } from './order';", verbatim)).toBe('static');
  expect(await kindOf("import type { Order } from './order';", verbatim)).toBe('type');
  expect(await kindOf(plain, { ...verbatim, 'src/tsconfig.json': '{}' })).toBe('type');
  expect(await kindOf(plain, { 'tsconfig.json': options({ importsNotUsedAsValues: 'preserve' }) })).toBe(
    'static',
  );
});

test.each([
  ['@Service() export class A { constructor(a: Cart) {} }', 'static'],
  ['export class A { constructor(@Inject() b: number, a: Cart) {} }', 'static'],
  ['export class A { @Field() a: Cart; }', 'static'],
  ['export class A { @Get() @Log() a(): Cart {} }', 'static'],
  ['export class A { @Get() a(b: Order): Promise<Cart> {} }', 'type'],
  ['@Service() export class A { a(b: Cart) {} }', 'type'],
])('under emitDecoratorMetadata %s is %s', async (source, kind) => {
  const config = { 'tsconfig.json': options({ emitDecoratorMetadata: true }) };
  expect(await kindOf(`import { Cart, Order } from './order'; ${source}`, config)).toBe(kind);
});
