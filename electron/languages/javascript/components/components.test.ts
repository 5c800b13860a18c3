import { expect, test } from 'vitest';
import { importGraph } from '../../../feeds/import-graph.ts';
import { foldAlone } from '../../../folding/fold-alone.ts';
import { extract } from '../../extract.ts';
import { tablesOf } from '../../source.fixture.ts';

/** Which of these functions the template names. */
async function namedBy(language: 'vue' | 'svelte', markup: string, names: string[]) {
  const script = `<script setup>\n${names.map((name) => `function ${name}() {}`).join('\n')}\n</script>`;
  const { calls, hasErrors } = await extract(language, `${markup}\n${script}`);
  expect(hasErrors).toBe(false);
  return names.filter((name) => calls.some((edge) => edge.name === name && edge.via === 'name'));
}

test.each(['vue', 'svelte'] as const)(
  '%s: every script is read, on the lines of the file',
  async (language) => {
    const source = [
      '<!-- <script>function old() {}</script> -->',
      '<script lang="ts">',
      'export function shared(): void {}',
      '</script>',
      '',
      '<script setup lang="ts" generic="T extends Map<string, number>">',
      'function label(n: number) {',
      '  return n > 1 ? "</template>" : <string>one;',
      '}',
      '</script>',
      '<template><p :a="label(1)" b={label(1)} /></template>',
      '<style>p { color: red }</style>',
    ].join('\r\n');
    const { symbols, calls, tokens, hasErrors } = await extract(language, source);
    expect(hasErrors).toBe(false);
    expect(symbols).toMatchObject([
      { name: 'shared', line: 3, exposure: 'public' },
      { name: 'label', line: 7, endLine: 9, ccn: 2, exposure: 'private' },
    ]);
    expect(calls).toContainEqual({ from: -1, name: 'label', line: 11, via: 'name' });
    expect([...new Set(tokens.lines)]).toEqual([3, 7, 8, 9]);
  },
);

test('Vue: expressions, directives, tags and styles name functions; text, comments and strings do not', async () => {
  const markup = `<template>
    <template v-if="a > 1 && shown()"><p title="plain" @click.stop='save' :short v-focus>{{ a < b ? 'quoted' : format(\`it's \${inner('x')}\`) }}</p></template>
    <my-row v-for="x in list()" :[key()]="{ keyed: 1, ...spread() }" #cell="{ y = fallback }" ref="hold" />
    text <!-- {{ comment }} --> <Icon />
  </template>
  <style>p { color: v-bind('tint()') }</style>
  <docs>{{ documented }}</docs>`;
  const used = 'shown save short vFocus format inner MyRow list key spread fallback hold Icon tint'.split(
    ' ',
  );
  const unused = 'plain quoted keyed text comment documented p'.split(' ');
  expect(await namedBy('vue', markup, [...used, ...unused])).toEqual(used);
});

test('Vue: any word of a Pug template may be a name', async () => {
  const markup = '<template lang="pug">\nmy-row(@click="save")\n</template>';
  expect(await namedBy('vue', markup, ['MyRow', 'save', 'unused'])).toEqual(['MyRow', 'save']);
});

test('Svelte: blocks, attributes, actions and tags name functions; text, comments and strings do not', async () => {
  const markup = `<svelte:head><script>function page() {}</script></svelte:head>
    {#each list() as item}{@const a = { keyed: '}', b: nested() }}{:else}<Empty />{/each}
    <p title="plain > {inside('quoted')}" on:click={() => a > b && save()} {short} {...spread()}
       use:tip transition:fade|local class:open class:named={1}>it's text {$store}</p>
    <!-- {comment} -->
    <style>p { styled: 1 }</style>`;
  const used = 'list nested Empty inside save short spread tip fade open store'.split(' ');
  const unused = 'keyed plain quoted named text comment styled each'.split(' ');
  expect(await namedBy('svelte', markup, [...used, ...unused])).toEqual(used);
});

test('a component imports and is imported, and what only its template uses is no type', async () => {
  const { imports } = await tablesOf({
    'Cart.vue': `<script setup lang="ts">
      import Row from './Row.svelte';
      import { Order } from './order';
      import { Kind } from './kind';
      defineProps<{ order: Order; kind: Kind }>();
      </script><template><Row :a="Kind.Big" /></template>`,
    'Old.vue': '<template><p /></template>\n<script src="./order.ts"></script>',
    'Row.svelte': "<script>import './state.svelte';</script>\n{#await import('./Old.vue')}{/await}",
    'kind.ts': 'export enum Kind { Big }',
    'order.ts': "import './Cart'; export interface Order {}",
    'state.svelte.ts': '',
  });
  const { rows } = foldAlone(importGraph, { imports, manifest_deps: [] });
  expect(rows.map(({ path, line, kind, target }) => `${path}:${line} ${kind} ${target}`).sort()).toEqual([
    'Cart.vue:2 static Row.svelte',
    'Cart.vue:3 type order.ts',
    'Cart.vue:4 static kind.ts',
    'Old.vue:2 static order.ts',
    'Row.svelte:1 static state.svelte.ts',
    'Row.svelte:2 deferred Old.vue',
    'order.ts:1 static Cart.vue',
  ]);
});

test('a script in another language is reported, and one that is cut off is read to its end', async () => {
  expect(await extract('vue', '<script lang="coffee">a = -> 1</script>')).toMatchObject({
    pastLimit: 'its script is neither JavaScript nor TypeScript',
  });
  expect((await extract('svelte', '<script>\nfunction a() {}')).symbols).toMatchObject([{ line: 2 }]);
  for (const cut of ['<template><p :a="b', '<template>{{ a', '<p a={b', '<!--', '<script'])
    for (const language of ['vue', 'svelte'] as const)
      expect(await extract(language, cut)).toMatchObject({ hasErrors: false, symbols: [] });
});
