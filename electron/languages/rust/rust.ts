import type { Family } from '../base/family.ts';
import { cargoToml } from './cargo-toml.ts';
import { extractor } from './extractor.ts';
import { rustResolver } from './imports.ts';
import { respellings } from './respellings.ts';
import { findTestModules } from './test-modules.ts';
import { seenUnder } from './visibility.ts';

export const rust: Family = {
  name: 'rust',
  endings: { '.rs': 'rust' },
  reads: ['functions', 'tokens', 'imports', 'calls', 'generics'],
  respellings,
  extractor,
  extractorVersion: 6,
  createResolver: rustResolver,
  findTestModules,
  manifests: [cargoToml],
  manifestsVersion: 4,
  testPaths: [/(^|\/)compile[-_]fail\//],
  sidePaths: [/(^|\/)build\.rs$/],
  traits: {
    unit: 'file',
    privacy: 'member',
    seenUnder,
    folderStems: ['mod'],
    unboundName: 'any free function',
    // Inline modules and re-exports under `cfg` make a module's name no proof of a file.
    qualifier: 'module or outside type',
    overridesMethods: false,
    // Nothing tells which code expands a macro or reads a static table.
    loading: 'unseen',
    runOnLoad: [],
    destructors: ['Drop'],
    calledBySyntax: ['Drop', 'Deref', 'DerefMut', 'Future', 'Iterator'],
    generatedSeesParents: true,
  },
};
