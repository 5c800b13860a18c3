import type { Family } from '../base/family.ts';
import { extractor } from './extractor.ts';
import { goMod, goWork } from './go-mod.ts';
import { goResolver } from './imports.ts';
import { respellings } from './respellings.ts';

export const go: Family = {
  name: 'go',
  endings: { '.go': 'go' },
  reads: ['functions', 'tokens', 'imports', 'calls', 'generics'],
  // The grammar wants a line break after the last declaration.
  codeOf: (grammar, text) => ({ grammar, text: `${text}\n` }),
  respellings,
  extractor,
  extractorVersion: 7,
  createResolver: goResolver,
  manifests: [goMod, goWork],
  manifestsVersion: 3,
  testPaths: [/(^|\/)testdata\//, /_tests?\.\w+$/],
  sidePaths: [],
  traits: {
    unit: 'folder',
    privacy: 'unit',
    folderStems: [],
    unboundName: 'nothing',
    qualifier: 'module',
    overridesMethods: false,
    loading: 'by folder',
    runOnLoad: ['init'],
    destructors: [],
    calledBySyntax: [],
    generatedSeesParents: false,
  },
};
