import { describe, expect, test } from 'vitest';
import type { ManifestDep } from '../facts/manifest-dep.ts';
import type { Language } from '../facts/raw-tables.ts';
import type { CallEdge, Import, SymbolFact } from '../facts/source-facts.ts';
import { foldAlone } from '../folding/fold-alone.ts';
import { deadCode } from '../lenses/dead-code.ts';
import { genericCost } from '../lenses/generic-cost.ts';
import { testGaps } from '../lenses/test-gaps.ts';
import { callGraph } from './call-graph.ts';
import { importGraph } from './import-graph.ts';

// Members that are long or wide in one way. They are written as facts, since parsing them would take minutes.

interface Source {
  path: string;
  symbols?: SymbolFact[];
  calls?: CallEdge[];
  imports?: Import[];
}

function tablesFrom(language: Language, sources: Source[], manifest_deps: ManifestDep[] = []) {
  const unmarked = { blob: '', bytes: 1, lines: 1, skipped: null, problem: null };
  return {
    files: sources.map(({ path }) => ({ path, language, ...unmarked })),
    symbol_facts: sources.map(({ path, symbols = [] }) => ({ path, language, facts: symbols })),
    call_edges: sources.map(({ path, calls = [] }) => ({ path, language, facts: calls })),
    imports: sources.map(({ path, imports = [] }) => ({ path, language, facts: imports })),
    manifest_deps,
  };
}

const many = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));
const fn = (name: string, rest: Partial<SymbolFact> = {}): SymbolFact => ({
  name,
  owner: null,
  line: 1,
  endLine: 1,
  ccn: 1,
  params: 0,
  size: 1,
  isTest: false,
  kind: 'function',
  exposure: 'private',
  ...rest,
});
const call = (name: string, rest: Partial<CallEdge> = {}): CallEdge => ({
  from: 0,
  name,
  line: 1,
  via: 'name',
  ...rest,
});
const use = (specifier: string, ...names: string[]): Import => ({
  specifier,
  line: 1,
  kind: 'static',
  names,
});
const mod = (specifier: string): Import => ({ ...use(specifier), kind: 'module' });
const generic = { own: ['T'], inherited: [], decidedBy: [0] };

/** By importing file, the targets of its imports of that kind. */
function targetsIn(tables: ReturnType<typeof tablesFrom>, kind = 'static') {
  const rows = foldAlone(importGraph, tables).rows.filter((row) => row.kind === kind);
  return (path: string) => rows.filter((row) => row.path === path).map(({ target }) => target);
}

describe('calls', () => {
  test('a chain deeper than the call stack is followed to its end', () => {
    const chain = many(20_000, (at) => ({
      path: `f${at}.rs`,
      symbols: [fn(`f${at}`, { generic })],
      calls: [call(`f${at + 1}`)],
    }));
    const calls = ['u8', 'str'].map((type) => call('f0', { argTypes: [type] }));
    const ends = { path: 'lib.rs', symbols: [fn('starts', { isTest: true }), fn('apart')], calls };
    const tables = tablesFrom('rust', [...chain, ends]);
    const input = {
      ...tables,
      call_graph: foldAlone(callGraph, tables).rows,
      import_graph: [],
      git_heat: [],
    };
    expect(foldAlone(testGaps, input).rows).toMatchObject([{ function: 'apart' }]);
    expect(foldAlone(deadCode, input).rows).toMatchObject([{ function: 'apart' }]);
    expect(foldAlone(genericCost, input).rows.find((row) => row.function === 'f19999')).toMatchObject({
      instantiations: 2,
    });
  });

  test('among thousands of namesakes, each call finds its own', () => {
    const packages = many(5000, (at) => ({
      path: `p${at}/a.go`,
      symbols: [fn('New', { generic }), fn('run')],
      calls: [call('run'), call('New', { via: 'path', scope: `p${at + 1}` })],
    }));
    expect(
      foldAlone(callGraph, tablesFrom('go', packages)).rows.find(({ path }) => path === 'p7/a.go'),
    ).toMatchObject({
      calls: ['run (p7/a.go:1)', 'New (p8/a.go:1)'],
      ambiguous: [],
    });
  });

  test.each([
    [8, { calls: { length: 8 }, ambiguous: [] }],
    [9, { calls: [], ambiguous: ['default'] }],
  ])('the default export of one of %i files of a name', (count, row) => {
    const styles = many(count, (at) => ({
      path: `p${at}/styles.ts`,
      symbols: [fn('make', { alias: 'default', exposure: 'public' })],
    }));
    const page = { path: 'page.ts', calls: [call('default', { from: -1, via: 'path', scope: 'styles' })] };
    expect(foldAlone(callGraph, tablesFrom('typescript', [...styles, page])).rows).toMatchObject([row]);
  });

  test.each([
    [8, 2],
    [9, 1],
  ])('with %i modules of a name, a generic function of theirs counts %i', (count, instantiations) => {
    const modules = many(count, (at) => ({ path: `p${at}/util.rs`, symbols: [fn('show', { generic })] }));
    const calls = ['u8', 'str'].map((type) => call('show', { via: 'path', scope: 'util', argTypes: [type] }));
    const tables = tablesFrom('rust', [...modules, { path: 'main.rs', symbols: [fn('main')], calls }]);
    expect(foldAlone(genericCost, tables).rows[0]).toMatchObject({ instantiations });
  });

  test('generated Rust keeps quiet only the folders above it', () => {
    const paths = ['lib.rs', 'net/mod.rs', 'net/tcp/mod.rs', 'network/mod.rs'];
    const tables = tablesFrom(
      'rust',
      paths.map((path) => ({ path, symbols: [fn('hook')] })),
    );
    const files = [
      ...tables.files,
      { ...tables.files[0]!, path: 'net/made.rs', skipped: 'generated' as const },
    ];
    const { rows } = foldAlone(deadCode, { ...tables, files });
    expect(rows.map(({ path }) => path)).toEqual(['net/tcp/mod.rs', 'network/mod.rs']);
  });
});

describe('imports', () => {
  test.each([
    ['re-exports', (next: string) => [use(`crate::${next}::X`)]],
    ['globs', (next: string) => [use(`crate::${next}`, '*')]],
  ])('a chain of Rust %s is followed for 500 steps', (_kind, link) => {
    const targetsAfter = (links: number) =>
      targetsIn(
        tablesFrom('rust', [
          { path: 'first.rs', imports: [use('crate::m0::X')] },
          { path: 'lib.rs', imports: [mod('first'), ...many(links + 1, (at) => mod(`m${at}`))] },
          ...many(links, (at) => ({ path: `m${at}.rs`, imports: link(`m${at + 1}`) })),
          { path: `m${links}.rs`, imports: [mod('X')] },
          { path: 'X.rs' },
        ]),
      )('first.rs');
    expect(targetsAfter(500)).toEqual(['X.rs']);
    expect(targetsAfter(10_000)).toEqual([expect.stringMatching(/^m(0|500)\.rs$/)]);
  });

  test('a Rust module knows of 100 above it', () => {
    const chain = many(10_000, (at) => ({
      path: `m${at}.rs`,
      imports: [mod(`m${at + 1}`), use('crate::X')],
    }));
    const targetsOf = targetsIn(tablesFrom('rust', chain), 'nested');
    expect(targetsOf('m100.rs')).toEqual(['m101.rs', 'm0.rs']);
    expect(targetsOf('m101.rs')).toEqual(['m102.rs']);
  });

  test('variants of a module under cfg do not multiply along a path', () => {
    const chain = many(40, (at) => ({ path: `m${at}.rs`, imports: [mod(`m${at + 1}`), mod(`m${at + 1}`)] }));
    const user = { path: 'user.rs', imports: [use(`crate::${many(40, (at) => `m${at}`).join('::')}`)] };
    const root = { path: 'lib.rs', imports: [mod('m0'), mod('user')] };
    expect(targetsIn(tablesFrom('rust', [root, ...chain, user]))('user.rs')).toEqual(['m39.rs']);
  });

  test.each([
    ['go', 'go', 'go.mod', 'publishes', 'm/p@', '', 'p@/a.go', 'm/p8', 'p8/a.go'],
    ['python', 'python', 'pyproject.toml', 'publishes', 'p@', '', 'p@/src/a@.py', 'a8', 'p8/src/a8.py'],
    ['typescript', 'npm', 'tsconfig.json', 'maps', 'first', 'p8/a', 'p@/a.ts', 'first', 'p8/a.ts'],
  ] as const)(
    '%s: thousands of manifests',
    (language, ecosystem, manifest, role, name, requirement, source, specifier, target) => {
      const nth = (text: string, at: number) => text.replaceAll('@', `${at}`);
      const sources = many(3000, (at) => ({
        path: nth(source, at),
        imports: [use(specifier), use('outside')],
      }));
      const deps = many<ManifestDep>(3000, (at) => ({
        path: `p${at}/${manifest}`,
        ecosystem,
        role,
        name: nth(name, at),
        requirement,
        scope: 'runtime',
      }));
      expect(targetsIn(tablesFrom(language, sources, deps))(nth(source, 7))).toEqual([target]);
    },
  );

  test('Go modules of one name each import their own packages', () => {
    const folders = ['a', 'a/inner', 'b'];
    const sources = folders.flatMap((folder) => [
      { path: `${folder}/main.go`, imports: [use('example/lib')] },
      { path: `${folder}/lib/lib.go` },
    ]);
    const deps = folders.map((folder): ManifestDep => ({
      path: `${folder}/go.mod`,
      ecosystem: 'go',
      role: 'publishes',
      name: 'example',
      requirement: '',
      scope: 'runtime',
    }));
    const targetsOf = targetsIn(tablesFrom('go', sources, deps));
    for (const folder of folders) expect(targetsOf(`${folder}/main.go`)).toEqual([`${folder}/lib/lib.go`]);
  });
});
