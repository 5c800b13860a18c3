import type { Family } from '../base/family.ts';
import { bundlerConfig } from './bundler-config.ts';
import { catalogFile } from './catalogs.ts';
import { readSvelte } from './components/svelte.ts';
import { readVue } from './components/vue.ts';
import { withErasedImports } from './erased-imports.ts';
import { extractor } from './extractor.ts';
import { javascriptResolver, sourceMaps } from './imports.ts';
import { packageJson } from './package-json.ts';
import { tsconfig } from './tsconfig.ts';
import { respellings } from './respellings.ts';

/** TypeScript's grammars extend JavaScript's, so one extractor reads all three. */
export const javascript: Family = {
  name: 'javascript',
  endings: {
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'tsx',
    '.js': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.jsx': 'javascript',
    '.vue': 'vue',
    '.svelte': 'svelte',
  },
  reads: ['functions', 'tokens', 'imports', 'calls'],
  lacks: ['generics'],
  codeOf(language, text) {
    if (language === 'vue') return readVue(text);
    return language === 'svelte' ? readSvelte(text) : { grammar: language, text };
  },
  respellings,
  extractor,
  extractorVersion: 7,
  createResolver: (input) => withErasedImports(javascriptResolver(input), input),
  sourceMaps,
  manifests: [packageJson, tsconfig, catalogFile, bundlerConfig],
  manifestsVersion: 6,
  testPaths: [/(^|\/)(__tests__|__mocks__)\//, /\.(test|spec|fixture)\.\w+$/],
  sidePaths: [/\.(config|stories|story)\.\w+$/],
  traits: {
    unit: 'file',
    privacy: 'unit',
    folderStems: ['index'],
    unboundName: 'nested in the unit',
    qualifier: 'module or object',
    overridesMethods: true,
    loading: 'by file',
    runOnLoad: [],
    destructors: [],
    calledBySyntax: [],
    generatedSeesParents: false,
  },
};
