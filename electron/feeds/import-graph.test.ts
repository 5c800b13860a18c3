import { describe, expect, it } from 'vitest';
import { foldAlone } from '../folding/fold-alone.ts';
import { isManifest, readManifests } from '../languages/manifests.ts';
import { tablesOf } from '../languages/source.fixture.ts';
import { importGraph } from './import-graph.ts';

/** The edges that leave `from`, as "target kind". */
async function edges(files: Record<string, string>, from: string) {
  const all = Object.entries(files);
  const { imports } = await tablesOf(Object.fromEntries(all.filter(([path]) => !isManifest(path))));
  const manifest_deps = readManifests(all.map(([path, text]) => ({ path, text }))).deps;
  const { rows } = foldAlone(importGraph, { imports, manifest_deps });
  return rows.filter(({ path }) => path === from).map(({ target, kind }) => `${target} ${kind}`);
}
const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));

describe('TypeScript and JavaScript', () => {
  it('finds a file by its compiled name, without an extension or as an index', async () => {
    const files = {
      ...empty(
        'src/a.ts',
        'src/a.js',
        'src/b.tsx',
        'src/c/index.js',
        'src/index.ts',
        'src.ts',
        'src/react.ts',
      ),
      'src/main.ts': `import './a'; import './a.ts'; import type { B } from './b.js'; const c = () => import('./c');
        export * from '.'; import 'react'; import './missing'; import './main';`,
    };
    expect(await edges(files, 'src/main.ts')).toEqual([
      'src/a.ts static',
      'src/b.tsx type',
      'src/c/index.js deferred',
      'src/index.ts static',
    ]);
  });

  it("applies the nearest aliases, and the names of the member's own packages", async () => {
    const files = {
      ...empty('app/src/a.ts', 'root/a.ts', 'other/b.ts', 'ui/src/index.ts', 'ui/src/icons.ts', 'app/db.js'),
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./root/*"] } } }',
      'other/tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
      'app/tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      'app/package.json': '{ "imports": { "#db": "./db.js" } }',
      'ui/package.json':
        '{ "name": "@x/ui", "main": "dist/index.js", "exports": { "./icons": "./src/icons.ts" } }',
      'app/main.ts': "import '@/a'; import '@/b'; import '#db'; import '@x/ui'; import '@x/ui/icons';",
    };
    expect(await edges(files, 'app/main.ts')).toEqual([
      'app/src/a.ts static',
      'app/db.js static',
      'ui/src/index.ts static',
      'ui/src/icons.ts static',
    ]);
  });
});

describe('Python', () => {
  const files = {
    ...empty('src/app/__init__.py', 'src/app/json.py', 'src/app/a.py', 'src/app/b.py', 'tests/support.py'),
    'src/app/loose/main.py':
      'import json\nfrom .. import a\nfrom app.b import thing\ndef f():\n  from .. import name',
    'tests/test_app.py': 'import support\nimport app.a\nfrom app.loose import main',
  };

  it('takes a submodule before a name of the package, and no sibling for the standard library', async () => {
    expect(await edges(files, 'src/app/loose/main.py')).toEqual([
      'src/app/a.py static',
      'src/app/b.py static',
      'src/app/__init__.py deferred',
    ]);
  });

  it('looks beside a script, then in src', async () => {
    expect(await edges(files, 'tests/test_app.py')).toEqual([
      'tests/support.py static',
      'src/app/a.py static',
      'src/app/loose/main.py static',
    ]);
  });
});

it("resolves a Go import to its package's files, without the tests", async () => {
  const files = {
    'go.mod': 'module example.org/app',
    'root.go': 'package app',
    'doc/a.go': 'package doc',
    'doc/a_test.go': 'package doc',
    'cmd/main.go':
      'package main\nimport (\n"doc"\n"example.org/app"\n"example.org/app/doc"\n"example.org/apple"\n)',
  };
  expect(await edges(files, 'cmd/main.go')).toEqual(['root.go static', 'doc/a.go static']);
});

describe('Rust', () => {
  const files = {
    'Cargo.toml': '[package]\nname = "my-lib"',
    'src/lib.rs':
      'mod error; pub mod net; #[path = "os/linux.rs"] mod sys; pub use error::Error; pub struct Top;',
    'src/error.rs': 'use crate::net::Stream; #[cfg(test)] mod tests { use super::*; use crate::sys::open; }',
    'src/net.rs': 'mod tcp; mod udp; pub use self::tcp::Stream;',
    'src/net/tcp.rs': 'use crate::{Error, Top}; use super::udp::Socket; use std::error; use serde::de;',
    'src/net/udp/mod.rs': '',
    'src/os/linux.rs': '',
    'tests/all.rs': 'mod support; use my_lib::net::Stream;',
    'tests/support/mod.rs': '',
  };

  it('follows re-exports to the defining file, and marks edges to ancestors', async () => {
    expect(await edges(files, 'src/net/tcp.rs')).toEqual([
      'src/error.rs static',
      'src/lib.rs nested',
      'src/net/udp/mod.rs static',
    ]);
    expect(await edges(files, 'src/net.rs')).toEqual(['src/net/tcp.rs nested', 'src/net/udp/mod.rs nested']);
  });

  it('tells the imports of inline tests apart, and follows #[path]', async () => {
    expect(await edges(files, 'src/error.rs')).toEqual(['src/net/tcp.rs static', 'src/os/linux.rs test']);
  });

  it("reaches the member's own crates by name", async () => {
    expect(await edges(files, 'tests/all.rs')).toEqual([
      'tests/support/mod.rs nested',
      'src/net/tcp.rs static',
    ]);
  });

  it('finds a name behind the last of 2,000 globs, as generated bindings have them', async () => {
    const names = Array.from({ length: 2000 }, (_, n) => `m${n}`);
    const bindings = {
      ...Object.fromEntries(names.map((name) => [`${name}.rs`, 'use super::*;'])),
      'lib.rs': `mod user; ${[...names, 'last'].map((name) => `mod ${name}; pub use ${name}::*;`).join('\n')}`,
      'last.rs': 'pub mod deep;',
      'last/deep.rs': '',
      'user.rs': 'use crate::deep::X;',
    };
    expect(await edges(bindings, 'user.rs')).toEqual(['last/deep.rs static']);
  });

  it('ends on declarations and imports that lead in a circle', async () => {
    const circle = {
      'a.rs': 'mod b; pub use b::*; use b::X;',
      'b.rs': 'mod a; pub use super::*; use log::log;',
    };
    expect(await edges(circle, 'a.rs')).toEqual(['b.rs nested']);
  });
});

describe('aliases', () => {
  const sources = { ...empty('web/src/a.ts', 'web/src/lib/a.ts', 'web/a.ts', 'shared/a.ts') };
  const targets = (files: Record<string, string>, specifier: string) =>
    edges({ ...sources, ...files, 'web/src/main.ts': `import '${specifier}';` }, 'web/src/main.ts');

  it.each([
    `export default { resolve: { alias: { '@': '/src' } } }`,
    `export default defineConfig({ resolve: { alias: { '@': path.resolve(__dirname, './src') } } })`,
    `export default defineConfig(({ mode }) => { const env = loadEnv(mode); return { resolve: { alias: { '@/': \`\${resolve('src')}/\` } } }; })`,
    `export default { resolve: { alias: [{ find: /^~/, replacement: '' }, { find: '@', replacement: fileURLToPath(new URL('./src', import.meta.url)) }] } } satisfies UserConfig`,
    `const here = dirname(fileURLToPath(import.meta.url)); const at = (p: string) => join(here, p);
     const alias = { '@': at('src') }; export default mergeConfig(base, { resolve: { alias: { ...alias, vue: 'vue/dist' } } })`,
    `module.exports = { root: 'src', resolve: { alias: { '@': '/' } } }`,
    `export default { resolve: { alias: { '@': new URL('../web/src', import.meta.url).pathname } } }`,
  ])('of Vite: %s', async (config) => {
    expect(await targets({ 'web/vite.config.ts': config }, '@/a')).toEqual(['web/src/a.ts static']);
  });

  it.each([
    `export default { resolve: { alias: { '@': process.env.SRC } } }`,
    `export default { resolve: { alias: { '@': isNew ? '/src' : '/' } } }`,
    `export default { resolve: { alias: { '@': 'src' } } }`,
    `export default { resolve: { alias: { '@': require.resolve('src') } } }`,
    `export default { plugins: [icons({ alias: { '@': '/src' } })] } // resolve: { alias: { '@': '/src' } }`,
    `const f = () => [f(), f()]; export default { resolve: { alias: f() } }`,
    `export default { resolve: { alias: { '@': '/src' `,
  ])('are not guessed from: %s', async (config) => {
    expect(await targets({ 'web/vite.config.ts': config }, '@/a')).toEqual([]);
  });

  it("hold only in their config's folder", async () => {
    const config = `export default { resolve: { alias: { '@': resolve(__dirname, '../shared') } } }`;
    expect(await targets({ 'web/vite.config.js': config }, '@/a')).toEqual(['shared/a.ts static']);
    expect(await targets({ 'admin/vite.config.js': config }, '@/a')).toEqual([]);
  });

  it.each([
    ['svelte.config.js', 'export default {}', '$lib/a', 'web/src/lib/a.ts'],
    [
      'svelte.config.js',
      'const config = { kit: { adapter: adapter() } }; export default config',
      '$lib/a.js',
      'web/src/lib/a.ts',
    ],
    ['svelte.config.js', `export default { kit: { files: { lib: '../shared' } } }`, '$lib/a', 'shared/a.ts'],
    ['svelte.config.js', `export default { kit: { alias: { $parts: 'src' } } }`, '$parts/a', 'web/src/a.ts'],
    ['svelte.config.js', `export default { kit: { alias: { '$parts/*': './*' } } }`, '$parts/a', 'web/a.ts'],
    [
      'vite.config.ts',
      `export default { plugins: [sveltekit({ alias: { $a: 'a.ts' } })] }`,
      '$a',
      'web/a.ts',
    ],
  ])('of SvelteKit, in %s: %s', async (name, config, specifier, target) => {
    const files = {
      'web/package.json': '{ "devDependencies": { "@sveltejs/kit": "2" } }',
      [`web/${name}`]: config,
    };
    expect(await targets(files, specifier)).toEqual([`${target} static`]);
  });

  it.each([
    ['tsconfig.base.json', '../tsconfig.base.json', { paths: { '@/*': ['${configDir}/src/*'] } }],
    ['tsconfig.json', '../tsconfig', { baseUrl: '${configDir}', paths: { '@/*': ['src/*'] } }],
    ['tools/tsconfig/app.json', '@firm/tsconfig/app.json', { paths: { '@/*': ['${configDir}/src/*'] } }],
  ])('count ${configDir} in %s from the config that extends it', async (base, written, compilerOptions) => {
    const files = {
      ...empty('src/a.ts'),
      [base]: JSON.stringify({ compilerOptions }),
      'tools/tsconfig/package.json': '{ "name": "@firm/tsconfig" }',
      'web/tsconfig.json': JSON.stringify({ extends: written }),
    };
    expect(await targets(files, '@/a')).toEqual(['web/src/a.ts static']);
  });
});

it.each([
  ['aid = { package = "firm-util", path = "../util" }', 'aid', ['util/src/lib.rs static']],
  ['first-aid.workspace = true', 'first_aid', ['util/src/lib.rs static']],
  ['aid = { package = "patched", version = "1" }', 'aid', ['fork/root.rs static']],
  ['patched = "1"', 'fork', ['fork/root.rs static']],
  ['firm-util = { package = "patched", path = "../fork" }', 'firm_util', ['fork/root.rs static']],
  ['firm-util = { package = "outside", version = "1" }', 'firm_util', []],
  ['aid = { package = "firm-util", version = "0.1" }', 'aid', []],
  ['', 'aid', []],
])('a crate that has `%s` finds %s in %j', async (dependency, name, targets) => {
  const files = {
    ...empty('util/src/lib.rs', 'fork/root.rs'),
    'Cargo.toml': `[workspace.dependencies]\nfirst-aid = { package = "firm-util", path = "util" }\n[patch.crates-io]\npatched.path = "fork"`,
    'util/Cargo.toml':
      '[package]\nname = "firm-util"\n[dependencies]\naid = { package = "patched", path = "../fork" }',
    'fork/Cargo.toml': '[package]\nname = "patched"\n[lib]\nname = "fork"\npath = "root.rs"',
    'app/Cargo.toml': `[package]\nname = "app"\n[dependencies]\n${dependency}`,
    'app/src/main.rs': `use ${name}::help;`,
  };
  expect(await edges(files, 'app/src/main.rs')).toEqual(targets);
});

it.each([
  ['../fork/', ['fork/doc/a.go static']],
  ['../../lib', []],
  ['example.org/other v1.0.0', []],
])('a Go module that is replaced by %s is imported from %j', async (replacement, targets) => {
  const files = {
    'app/go.mod': `module example.org/app\nrequire example.org/lib v1.0.0\nreplace example.org/lib => ${replacement}`,
    'app/main.go': 'package main\nimport "example.org/lib/doc"',
    'lib/go.mod': 'module example.org/lib',
    'lib/doc/a.go': 'package doc',
    'fork/go.mod': 'module example.org/fork',
    'fork/doc/a.go': 'package doc',
  };
  expect(await edges(files, 'app/main.go')).toEqual(targets);
});
