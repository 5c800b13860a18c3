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
